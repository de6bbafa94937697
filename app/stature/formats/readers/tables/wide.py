"""Tables with one row per frame, whose header or whose anatomy says which column is which."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, zip_longest

import numpy as np

from stature.arrays import Integers
from stature.errors import StatureError
from stature.formats import limits
from stature.formats.capture import (
    CUT_OFF,
    NO_DEPTH,
    Bodies,
    Capture,
    UnmappedError,
    as_states,
    looks_like_states,
    quoted,
)
from stature.formats.conventions import anatomy
from stature.formats.conventions.fitting import least_misfits
from stature.formats.conventions.naming import FOREIGN_NAMES, joint_counts, namings
from stature.formats.options import ReadOptions
from stature.formats.readers.tables.context import Context
from stature.formats.readers.tables.table import TextTable
from stature.formats.spellings import AXES, ColumnLabel, Field, JointName, joint_name, parse_label

_MOST_COLUMNS_PER_JOINT = 32
_MOST_LEADING_COLUMNS = 12
_MOST_TRAILING_COLUMNS = 16
_WORTH_OF_A_JOINT = 0.03
_FEWEST_TITLED = 12
_BODIES_SIDE_BY_SIDE = (2, 6)

_CAD60_X = np.array([*range(11, 155, 14), *range(155, 171, 4)])
"""CAD-60 has a rotation before each of 11 joints, and none before the last four."""
_CAD60_WIDTH = 171


@dataclass(frozen=True)
class ColumnPlan:
    """Where the joints are.

    Attributes:
        coordinates: Columns, shape (bodies, joints, 3).
        states: Columns, shape (bodies, joints).
        body_ids: One per body, where several stand side by side.
    """

    names: tuple[JointName, ...]
    coordinates: Integers
    titles: Sequence[str]
    states: Integers | None = None
    body_ids: Sequence[str] = ()


def read_wide(table: TextTable, options: ReadOptions) -> Capture:
    limits.check_count(len(table), limits.MAX_FRAMES, "frames")
    plan = find_plan(table, options)
    context = Context(table, plan.titles)
    stated = context.stated()
    count, joints = plan.coordinates.shape[:2]
    positions = table.matrix(plan.coordinates).reshape(-1, joints, 3)
    rows = np.arange(len(table)).repeat(count)
    first, last = plan.coordinates.min(), plan.coordinates.max()
    spare = [*range(first), *range(last + 1, len(table.columns))]

    states = None
    if plan.states is not None:
        levels = np.array([table.levels(column) for column in plan.states.ravel().tolist()])
        spare = [column for column in spare if column not in plan.states]
        states = as_states(levels.T.reshape(-1, joints), may_be_shares=not stated.layout)
    if count > 1:
        bodies: Bodies | None = Bodies(list(plan.body_ids), np.tile(np.arange(count), len(table)))
    else:
        bodies = context.titled_bodies() or context.untitled_bodies(rows, spare, positions)
        bodies = bodies and context.views(bodies, spare, positions)
    clocks = context.clocks(rows, spare)
    dropped = {CUT_OFF: int(table.cut_short)}
    return Capture(
        plan.names, positions, states, bodies, clocks, stated, dropped, table.strange_titles
    )


def find_plan(table: TextTable, options: ReadOptions) -> ColumnPlan:
    return _plan_by_titles(table, options) or _plan_by_anatomy(table, options)


def _plan_by_titles(table: TextTable, options: ReadOptions) -> ColumnPlan | None:
    """The plan that the header spells out, if it labels the axes of named or numbered joints."""
    titles, width = _titles(table), len(table.columns)
    labels = _labels(table, titles)
    if not any(label.field in AXES and label.joint is not None for label in labels):
        return None
    if len(titles) == width:
        plan = _plan(tuple(titles), tuple(labels))
        inferred = labels != list(map(parse_label, titles))
        if inferred and anatomy.INHUMAN_MISFIT < _best(table, [plan], options)[0] < np.inf:
            raise UnmappedError("the joints in its header do not line up with the numbers below")
        return plan

    # The rows have extra values at one end, or the joints' names have no values below them.
    columns = list(zip(titles, labels, strict=True))
    alignments = [
        columns,
        [("", ColumnLabel())] * (width - len(titles)) + columns,
        [column for column in columns if not joint_name(column[0])],
    ]
    plans = [_plan(*zip(*alignment, strict=True)) for alignment in alignments]
    plans = [plan for plan in plans if plan.coordinates.max() < width]
    misfit, best = _best(table, plans, options)
    if best is None or misfit > anatomy.HUMAN_MISFIT:
        raise StatureError(
            f"columns are missing: its header names {len(titles)} but its rows hold {width}"
        )
    return best


def _titles(table: TextTable) -> list[str]:
    """The header's titles, or the joints' names where those are written into every row."""
    titles = list(table.titles)
    for index, cell in enumerate(table.sample[0][: len(titles)]):
        if joint_name(cell) and parse_label(titles[index]).field is not Field.BODY:
            titles[index] = cell
    # In a header of several rows, the time and the body may be titled in any of them.
    for row in table.header:
        if row is not table.titles and _joint_names(row):
            for index, title in enumerate(row[: len(titles)]):
                titles[index] = titles[index] or (title if parse_label(title).field else "")
    return titles


def _labels(table: TextTable, titles: Sequence[str]) -> list[ColumnLabel]:
    """Each column's meaning, with a bare X, Y or Z given the joint named before or above it."""
    labels = list(map(parse_label, titles))
    fields = (*AXES, Field.STATE)
    bare = [i for i, label in enumerate(labels) if label.joint is None and label.field in fields]
    above: Sequence[str] = ()
    if all(label.joint is None for label in labels):
        above = max((r for r in table.header if r is not table.titles), key=_named, default=())
    names = _joint_names(above)
    if not bare:
        return labels

    # Names above the axes may be centred or unpadded, so go by their order where that fits.
    repeats = [labels[index].field for index in bare]
    if names and all(repeats.count(field) in (0, len(names)) for field in fields):
        for field in set(repeats):
            indices = [index for index in bare if labels[index].field is field]
            for index, name in zip(indices, names, strict=True):
                labels[index] = ColumnLabel(field, name)
        return labels

    owner = ColumnLabel()
    columns = list(enumerate(zip_longest(titles, above[: len(titles)])))
    backwards = repeats[:2] == [Field.Z, Field.Y]
    for index, (title, heading) in reversed(columns) if backwards else columns:
        if heading:
            owner = parse_label(heading)
        elif labels[index].joint is not None:
            owner = labels[index]
        elif not above and index not in bare and title.lower().endswith("x"):
            owner = (
                owner if labels[index + 1 : index + 2] != [ColumnLabel(Field.Y)] else ColumnLabel()
            )
        if index in bare:
            labels[index] = owner._replace(field=labels[index].field)
    return labels


def _joint_names(row: Sequence[str]) -> list[str]:
    return [name for name, _ in groupby(filter(None, map(joint_name, row)))]


def _named(row: Sequence[str]) -> int:
    return len(_joint_names(row))


@lru_cache(maxsize=8)
def _plan(titles: tuple[str, ...], labels: tuple[ColumnLabel, ...]) -> ColumnPlan:
    """Cached, since a folder's files share their header."""
    named = any(isinstance(label.joint, str) and label.field in AXES for label in labels)
    columns: dict[ColumnLabel, list[int]] = {}
    for index, label in enumerate(labels):
        if isinstance(label.joint, str if named else int):
            columns.setdefault(label, []).append(index)
    placed = [label for label in columns if label.field in AXES]
    if {label.field for label in placed} == {Field.X, Field.Y}:
        raise StatureError(NO_DEPTH)
    bodies = list(dict.fromkeys(label.body for label in placed))
    names = tuple(dict.fromkeys(label.joint for label in placed if label.joint is not None))
    # A column such as "ShoulDX" only looks like a joint's: the layout has no place for it.
    if named and (understood := namings(names, ReadOptions())):
        known = zip(names, understood[0].joints, strict=True)
        names = tuple(name for name, joint in known if joint or name in FOREIGN_NAMES) or names

    def column(label: ColumnLabel) -> int:
        if label not in columns:
            joint = str(label.joint).replace("_", " ")
            axis = "xyz"[AXES.index(label.field)]
            raise StatureError(f"a column is missing: it has no {axis} for the joint {joint}")
        return columns[label][0]

    coordinates = np.array(
        [
            [[column(ColumnLabel(axis, name, body)) for axis in AXES] for name in names]
            for body in bodies
        ]
    )
    states = None
    wanted = [ColumnLabel(Field.STATE, name, body) for body in bodies for name in names]
    if all(label in columns for label in wanted):
        # A Kinect also reports whether a hand is open; the joint's own state is the nearer column.
        nearest = [
            columns[label][np.abs(columns[label] - y).argmin()]
            for label, y in zip(wanted, coordinates[..., 1].flat, strict=True)
        ]
        states = np.reshape(nearest, coordinates.shape[:2])
    return ColumnPlan(names, coordinates, titles, states, [body or "0" for body in bodies])


def _plan_by_anatomy(table: TextTable, options: ReadOptions) -> ColumnPlan:
    """Of all regular patterns of columns, the one that looks most like a body."""
    xs = _titled_xs(table)
    plans = [
        plan
        for plan in _patterns(table, options)
        if len(xs) < _FEWEST_TITLED
        or (xs.issuperset(own := plan.coordinates[..., 0].ravel()) and len(xs) % len(own) <= 2)
    ]
    is_text = np.array([table.is_text(column) for column in range(len(table.columns))])
    plans = [plan for plan in plans if not is_text[plan.coordinates].any()]
    misfit, plan = _best(table, plans, options)
    if anatomy.HUMAN_MISFIT < misfit < np.inf:
        # A doubtful body in only some of the columns is a coincidence.
        spanning = [each for each in plans if np.ptp(each.coordinates) >= 0.8 * len(table.columns)]
        _, plan = _best(table, spanning, options)
    if plan is None:
        strange = f", such as {quoted(table.strange_titles)}," if table.strange_titles else ""
        raise UnmappedError(
            f"its {len(table.columns)} columns{strange} neither name joints with their x, y and z "
            "nor fit a known order of joints"
        )
    x, y = plan.coordinates[..., 0], plan.coordinates[..., 1]
    stride = int(np.diff(x[0]).min()) if (y == x + 1).all() else 0
    for offset in (*range(3, stride), *([-1] if stride > 3 else [])):
        states = x + offset
        if states.min() >= 0 and states.max() < len(table.columns):
            levels = np.array([table.levels(column) for column in states.flat])
            if looks_like_states(levels, alone=stride == 4):
                return ColumnPlan(plan.names, plan.coordinates, plan.titles, states, plan.body_ids)
    return plan


def _titled_xs(table: TextTable) -> set[int]:
    """Titles in any language show where an x, a y and a z stand, and so count the points."""
    titles = next((row for row in reversed(table.header) if len(row) == len(table.columns)), [])
    ends = "".join(title[-1:].lower()[:1] or " " for title in titles)
    return {match.start() for match in re.finditer("xyz", ends)}


def _patterns(table: TextTable, options: ReadOptions) -> Iterator[ColumnPlan]:
    width = len(table.columns)
    # A header may list the joints without their axes, or every row may name them.
    listed = max([*table.header, table.sample[0]], key=_named)
    names: tuple[JointName, ...] = tuple(dict.fromkeys(_joint_names(listed)))
    titles = table.titles
    if len(titles) != width:
        titles = titles[: next((i for i, title in enumerate(titles) if joint_name(title)), 0)]
    for joints in [names] if len(names) > 4 else [tuple(range(n)) for n in joint_counts(options)]:
        count = len(joints)
        each = np.arange(count)[:, None]
        widest = min(width // (count - 1), _MOST_COLUMNS_PER_JOINT)
        shapes = [each * stride + np.arange(3) for stride in range(3, widest + 1)]
        shapes.append(each + count * np.arange(3))
        for shape in shapes:
            room = width - 1 - shape.max()
            stride = shape[1, 0] - 3
            for first in range(min(room, _MOST_LEADING_COLUMNS + max(stride, 0)) + 1):
                if room - first <= _MOST_TRAILING_COLUMNS + max(stride, 0):
                    yield ColumnPlan(joints, (first + shape)[None], titles)
        for bodies in _BODIES_SIDE_BY_SIDE:
            if 0 <= (first := width - bodies * 3 * count) <= 2:
                columns = np.arange(first, width).reshape(bodies, count, 3)
                yield ColumnPlan(joints, columns, titles, None, "123456"[:bodies])
        if width == _CAD60_WIDTH and count == len(_CAD60_X):
            yield ColumnPlan(joints, (_CAD60_X[:, None] + np.arange(3))[None], titles)


def _best(
    table: TextTable, plans: list[ColumnPlan], options: ReadOptions
) -> tuple[float, ColumnPlan | None]:
    """The plan whose skeleton is the most human, and its misfit."""
    if not plans:
        return np.inf, None
    every = np.arange(len(table.columns))
    values = table.matrix(every, slice(None, None, max(len(table) // 2000, 1)))
    filled = np.count_nonzero(np.nan_to_num(values), axis=1)
    values = values[filled >= filled.max() / 2]
    values = values[:: max(len(values) // 16, 1)]
    # Indices and states stand still, which spares measuring most patterns. Zeros may be a joint.
    still = (values == values[0]).all(axis=0) & (values[0] != 0)
    plans = [plan for plan in plans if not still[plan.coordinates].any()] or plans
    misfits = least_misfits(plans, lambda p: (values[:, p.coordinates[0]], p.names), options)
    # Kinect v2's first 20 joints would pass for a Kinect v1, so explaining more columns counts.
    joints = np.array([len(plan.names) for plan in plans])
    best = int(np.argmin(misfits - _WORTH_OF_A_JOINT * joints))
    return misfits[best], plans[best]
