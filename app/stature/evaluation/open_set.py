"""How often the right name is given, and how often a stranger gets one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from stature.child import run_in_child
from stature.errors import InsufficientDataError
from stature.evaluation.dataset import Walk, training_set
from stature.evaluation.folds import Split
from stature.evaluation.open_set_results import Attempt, OpenSetRates, OpenSetResult
from stature.features import Sample
from stature.identifiers import (
    VERIFIER,
    Identifier,
    Model,
    Strictness,
    TrainingSet,
    Verifier,
    VerifierModel,
    rank_then_decide,
)
from stature.progress import Progress, Step, counted, silent
from stature.threads import in_threads

ENOUGH_ATTEMPTS = 800

_FEWEST_ENROLLED = 2
_CLIP_SECONDS = (0.5, 1.0, 2.0, 3.0, 5.0, 10.0)
_MOST_WALKS_CLIPPED = 160
_MOST_WALKS_TIMED = 50


def attempt(
    probe: Sample, person: int, model: Model, verifier: VerifierModel, strictness: Strictness
) -> Attempt:
    """Identify a walk of `person` as a gallery would."""
    enrolled = person in verifier.people
    try:
        ruling = rank_then_decide(probe, model, verifier, strictness, windows=False)
    except InsufficientDataError:
        return Attempt(person, enrolled)
    return Attempt(person, enrolled, ruling.subject, ruling.verdict)


def evaluate_open_set(
    split: Split,
    identifier: Identifier,
    strictness: Strictness = Strictness.STANDARD,
    *,
    verifier: Verifier = VERIFIER,
    seconds: float | None = None,
    seed: int = 0,
    enough: float = ENOUGH_ATTEMPTS,
    verifiers: list[VerifierModel] | None = None,
    progress: Progress = silent,
) -> OpenSetResult:
    """In each fold, enrol half of the people and let the other half be the strangers.

    Probes with strangers among them are run as they are, and so is a split too small to halve.

    Args:
        seconds: Try only the start of each walk.
        enough: No more galleries are fitted once they give this many attempts. With all of them,
            each tested walk is tried once as an enrolled person's and once as a stranger's.
        verifiers: An empty list is filled, and spares the next method on this split the fits.

    Raises:
        InsufficientDataError: If there are too few people, or the method cannot run on them.
    """
    dataset = split.dataset
    if split.has_strangers and (dataset.probes or len(split.enrolled) < 2 * _FEWEST_ENROLLED):
        rounds = [(fold, fold.enrolled) for fold in split.folds]
    else:
        halves = _halves(split.enrolled, seed)
        turns = product(range(2), enumerate(split.folds))
        rounds = [(fold, halves[(turn + index) % 2]) for turn, (index, fold) in turns]
    size = min(len(people & fold.enrolled) for fold, people in rounds)
    identifier.check_fitting(dataset.skeleton, size)

    extractors = {*verifier.extractors, *identifier.extractors}
    galleries: list[TrainingSet] = []
    tests: list[tuple[int, Walk]] = []
    for fold, people in rounds:
        if len(tests) < enough:
            progress(Step("Measuring recordings", len(galleries), len(rounds)))
            train = [walk for walk in fold.train if walk.person in people]
            data, faces = training_set(train), dataset.training_faces(train, fold.test)
            tests += [(len(galleries), walk) for walk in fold.test]
            samples = [sample.reduced_to(extractors) for sample in data.samples]
            galleries.append(replace(data, samples=samples, faces=faces, held_out=dataset.hashes))
    verifiers = [] if verifiers is None else verifiers
    if not verifiers:
        verifiers += in_threads(verifier.fit, galleries, "Enrolling", progress)
    models: Sequence[Model] = verifiers
    if identifier != verifier.ranker:
        models = _fit_each(identifier, galleries, seed, progress)

    def try_all(tests: Sequence[tuple[int, Walk]], limit: float | None) -> list[Attempt]:
        label = f"Trying the first {limit:g} s" if limit else "Trying strangers"
        return [
            replace(
                attempt(
                    dataset.probe(walk, limit), walk.person, models[at], verifiers[at], strictness
                ),
                walk=walk,
            )
            for at, walk in counted(tests, label, progress)
        ]

    attempts = try_all(tests, seconds)
    some = [walk for _, walk in tests[:: 1 + len(tests) // _MOST_WALKS_TIMED]]
    usual = float(np.median([dataset.recording(walk).seconds_seen for walk in some]))
    longest = min(usual, seconds or usual)
    members = [test for test, tried in zip(tests, attempts, strict=True) if tried.enrolled]
    clipped = members[:: 1 + len(members) // _MOST_WALKS_CLIPPED]
    clips = {
        limit: OpenSetRates(try_all(clipped, limit)) for limit in _CLIP_SECONDS if limit < longest
    }
    return OpenSetResult(
        attempts,
        strictness,
        size,
        clips | {longest: OpenSetRates([each for each in attempts if each.enrolled])},
    )


def _halves(people: Sequence[int], seed: int) -> list[set[int]]:
    """Two groups of one size. An odd person stays a stranger."""
    size = len(people) // 2
    if size < _FEWEST_ENROLLED:
        raise InsufficientDataError(
            f"testing with strangers needs at least {2 * _FEWEST_ENROLLED} people, half to enrol "
            f"and half to play the strangers, and there are {len(people)}"
        )
    shuffled = np.random.default_rng(seed).permutation(people).tolist()
    return [set(shuffled[:size]), set(shuffled[size : 2 * size])]


def _fit_each(
    identifier: Identifier, galleries: Sequence[TrainingSet], seed: int, progress: Progress
) -> list[Model]:
    work = partial(_fit_here, identifier, galleries, seed)
    return run_in_child(work, "Training", progress) if identifier.slow else work(progress)


def _fit_here(
    identifier: Identifier, galleries: Sequence[TrainingSet], seed: int, progress: Progress
) -> list[Model]:
    label = f"Training {identifier.name} on half of the people"
    return [identifier.fit(data, seed) for data in counted(galleries, label, progress)]
