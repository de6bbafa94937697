"""Training runs and cross-validated rankings."""

from collections.abc import Mapping, Sequence

import numpy as np

from stature.evaluation import Result
from stature.progress import Step
from stature.reports.colours import translucent
from stature.reports.plots.canvas import Canvas
from stature.reports.plots.matrix import draw_matrix
from stature.words import shorten

_HIGHEST_RANK = 20
_MOST_VISIBLE_CELLS = 60
_MOST_CELLS_A_SIDE = 400


def draw_training_curve(canvas: Canvas, steps: Sequence[Step], metric: str) -> None:
    canvas.describe(f"Training {metric}", "Updates")
    colour = canvas.colours.of_series(0 if metric == "loss" else 2)
    values = [step.metrics[metric] for step in steps]
    canvas.line([step.done for step in steps], values, colour)
    top = 1.03 if metric == "accuracy" else 1.03 * max(filter(np.isfinite, [*values, 0.1]))
    canvas.limit((0, max(steps[-1].total, 1)), (0, top))


def draw_cmc(canvas: Canvas, results: Sequence[Result]) -> None:
    canvas.describe("Cumulative match curve", "The right person is within the first…", "% of walks")
    highest = min(len(results[0].people), _HIGHEST_RANK)
    ranks = np.arange(1, highest + 1)
    for turn, result in enumerate(results):
        colour, shares = canvas.colours.of_series(turn), 100 * result.cmc[:highest]
        canvas.line(ranks, shares, colour, shorten(result.label, 28), dash=turn)
        canvas.dots(1, shares[0], colour)
    lowest = 100 * min(result.rank1 for result in results)
    canvas.name_ticks("bottom", [str(rank) for rank in ranks], ranks.tolist())
    canvas.limit((0.7, highest + 0.3), (max(lowest - 4, -1), 100.8))


def confusion_axis(result: Result) -> list[int]:
    """The people whom the matrix shows: all, or in a very large gallery, those in mistakes."""
    if len(result.people) <= _MOST_CELLS_A_SIDE:
        return list(result.people)
    mistaken = (person for cell in result.cells if cell[0] != cell[1] for person in cell)
    involved = [person for person in dict.fromkeys(mistaken) if person is not None]
    return sorted(involved[:_MOST_CELLS_A_SIDE]) or list(result.people[:_MOST_CELLS_A_SIDE])


def draw_confusion(canvas: Canvas, result: Result, labels: Mapping[int, str]) -> None:
    """True people down the side, and who was ranked first along the bottom."""
    people = confusion_axis(result)
    place = {person: index for index, person in enumerate([*people, None])}
    counts = np.zeros((len(people), len(people) + bool(result.insufficient)))
    for (person, candidate), trials in result.cells.items():
        if person in place and candidate in place:
            counts[place[person], place[candidate]] = len(trials)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    right = np.eye(*counts.shape, dtype=bool)

    canvas.describe(f"Confusion matrix of {result.label}", grid="")
    names = [labels[person] for person in people]
    draw_matrix(
        canvas,
        np.where(counts > 0, counts, np.nan),
        np.where(counts > 0, 0.35 + 0.65 * shares, 0),
        np.where(right, canvas.colours.accent, canvas.colours.bad),
        rows=names,
        columns=[*names, "(too little)"][: counts.shape[1]],
        figure=lambda count: f"{count:.0f}",
        x="Ranked first",
        y="True person",
    )
    if len(people) > _MOST_VISIBLE_CELLS:  # a single cell is too small to see
        y, x = np.nonzero(counts * ~right)
        canvas.dots(x, y, translucent(canvas.colours.bad, 0.8), size=4, symbol="s")


def draw_score_matrix(canvas: Canvas, result: Result, labels: Mapping[int, str]) -> None:
    """Each enrolled person's mean score for each true person: Sinha et al.'s Tables 4 and 5."""
    places = np.flatnonzero(np.isin(result.people, confusion_axis(result)))
    scores = result.score_matrix[np.ix_(places, places)]
    names = [labels[result.people[place]] for place in places.tolist()]
    canvas.describe(f"Mean scores of {result.label}, in %", grid="")
    draw_matrix(
        canvas,
        100 * scores,
        # The root brings out the small scores off the diagonal, which are the ones of interest.
        np.sqrt(scores / np.nanmax(scores, initial=1e-12)),
        canvas.colours.accent,
        rows=names,
        columns=names,
        figure=lambda score: f"{score:.0f}" if score > 0.5 else "",
        hint=lambda row, column: (
            f"On walks of {names[row]}, {names[column]} scores {scores[row, column]:.1%}"
        ),
        x="Enrolled person",
        y="True person",
    )
