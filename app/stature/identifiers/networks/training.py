"""Training with TensorFlow. Only a process that trains imports this module."""

from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

import numpy as np

from stature.arrays import Integers
from stature.errors import StatureError
from stature.features.dense import Layer
from stature.identifiers.networks.augmentation import AugmentedRows
from stature.identifiers.networks.schedule import Architecture, TrainingSchedule
from stature.identifiers.quiet_tensorflow import keras, tf
from stature.identifiers.scaling import Scaler
from stature.progress import Progress, Step

_LEAST_REPORTS = 40
_MOST_ROWS_PER_REPORT = 50_000


def build_network(shape: Architecture, inputs: int, people: int, momentum: float) -> Any:
    """The paper's network, with logits for its output."""
    layers = [keras.Input((inputs,))]
    for _ in range(shape.layers):
        layers += [
            keras.layers.Dense(shape.width, use_bias=False),
            keras.layers.BatchNormalization(momentum=momentum),
            keras.layers.Activation(shape.activation),
            keras.layers.Dropout(shape.dropout),
        ]
    return keras.Sequential([*layers, keras.layers.Dense(people)])


def train_network(
    shape: Architecture,
    recipe: TrainingSchedule,
    rows: AugmentedRows,
    scaler: Scaler,
    updates: int,
    seed: int,
    progress: Progress,
) -> Any:
    """A trained Keras network. Reports `loss` and `accuracy` on the training rows as it goes."""
    rng = np.random.default_rng(seed)
    keras.backend.clear_session(free_memory=False)
    keras.utils.set_random_seed(int(rng.integers(2**31)))
    tf.config.experimental.enable_op_determinism()
    inputs, people = rows.vectors.shape[1], int(rows.classes.max()) + 1
    network = build_network(shape, inputs, people, recipe.momentum)
    rate = recipe.learning_rate
    optimizer = keras.optimizers.Adam(
        keras.optimizers.schedules.CosineDecay(rate, updates) if recipe.decays else rate
    )
    optimizer.build(network.trainable_variables)

    def learn(batches: Any, labels: Any) -> Any:
        """Many updates in one call: a call from Python costs more than a small update."""
        totals = tf.zeros(2)
        for turn in tf.range(tf.shape(batches)[0]):
            with tf.GradientTape() as tape:
                logits = network(batches[turn], training=True)
                loss = tf.reduce_mean(
                    tf.nn.sparse_softmax_cross_entropy_with_logits(labels[turn], logits)
                )
            optimizer.apply(tape.gradient(loss, network.trainable_variables))
            hits = tf.argmax(logits, axis=1) == labels[turn]
            totals += tf.stack([loss, tf.reduce_mean(tf.cast(hits, tf.float32))])
        return totals

    signature = [
        tf.TensorSpec((None, recipe.batch, inputs), tf.float32),
        tf.TensorSpec((None, recipe.batch), tf.int64),
    ]
    compiled = tf.function(learn, input_signature=signature)
    done = 0
    for batches in _shuffled_batches(len(rows), recipe.batch, updates, rng):
        measures, classes = rows[batches]
        totals = compiled(scaler(measures).astype(np.float32), classes)
        loss, accuracy = totals.numpy() / len(batches)
        if not np.isfinite(loss):
            raise StatureError(
                f"training diverged with the {shape.activation} activation; try other settings"
            )
        done += len(batches)
        metrics = {"loss": float(loss), "accuracy": float(accuracy)}
        progress(Step("Training the network", done, updates, metrics))
    return network


def fold_layers(network: Any) -> tuple[Layer, ...]:
    """The network's dense layers, each with the batch normalisation after it folded in."""
    layers = []
    for dense, normalisation in zip(network.layers[:-1:4], network.layers[1::4], strict=True):
        gamma, beta, mean, variance = normalisation.get_weights()
        gain = gamma / np.sqrt(variance + normalisation.epsilon)
        layers.append(Layer(dense.get_weights()[0] * gain, beta - mean * gain))
    return (*layers, Layer(*network.layers[-1].get_weights()))


def _shuffled_batches(
    rows: int, batch: int, updates: int, rng: np.random.Generator
) -> Iterator[Integers]:
    """Row numbers from one shuffled epoch after another, shape (updates to a report, batch)."""
    stream = chain.from_iterable(rng.permutation(rows) for _ in count())
    per_report = max(1, min(updates // _LEAST_REPORTS, _MOST_ROWS_PER_REPORT // batch))
    for done in range(0, updates, per_report):
        wanted = min(per_report, updates - done) * batch
        yield np.fromiter(islice(stream, wanted), np.int64, wanted).reshape(-1, batch)
