"""An evaluation's figures as text, for the command line, the window and reports alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from stature.evaluation.results import Result
from stature.words import percent

T = TypeVar("T")


@dataclass(frozen=True)
class Metric(Generic[T]):
    title: str
    text: Callable[[T], str]
    meaning: str


def tabulate(
    figures: Sequence[Metric[T]], by_method: Mapping[str, T]
) -> tuple[list[str], list[list[str]]]:
    """Headings, and a row for each method."""
    rows = [
        [method, *(figure.text(each) for figure in figures)] for method, each in by_method.items()
    ]
    return ["Method", *(figure.title for figure in figures)], rows


RANKING_METRICS: tuple[Metric[Result], ...] = (
    Metric(
        "Rank-1",
        lambda result: f"{result.rank1:.1%}",
        "The share of held-out walks whose person was ranked first, before any stranger check.",
    ),
    Metric(
        "95% interval",
        lambda result: "{:.1f}-{:.1f}%".format(*(100 * end for end in result.rank1_interval)),
        "Where rank-1 would likely fall for other people like these.",
    ),
    Metric(
        "Rank-5",
        lambda result: f"{result.rank5:.1%}",
        "The share of walks whose person was among the first five.",
    ),
    Metric(
        "EER",
        lambda result: percent(result.errors.eer),
        "The equal error rate of checking each walk against each person by the method's own score.",
    ),
    Metric(
        "F1",
        lambda result: f"{result.f1:.3f}",
        "The balance of precision and recall, averaged over people; 1 is perfect.",
    ),
    Metric(
        "True score",
        lambda result: f"{result.true_score:.3f}",
        "The mean score of the true person, which Sinha et al. call the F-score.",
    ),
    Metric(
        "Insufficient",
        lambda result: str(result.insufficient),
        "Walks that held too little for the method. They count as misses.",
    ),
    Metric(
        "Train a fold",
        lambda result: f"{result.train_seconds:.2f} s",
        "The mean time to fit the method once.",
    ),
    Metric(
        "Score a walk",
        lambda result: f"{1000 * result.score_seconds:.1f} ms",
        "The mean time to rank everyone for one walk.",
    ),
)
