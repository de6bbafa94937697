"""`stature.evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self, Unpack

from stature.api.arguments import (
    BodyIds,
    StrPath,
    as_body_ids,
    as_code_page,
    as_strictness,
    check_seconds,
)
from stature.api.tables import Results, Row, raise_or_warn
from stature.evaluation import (
    DEFAULT_PROTOCOL,
    Failure,
    OpenSetResult,
    Result,
    find_protocol,
    load_folder,
    sweep,
)
from stature.evaluation.study import study_folder
from stature.formats import ReadArguments, ReadOptions
from stature.identifiers import DEFAULT_METHOD, Strictness, make_verifier
from stature.identifiers.settings import Value
from stature.progress import Progress, silent


@dataclass(frozen=True, repr=False)
class EvaluateResult(Row):
    """One method with one choice of settings. Rates run from 0 to 1.

    Attributes:
        label: The method, and the settings that differ from its defaults.
        error: Why it could not run. It then has no figures.
        dir: The detection and identification rate: enrolled people given the right name.
        fpir: The false positive identification rate: strangers given any name.
    """

    method: str
    label: str
    settings: dict[str, Any]
    error: str | None = None
    tested: int = 0
    rank1: float | None = None
    rank1_low: float | None = None
    rank1_high: float | None = None
    rank5: float | None = None
    f1: float | None = None
    cmc: list[float] = field(default_factory=list)
    dir: float | None = None
    fpir: float | None = None
    wrong_names: float | None = None

    @classmethod
    def of(cls, outcome: Result | Failure, open_set: OpenSetResult | None) -> Self:
        method = (outcome.identifier.name, outcome.label, asdict(outcome.identifier))
        if isinstance(outcome, Failure):
            return cls(*method, error=outcome.reason)
        return cls(
            *method,
            tested=outcome.tested,
            rank1=outcome.rank1,
            rank1_low=outcome.rank1_interval[0],
            rank1_high=outcome.rank1_interval[1],
            rank5=outcome.rank5,
            f1=outcome.f1,
            cmc=outcome.cmc.tolist(),
            dir=open_set.right_names if open_set else None,
            fpir=open_set.strangers_accepted if open_set else None,
            wrong_names=open_set.wrong_names if open_set else None,
        )

    def __repr__(self) -> str:
        rates = {"rank-1": self.rank1, "DIR": self.dir, "FPIR": self.fpir}
        shown = ", ".join(f"{name} {rate:.1%}" for name, rate in rates.items() if rate is not None)
        return f"<{self.label}: {self.error or shown}>"


def evaluate(
    folder: StrPath,
    methods: str | Sequence[str] = DEFAULT_METHOD,
    settings: Mapping[str, Value | Sequence[Value]] | None = None,
    *,
    protocol: str = DEFAULT_PROTOCOL,
    seconds: float | None = None,
    seed: int = 0,
    strangers: bool = True,
    strictness: str | None = None,
    verifier: Mapping[str, Value] | None = None,
    pattern: str | None = None,
    body: BodyIds = None,
    zip_names: str | None = None,
    progress: Progress = silent,
    **reading: Unpack[ReadArguments],
) -> Results[EvaluateResult]:
    """Cross-validate methods on a folder or zip that holds a folder for each person.

    Args:
        settings: A value for each, or several to try every combination.
        seconds: Test on only so much of each walk's start.
        strangers: Also test with half of the people as strangers.
        verifier: Settings of the stranger check.
    """
    check_seconds(seconds)
    values = {
        name: [value] if isinstance(value, Value) else list(value)
        for name, value in (settings or {}).items()
    }
    identifiers = sweep([methods] if isinstance(methods, str) else methods, values)
    checked, check = make_verifier(verifier), as_strictness(strictness) or Strictness.STANDARD
    find_protocol(protocol)  # a misspelt one is refused before any file is read
    loaded = load_folder(
        Path(folder),
        ReadOptions.parse(**reading),
        body=as_body_ids(body),
        pattern=pattern,
        zip_names=as_code_page(zip_names),
        progress=progress,
    )
    raise_or_warn(list(loaded.errors), any_usable=bool(loaded.dataset.walks))
    study = study_folder(
        loaded,
        protocol,
        identifiers,
        check if strangers else None,
        verifier=checked,
        seconds=seconds,
        seed=seed,
        progress=progress,
    )
    results = (EvaluateResult.of(each, study.open_sets.get(each.label)) for each in study.outcomes)
    return Results(results, loaded.errors, [*study.notes, *dict.fromkeys(study.untested.values())])
