"""One plug-in of each kind. pyproject.toml registers them, and docs/plugins.md explains them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stature import StatureError
from stature.features import Extractor, Sample
from stature.features.measures import BODY_MEASURES
from stature.formats import Capture, FileContent, Reader, ReadOptions
from stature.identifiers import Identifier, Model, Scores, TrainingSet, setting
from stature.progress import Progress, silent
from stature.sensors import Replay, Source, SourceKind, SourceOptions
from stature.skeleton import KINECT_V2
from stature.skeleton.simulation import Walker

MAGIC = b"PACKED25"


@dataclass(frozen=True, eq=False)
class Centroids(Model):
    """Each person's mean body measures, shape (people, 25)."""

    means: NDArray[np.float64]
    order: int

    def score(self, sample: Sample) -> Scores:
        distances = np.linalg.norm(self.means - sample[BODY_MEASURES]["values"], self.order, axis=1)
        return Scores(self.people, 1 / (1 + distances), evidence={"distance": distances})


@dataclass(frozen=True)
class NearestCentroid(Identifier):
    name = "centroid"
    title = "Nearest centroid"
    summary = "Ranks people by how near their mean body measures are. An example plug-in."
    model_type = Centroids

    order: int = setting(2, "The order of the Minkowski distance", within=(1, 5))

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return (BODY_MEASURES,)

    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> Centroids:
        measures = data.stack(BODY_MEASURES, "values")
        means = [measures[data.labels == person].mean(axis=0) for person in data.people]
        return Centroids(data.people, np.array(means), self.order)


def open_parade(argument: str, options: SourceOptions) -> Source:
    """Simulated people 1 to 3, one after another."""
    walks = [Walker.numbered(number).walk(9, seconds=4) for number in (1, 2, 3)]
    return Replay(walks, title="Parade", simulated=True, paced=options.paced, loop=options.loop)


def read_packed(content: FileContent, options: ReadOptions) -> Capture:
    """After the magic word, each frame holds x, y and z of 25 joints as 32-bit floats."""
    numbers, joints = content.data.removeprefix(MAGIC), len(KINECT_V2.joints)
    if len(numbers) % (joints * 3 * 4):
        raise StatureError("it ends in the middle of a frame")
    positions = np.frombuffer(numbers, "<f4").reshape(-1, joints, 3)
    return Capture(tuple(range(joints)), positions, stated=ReadOptions(layout=KINECT_V2))


PARADE = SourceKind("Parade of simulated people", open_parade)
PACKED = Reader(lambda content: content.data.startswith(MAGIC), read_packed)
