"""Training `dnn` on one fold of kgbd-160, beside plain Keras `fit` on the same network.

    STATURE_DATA=DIR python -m tests.benchmarks.dnn_training [FOLD]...

The default is fold 1. Both sides start from the body measures and end with a trained network, and
neither pays for importing TensorFlow.
"""

import sys
import time

import numpy as np

from stature.evaluation import training_set
from stature.features.measures import BODY_MEASURES
from stature.features.symmetry import exchange_sides
from stature.identifiers import METHODS
from stature.identifiers.networks.training import build_network, keras
from stature.identifiers.scaling import Scaler
from tests.benchmarks.papers import kgbd_160


def plain_keras(data):
    """Ten epochs in the paper's batches. The input is standardised, as ours is."""
    keras.utils.set_random_seed(0)
    rows = exchange_sides(data.stack(BODY_MEASURES, "values")).reshape(-1, 25)
    scaler = Scaler.fit(rows)
    network = build_network(METHODS["dnn"].architecture, 25, len(data.people), momentum=0.99)
    network.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    network.fit(scaler(rows), data.classes.repeat(256), batch_size=1000, epochs=10, verbose=0)

    def name(sample):
        logits = network(scaler(sample[BODY_MEASURES]["values"])[None])
        return data.people[np.argmax(logits)]

    return name


def stature(data):
    model = METHODS["dnn"].fit(data)
    return lambda sample: model.score(sample).best


def measure(train, numbers):
    """Seconds on the clock, and rank-1, as means over the folds."""
    seconds, hits = [], []
    for number in numbers:
        fold = kgbd_160().folds[number - 1]
        data = training_set(fold.train)
        data.stack(BODY_MEASURES, "values")
        start = time.perf_counter()
        name = train(data)
        seconds.append(time.perf_counter() - start)
        hits += [name(walk.sample) == walk.person for walk in fold.test]
    print(f"{train.__name__:12} {np.mean(seconds):5.1f} s  rank-1 {np.mean(hits):.2%}", flush=True)
    return np.mean(seconds), np.mean(hits)


def main(folds):
    # Neither side should pay for what TensorFlow sets up on first use.
    plain_keras(training_set(kgbd_160().dataset.walks[4:6]))
    # Plain Keras goes first, because ours makes TensorFlow deterministic, which could slow it.
    their_time, their_rank1 = measure(plain_keras, folds)
    our_time, our_rank1 = measure(stature, folds)
    print(
        f"{their_time / our_time:.1f} times faster, {100 * (our_rank1 - their_rank1):+.1f} points"
    )


if __name__ == "__main__":
    main([int(number) for number in sys.argv[1:]] or [1])
