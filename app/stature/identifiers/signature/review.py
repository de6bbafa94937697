"""What a gallery's own signatures say is wrong with it, and what would improve it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

import numpy as np

from stature.identifiers.decision import Strictness
from stature.identifiers.protocol import TrainingSet
from stature.identifiers.signature.enrolled import without
from stature.identifiers.signature.method import Signature
from stature.identifiers.signature.model import Doubt, SignatureModel
from stature.identifiers.signature.space import likeness
from stature.progress import Progress, counted, silent
from stature.words import count_of

_FOLDS = 4
_FITS_AT_ONCE = 2
_AMPLE_WALKS = 3
_AMPLE_SECONDS = 20.0
_AMPLE_PEOPLE = 5


@dataclass(frozen=True)
class Misfit:
    """A walk that would have raised a doubt, had it been enrolled last.

    Attributes:
        sample: Its position in the training set.
        nearest: Whom it fits best, even if too poorly to be named.
        severity: By how many check points that person beats its own.
    """

    sample: int
    doubt: Doubt
    nearest: int
    severity: float


@dataclass(frozen=True)
class LookAlikes:
    """Two people who may be one. `score` is one's check score against the other."""

    first: int
    second: int
    score: float


def find_misfits(data: TrainingSet, progress: Progress = silent) -> list[Misfit]:
    """Test every walk against a model fitted without it. The most suspect come first.

    A model that has seen a misfiled walk learns to excuse it, hence the refits. People with a
    single walk have nothing to test it against.
    """
    classes = data.classes
    by_person = np.argsort(classes, kind="stable")
    folds = np.empty_like(classes)
    folds[by_person] = np.arange(len(classes)) % _FOLDS
    folds[np.bincount(classes)[classes] == 1] = -1

    groups = [np.flatnonzero(folds == fold).tolist() for fold in np.unique(folds[folds >= 0])]
    # The fits are matrix products, which leave the interpreter free for one another.
    with ThreadPoolExecutor(_FITS_AT_ONCE) as pool:
        fits = [pool.submit(_misfits_among, data, group) for group in groups]
        found = [fit.result() for fit in counted(fits, "Checking recordings", progress)]
    return sorted(chain(*found), key=lambda misfit: -misfit.severity)


def _misfits_among(data: TrainingSet, held_out: list[int]) -> list[Misfit]:
    model, misfits = Signature().fit(without(data, held_out)), []
    for position in held_out:
        sample, person = data.samples[position], int(data.labels[position])
        if doubt := model.doubt(sample, person):
            scores = model.check_scores(sample)
            severity = float(scores.max() - scores[model.index_of(person)])
            misfits.append(Misfit(position, doubt, int(model.people[scores.argmax()]), severity))
    return misfits


def find_look_alikes(model: SignatureModel) -> list[LookAlikes]:
    """The pairs of whom one would be given the other's name. The most alike come first."""
    likenesses = likeness(model.templates, model.templates)
    likenesses -= model.size_penalty(model.sizes, model.strangers.seconds)
    scores = model.strangers.standardise(likenesses, model.strangers.seconds)
    pairs = np.argwhere(np.triu(scores >= model.threshold(Strictness.STANDARD), 1))
    found = [
        LookAlikes(
            int(model.people[first]), int(model.people[second]), float(scores[first, second])
        )
        for first, second in pairs
    ]
    return sorted(found, key=lambda pair: -pair.score)


def advise_on_person(model: SignatureModel, person: int) -> str | None:
    """What would make this person's recognition surer, as a sentence that names nobody."""
    index = model.index_of(person)
    walks, seconds = int(model.walks[index]), model.seconds[index]
    if walks < _AMPLE_WALKS:
        return (
            f"Add {count_of(_AMPLE_WALKS - walks, 'walk')}, from another direction if you can: "
            "repeated walks show what changes between visits."
        )
    if seconds < _AMPLE_SECONDS:
        return (
            f"These walks last {seconds:.0f} s in all; "
            f"{_AMPLE_SECONDS:.0f} s or more would make recognition surer."
        )
    return None


def advise_on_gallery(model: SignatureModel) -> str | None:
    """What would help the whole gallery most, as a sentence."""
    people, thin = len(model.people), int(np.sum(model.walks < _AMPLE_WALKS))
    if thin:
        return (
            f"{count_of(thin, 'person')} of {people:,} {'has' if thin == 1 else 'have'} fewer than "
            f"{_AMPLE_WALKS} walks. More walks would turn many an “unknown” into the right name."
        )
    if people < _AMPLE_PEOPLE:
        return (
            f"With {count_of(people, 'person')} enrolled, the stranger check must guess how people "
            f"differ on this sensor. From {_AMPLE_PEOPLE} people on, it measures that."
        )
    return None
