"""Training the frame encoder with TensorFlow, under an additive-margin softmax (CosFace)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stature.arrays import Floats
from stature.features.dense import Layer
from stature.features.frame_encoder import FrameEncoder, NearSide
from stature.features.signature_poses import full_code
from stature.identifiers.quiet_tensorflow import keras, tf
from stature.identifiers.signature.rebuild.augmentation import augmented_people
from stature.identifiers.signature.rebuild.labs import Clip, half_of
from stature.named_arrays import widened

_INPUT_AXES = 192
_INPUT_FLOOR_METRES = 0.006
_INPUT_NOISE = 0.35
_HIDDEN_UNITS = 640
_DROPOUT = 0.1
_HEAD_WIDTH = 96
_SCALE, _MARGIN = 16.0, 0.15
_BATCH = 384
_EPOCHS = 4
_LEARNING_RATE = 3e-3
_WARM_UP_STEPS = 100
_WEIGHT_DECAY = 0.05


def train_encoder(
    clips: Sequence[Clip], near_side: NearSide, seed: int = 0, epochs: int = _EPOCHS
) -> FrameEncoder:
    """An encoder trained to classify augmented people from single frames; repeatable by seed."""
    code = full_code()
    people = [
        near_side.orient(code, code.describe(positions)).T
        for positions in augmented_people(clips, np.random.default_rng(seed))
    ]
    poses = np.concatenate(people)
    labels = np.repeat(np.arange(len(people)), [len(each) for each in people])
    centre, whitening = _pca_whitening(poses)

    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()
    network, hidden = _build(len(people))
    rate = keras.optimizers.schedules.CosineDecay(
        0.0,
        epochs * len(poses) // _BATCH,
        warmup_target=_LEARNING_RATE,
        warmup_steps=_WARM_UP_STEPS,
    )
    optimizer = keras.optimizers.AdamW(rate, weight_decay=_WEIGHT_DECAY)
    network.compile(optimizer, _margin_loss, steps_per_execution=50)
    network.fit((poses - centre) @ whitening, labels, batch_size=_BATCH, epochs=epochs, verbose=0)

    weights, bias = hidden.get_weights()
    layer = Layer((whitening @ weights).astype(np.float16), bias.astype(np.float16))
    return FrameEncoder(near_side, centre, layer)


def train_on_halves(clips: Sequence[Clip], near_side: NearSide) -> list[FrameEncoder]:
    """An encoder from each `half_of` the people, to show how one behaves on people new to it."""
    return [widened(train_encoder(half_of(clips, half), near_side)) for half in range(2)]


def _pca_whitening(poses: Floats) -> tuple[Floats, Floats]:
    variances, axes = np.linalg.eigh(np.cov(poses[::7].T))
    whitening = axes / np.sqrt(np.abs(variances) + _INPUT_FLOOR_METRES**2)
    return poses.mean(axis=0), whitening[:, -_INPUT_AXES:].astype(np.float32)


def _build(people: int) -> tuple[Any, Any]:
    """A network that gives each person's cosine, and its hidden layer.

    Only that layer is kept. What follows it suits the people trained on more than anyone else, and
    each gallery fits its own discriminant in its place.
    """
    hidden = keras.layers.Dense(_HIDDEN_UNITS, "relu", kernel_initializer="he_normal")
    poses = keras.Input((_INPUT_AXES,))
    noisy = keras.layers.GaussianNoise(_INPUT_NOISE)(poses)
    head = keras.layers.Dense(_HEAD_WIDTH)(keras.layers.Dropout(_DROPOUT)(hidden(noisy)))
    head += keras.layers.Dense(_HEAD_WIDTH, use_bias=False)(noisy)
    prototypes = keras.layers.Dense(people, use_bias=False, kernel_constraint="unit_norm")
    return keras.Model(poses, prototypes(keras.layers.UnitNormalization()(head))), hidden


def _margin_loss(labels: Any, cosines: Any) -> Any:
    labels = tf.cast(tf.reshape(labels, [-1]), tf.int32)
    logits = _SCALE * (cosines - _MARGIN * tf.one_hot(labels, cosines.shape[-1]))
    return tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)
