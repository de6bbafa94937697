"""What a model learned: who is close to whom, its search, and its clusters."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stature.arrays import Floats
from stature.identifiers.cluster_map import ClusterMap
from stature.identifiers.search import SearchAxis, SearchGrid, show_choice, show_choices
from stature.reports.colours import translucent
from stature.reports.plots.canvas import Canvas
from stature.reports.plots.matrix import draw_matrix
from stature.words import count_of, shorten

_MOST_NAMED_PEOPLE = 12
_MOST_ROWS = 30


def draw_closeness(canvas: Canvas, closeness: Floats, names: Sequence[str]) -> None:
    """The closest pairs first, side by side. A large gallery shows only those."""
    pairs = np.argsort(-np.nan_to_num(closeness, nan=-np.inf), axis=None, kind="stable")
    in_turn = np.column_stack(np.divmod(pairs, len(names))).ravel()
    shown = in_turn[np.sort(np.unique(in_turn, return_index=True)[1])][:_MOST_ROWS]
    whose = f" of the closest {len(shown)} people" if len(shown) < len(names) else ""
    closeness, names = closeness[np.ix_(shown, shown)], [names[at] for at in shown.tolist()]
    canvas.describe(f"Closeness{whose}, in standard deviations", grid="")
    draw_matrix(
        canvas,
        closeness,
        # Squared, so that the few close pairs stand out from the many ordinary ones.
        (closeness.clip(0) / np.nanmax(closeness, initial=1)) ** 2,
        canvas.colours.accent,
        rows=names,
        columns=names,
        figure=lambda value: f"{value:z.1f}",
        hint=lambda row, column: f"{names[row]} and {names[column]}: {closeness[row, column]:z.1f}",
    )


def draw_search_grid(canvas: Canvas, grid: SearchGrid) -> None:
    """The setting with the most values along the bottom, and the others down the side."""
    if not grid.tested:
        canvas.say(f"Nobody has a second walk to test on, so it took {show_choices(grid.best)}.")
        return
    orders = [np.argsort(axis.values) for axis in grid.axes]
    across = max(reversed(grid.axes), key=lambda axis: len(axis.values))
    down = [axis for axis in grid.axes if axis is not across]
    rows, columns = _combinations(down), _combinations([across])

    def as_table(cells: NDArray[Any]) -> NDArray[Any]:
        rising = cells[np.ix_(*orders)]
        return np.moveaxis(rising, grid.axes.index(across), -1).reshape(len(rows), -1)

    hits = as_table(grid.hits)
    is_best = as_table(np.arange(grid.hits.size).reshape(grid.hits.shape)) == grid.hits.argmax()
    canvas.describe(
        f"% right of {count_of(grid.tested, 'held-out walk')}. Green is the choice.", grid=""
    )
    draw_matrix(
        canvas,
        100 * hits / grid.tested,
        np.where(is_best, 0.6, 0.08 + 0.5 * (hits - hits.min()) / max(np.ptp(hits), 1)),
        np.where(is_best, canvas.colours.good, canvas.colours.accent),
        rows=rows,
        columns=columns,
        figure=lambda share: "100" if share == 100 else f"{share:.1f}",
        hint=lambda row, column: f"{hits[row, column]:.0f} of {grid.tested:,} right",
        x=across.setting,
        y=", ".join(axis.setting for axis in down),
    )


def _combinations(axes: Sequence[SearchAxis]) -> list[str]:
    values = (map(show_choice, np.sort(axis.values).tolist()) for axis in axes)
    return [", ".join(each) for each in product(*values)]


def draw_clusters(canvas: Canvas, clusters: ClusterMap, labels: Mapping[int, str]) -> None:
    first, second = (f"{share:.0%} of the variance" for share in clusters.explained)
    canvas.describe(
        "Clusters of steps (small) and of people (large)",
        f"First principal component, {first}",
        f"Second, {second}",
        grid="",
    )
    colours = [canvas.colours.of_series(cluster) for cluster in range(len(clusters.centres))]
    for cluster, colour in enumerate(colours):
        x, y = clusters.points[clusters.point_clusters == cluster].T
        canvas.dots(x, y, translucent(colour, 0.35), size=4)
    for cluster, colour in enumerate(colours):
        x, y = clusters.means[clusters.person_clusters == cluster].T
        canvas.dots(x, y, colour, f"Cluster {cluster + 1}: {count_of(len(x), 'person')}", size=9)
    x, y = clusters.centres.T
    canvas.dots(x, y, canvas.colours.text, "Centre", size=13, symbol="+")
    names = [labels[person] for person in clusters.people.tolist()]
    if len(names) <= _MOST_NAMED_PEOPLE:
        for name, mean in zip(names, clusters.means, strict=True):
            # On the side away from the nearest other person, so that their names do not collide.
            nearest = np.linalg.norm(clusters.means - mean, axis=1).argsort()[1]
            anchor = (0.5, -0.1 if clusters.means[nearest, 1] > mean[1] else 1.1)
            canvas.write(mean[0], mean[1], shorten(name), canvas.colours.text, anchor)

    # A few steps of a lost tracker would squeeze everyone else into a corner.
    bulk = np.vstack([np.percentile(clusters.points, [0.5, 99.5], axis=0), clusters.means])
    margin = 0.08 * np.ptp(bulk, axis=0) + 1e-6
    low, high = bulk.min(axis=0) - margin, bulk.max(axis=0) + margin
    canvas.limit((low[0], high[0]), (low[1], high[1]))

    def person_at(x: float, y: float) -> str:
        distances = np.linalg.norm((clusters.means - (x, y)) / (high - low), axis=1)
        return names[distances.argmin()] if distances.min() < 0.03 else ""

    canvas.hint = person_at
