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


def main(folds):
    for number in folds:
        fold, seconds = kgbd_160().folds[number - 1], []
        data = training_set(fold.train)
        data.stack(BODY_MEASURES, "values")
        # Ours goes first, so that it pays for whatever TensorFlow sets up on first use.
        for train in (stature, plain_keras):
            wall, cpu = time.perf_counter(), time.process_time()
            name = train(data)
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            rank1 = np.mean([name(walk.sample) == walk.person for walk in fold.test])
            seconds.append(wall)
            print(
                f"fold {number}  {train.__name__:12} {wall:5.1f} s ({cpu:.1f} s CPU)  {rank1:.2%}"
            )
        print(f"fold {number}  {seconds[1] / seconds[0]:.1f} times faster", flush=True)


if __name__ == "__main__":
    main([int(number) for number in sys.argv[1:]] or [1])
