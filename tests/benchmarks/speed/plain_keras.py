"""The paper's network on kgbd-160, as a lab would script it without Stature: ten epochs a fold."""

import sys
from itertools import product
from pathlib import Path

import keras
import numpy as np
import pandas as pd

DROPPED_PEOPLE = {"Person002", "Person015", "Person158", "Person164"}
DROPPED_WALKS = {"003/4", "034/1", "036/3", "052/5", "053/5", "074/3", "096/6"}
RIGHT = [(1, 2), (2, 4), (4, 6), (6, 8), (11, 12), (12, 14), (14, 16), (16, 18)]
LEFT = [(1, 3), (3, 5), (5, 7), (7, 9), (11, 13), (13, 15), (15, 17), (17, 19)]
SPANS = np.array([*RIGHT, (0, 1), (1, 10), (10, 11), *LEFT, (2, 3), (12, 13)])


def measure(path):
    joints = pd.read_csv(path, sep=";", header=None).iloc[:, 1:].to_numpy().reshape(-1, 20, 3)
    spans = np.linalg.norm(joints[:, SPANS[:, 0]] - joints[:, SPANS[:, 1]], axis=2)
    upper, lower = spans[:, 8:11].sum(axis=1), spans[:, [4, 5, 6, 15, 16, 17]].sum(axis=1) / 2
    return np.nanmean(
        np.column_stack([spans[:, :19], upper + lower, upper, lower, upper / lower, spans[:, 19:]]),
        axis=0,
    )


def exchanged(rows):
    for swaps in product([False, True], repeat=8):
        pairs, copy = np.flatnonzero(swaps), rows.copy()
        copy[:, pairs], copy[:, pairs + 11] = rows[:, pairs + 11], rows[:, pairs]
        yield copy


def network():
    layers = keras.layers
    hidden = [
        layer
        for _ in range(2)
        for layer in (
            layers.Dense(512),
            layers.BatchNormalization(),
            layers.ReLU(),
            layers.Dropout(0.1),
        )
    ]
    model = keras.Sequential([keras.Input([25]), *hidden, layers.Dense(160, "softmax")])
    model.compile("adam", "sparse_categorical_crossentropy")
    return model


paths = [
    path
    for path in sorted(Path(sys.argv[1]).glob("*/*.txt"))
    if path.parent.name not in DROPPED_PEOPLE
    and f"{path.parent.name[-3:]}/{path.stem}" not in DROPPED_WALKS
]
vectors, (people, folds) = np.array([measure(path) for path in paths]), np.divmod(np.arange(800), 5)
for fold in range(5):
    tested = folds == fold
    rows = np.concatenate(list(exchanged(vectors[~tested])))
    mean, deviation = rows.mean(axis=0), rows.std(axis=0)
    model = network()
    model.fit(
        (rows - mean) / deviation,
        np.tile(people[~tested], 256),
        batch_size=1000,
        epochs=10,
        verbose=0,
    )
    named = model.predict((vectors[tested] - mean) / deviation, verbose=0).argmax(axis=1)
    print(f"fold {fold + 1}: {np.mean(named == people[tested]):.1%}")
