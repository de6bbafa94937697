"""Running methods over the folds of a split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from statistics import fmean
from time import perf_counter

from stature.child import run_in_child
from stature.errors import StatureError
from stature.evaluation.dataset import training_set
from stature.evaluation.folds import Split
from stature.evaluation.results import Failure, Result, Trial
from stature.features import Sample
from stature.identifiers import METHODS, Identifier, Model, TrainingSet, make_identifier
from stature.identifiers.settings import Value, configure, list_settings
from stature.plugins import PluginError
from stature.progress import Progress, Step, counted, silent
from stature.skeleton.quality import is_identifiable
from stature.threads import in_threads


@dataclass(frozen=True)
class _Fitted:
    identifier: Identifier
    models: Sequence[Model]
    seconds: float


def sweep(methods: Sequence[str], values: Mapping[str, Sequence[Value]]) -> list[Identifier]:
    """Each method with every combination of the values, for those settings that it has."""
    values = {key.strip().lower().replace("-", "_"): each for key, each in values.items()}
    bases = [make_identifier(method) for method in methods]
    known = {name for base in bases for name in list_settings(base)}
    identifiers = []
    for base in bases:
        # A setting that no method has stays in, for `configure` to refuse.
        others = known - set(list_settings(base))
        own = {key: each for key, each in values.items() if key not in others}
        for combination in product(*own.values()):
            identifiers.append(configure(base, dict(zip(own, combination, strict=True))))
    if not identifiers:
        raise StatureError(
            "there is nothing to evaluate: name a method, and a value for each setting"
        )
    return list(dict.fromkeys(identifiers))


def compare(
    split: Split,
    identifiers: Sequence[Identifier],
    *,
    seconds: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Result | Failure]:
    """Train each method on every fold and score the walks held out; one outcome per method.

    All slow methods are fitted in one child process. Scoring happens here, as it does in use.

    Args:
        seconds: Score only the start of each tested walk. Training always sees whole walks.
    """
    outcomes: dict[Identifier, Result | Failure] = {}
    for identifier in identifiers:
        try:
            with METHODS.blame(identifier.name):
                fewest = min(len(fold.enrolled) for fold in split.folds)
                identifier.check_fitting(split.dataset.skeleton, fewest)
                for walk in counted(split.dataset.walks, "Measuring recordings", progress):
                    walk.sample.reduced_to(identifier.extractors)  # the sample keeps them
        except StatureError as error:
            outcomes[identifier] = Failure(identifier, str(error))

    runnable = [each for each in identifiers if each not in outcomes]
    for slow in (False, True):
        if batch := [each for each in runnable if each.slow == slow]:
            work = partial(_fit_all, batch, _training_sets(split, batch), seed)
            try:
                fits = run_in_child(work, "Training", progress) if slow else work(progress)
            except StatureError as error:
                fits = [Failure(each, str(error)) for each in batch]
            for fit in fits:
                outcomes[fit.identifier] = _outcome_of(fit, split, seconds, progress)
    return [outcomes[identifier] for identifier in identifiers]


def _training_sets(split: Split, identifiers: Sequence[Identifier]) -> list[TrainingSet]:
    """Each fold's training side, as the stored features that a gallery would train on."""
    extractors = {extractor for each in identifiers for extractor in each.extractors}
    reduced = {
        walk: replace(walk, sample=walk.sample.reduced_to(extractors))
        for walk in split.dataset.walks
    }
    return [
        replace(
            training_set([reduced[walk] for walk in fold.train]),
            faces=split.dataset.training_faces(fold.train, fold.test),
            held_out=split.dataset.hashes,
        )
        for fold in split.folds
    ]


def _fit_all(
    identifiers: Sequence[Identifier], folds: Sequence[TrainingSet], seed: int, progress: Progress
) -> list[_Fitted | Failure]:
    fits: list[_Fitted | Failure] = []
    for turn, identifier in enumerate(identifiers):
        steps = [
            Step(
                f"Training {identifier.name}, fold {fold + 1} of {len(folds)}",
                turn * len(folds) + fold,
                len(identifiers) * len(folds),
            )
            for fold in range(len(folds))
        ]
        try:
            with METHODS.blame(identifier.name):
                models, seconds = zip(
                    *_fit_folds(identifier, folds, seed, steps, progress), strict=True
                )
            fits.append(_Fitted(identifier, models, fmean(seconds)))
        except StatureError as error:
            fits.append(Failure(identifier, str(error)))
    return fits


def _fit_folds(
    identifier: Identifier,
    folds: Sequence[TrainingSet],
    seed: int,
    steps: Sequence[Step],
    progress: Progress,
) -> list[tuple[Model, float]]:
    """Each fold's model, and the seconds that it took."""

    def timed(data: TrainingSet, report: Progress = silent) -> tuple[Model, float]:
        start = perf_counter()
        return identifier.fit(data, seed, report), perf_counter() - start

    if identifier.is_thread_safe:
        return in_threads(timed, folds, progress=lambda count: progress(steps[count.done]))
    fits = []
    for data, step in zip(folds, steps, strict=True):
        progress(step)
        fits.append(timed(data, partial(_report_as, step, progress)))
    return fits


def _report_as(outer: Step, progress: Progress, inner: Step) -> None:
    progress(replace(outer, metrics=inner.metrics))


def _outcome_of(
    fit: _Fitted | Failure, split: Split, seconds: float | None, progress: Progress
) -> Result | Failure:
    if isinstance(fit, Failure):
        return fit
    try:
        with METHODS.blame(fit.identifier.name):
            return _test(fit, split, seconds, progress)
    except PluginError as error:
        return Failure(fit.identifier, str(error))


def _is_identifiable(probe: Sample) -> bool:
    return probe.recording is None or is_identifiable(probe.recording)


def _test(fit: _Fitted, split: Split, seconds: float | None, progress: Progress) -> Result:
    batches = [
        (fold, each.test[start : start + model.ranks_at_once])
        for fold, (each, model) in enumerate(zip(split.folds, fit.models, strict=True))
        for start in range(0, len(each.test), model.ranks_at_once)
    ]
    trials, elapsed = [], 0.0
    for fold, walks in counted(batches, f"Testing {fit.identifier.name}", progress):
        probes = {walk: split.dataset.probe(walk, seconds) for walk in walks}
        if seconds is not None:
            probes = {walk: probe for walk, probe in probes.items() if _is_identifiable(probe)}
        start = perf_counter()
        ranked = dict(zip(probes, fit.models[fold].rank(list(probes.values())), strict=True))
        elapsed += perf_counter() - start
        trials += [Trial.of(walk, fold, ranked.get(walk)) for walk in walks]
    is_enrolled = {trial: trial.person in split.folds[trial.fold].enrolled for trial in trials}
    return Result(
        fit.identifier,
        split.enrolled,
        [trial for trial in trials if is_enrolled[trial]],
        fit.seconds,
        elapsed / len(trials),
        [trial for trial in trials if not is_enrolled[trial]],
        [model.chosen() for model in fit.models],
    )
