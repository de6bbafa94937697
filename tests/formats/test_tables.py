import re

import numpy as np
import pytest

from stature.errors import FileError
from stature.formats import AmbiguousFileError, JointOrder, ReadOptions
from stature.formats.conventions.naming import ORDERS
from stature.skeleton import AZURE, KINECT_V1, KINECT_V2, OPENNI, Joint, Tracking
from tests.formats import samples
from tests.formats.samples import assert_same_walk, long, names, numbers, read, text, walk, wide


def shuffled(rows):
    order = np.random.default_rng(0).permutation(len(rows[0]))
    return [[row[column] for column in order] for row in rows]


WAYS_TO_SAVE = {
    "commas": text,
    "semicolons": lambda rows: text(rows, ";"),
    "tabs": lambda rows: text(rows, "\t"),
    "bars": lambda rows: text(rows, "|"),
    "spaces": lambda rows: text(rows, "  "),
    "padded": lambda rows: text(rows, " , "),
    "decimal commas": lambda rows: text(rows, ";").replace(".", ","),
    "decimal commas and spaces": lambda rows: text(rows, " ").replace(".", ","),
    "quoted": lambda rows: text([f'"{cell}"' for cell in row] for row in rows),
    "quoted decimal commas": lambda rows: WAYS_TO_SAVE["quoted"](rows).replace(".", ","),
    "capitals": lambda rows: text(rows).upper(),
    "small letters": lambda rows: text(rows).lower(),
    "byte-order mark": lambda rows: text(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: text(rows, "\t").encode("utf-16"),
    "CRLF": lambda rows: text(rows).replace("\n", "\r\n"),
    "CR": lambda rows: text(rows).replace("\n", "\r"),
    "no last line end": lambda rows: text(rows).rstrip(),
    "blank rows": lambda rows: "\n" + text(rows).replace("\n", "\n\n \n,,\n"),
    "trailing separator": lambda rows: text(rows).replace("\n", ",\n"),
    "title": lambda rows: "Gait study, left foot first\n\nHeight,1.71\n" + text(rows),
    "settings": lambda rows: "Floor,0.1,0.9,0.1,1.2\n" + text(rows),
    "title in Latin-1": lambda rows: ("Schrittlänge\n" + text(rows)).encode("latin-1"),
    "typographic minus": lambda rows: text(rows).replace("-", "−"),
    "reversed columns": lambda rows: text(row[::-1] for row in rows),
    "shuffled columns": lambda rows: text(shuffled(rows)),
    "notes": lambda rows: text([*row, '"slow,\nsteady"'] for row in rows),
    "row names as R writes them": lambda rows: text(
        [rows[0], *([number, *row] for number, row in enumerate(rows[1:]))]
    ),
}


@pytest.mark.parametrize("shape", [wide, long])
@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_the_way_a_table_is_saved_does_not_change_the_walk(tmp_path, shape, way):
    assert_same_walk(read(tmp_path, WAYS_TO_SAVE[way](shape(walk()))), walk())


@pytest.mark.parametrize("layout", samples.SDK_NAMES, ids=lambda layout: layout.name)
@pytest.mark.parametrize("shape", [wide, long])
def test_joint_names_tell_the_layout(tmp_path, layout, shape):
    assert_same_walk(read(tmp_path, shape(walk(layout))), walk(layout))


@pytest.mark.parametrize(
    "title",
    [
        "{joint}{axis}",
        "{joint}.Position.{axis}",
        "{joint} {axis} (m)",
        "{joint}_pos_{axis}",
        "{axis}_{joint}",
        "JointType_{joint}_{axis}",
        "Body1.{joint}.{axis}",
    ],
)
def test_column_titles_of_any_style(tmp_path, title):
    assert_same_walk(read(tmp_path, wide(walk(), title)), walk())


@pytest.mark.parametrize("side", [r"\2 \1", r"\3_\1", r"\1\3"])
def test_the_side_may_come_first_or_be_a_letter(tmp_path, side):
    header, *rows = wide(walk())
    header = [re.sub(r"(\w+?)((?=(.))(?:Left|Right))", side, title) for title in header]
    assert_same_walk(read(tmp_path, [header, *rows]), walk())


HEADERS = {
    "above": lambda n: [["", *(c for j in n for c in (j, "", ""))], ["t", *"XYZ" * len(n)]],
    "centred": lambda n: [["Time", *(c for j in n for c in ("", j, ""))], ["", *"XYZ" * len(n)]],
    "repeated": lambda n: [["", *(j for j in n for _ in "XYZ")], ["t", *"XYZ" * len(n)]],
    "unpadded": lambda n: [["\t".join(n)], ["t", *"XYZ" * len(n)]],
    "only on x": lambda n: [["t", *(c for j in n for c in (f"{j} X", "Y", "Z"))]],
    "before": lambda n: [["t", *(c for j in n for c in (j, "X", "Y", "Z"))]],
    "no axes": lambda n: [["t", *n]],
    "numbered": lambda n: [["t", *(f"{axis}{j + 1}" for j in range(len(n)) for axis in "xyz")]],
    "unknown": lambda n: [[f"V{column}" for column in range(1 + 3 * len(n))]],
    "pandas": lambda n: [list(range(1 + 3 * len(n)))],
    "none": lambda n: [],
}


@pytest.mark.parametrize("header", HEADERS)
def test_headers_of_any_shape(tmp_path, header):
    rows = HEADERS[header](names(walk())) + wide(walk())[1:]
    assert_same_walk(read(tmp_path, rows), walk())


@pytest.mark.parametrize(("cell", "separator"), [("{} {} {}", ";"), ("({}, {}, {})", ",")])
def test_x_y_and_z_in_one_cell(tmp_path, cell, separator):
    rows = [[*(cell.format(*numbers(xyz)) for xyz in frame), 0] for frame in walk().positions]
    assert_same_walk(read(tmp_path, text([names(walk()), *rows], separator)), walk())


@pytest.mark.parametrize("header", [[], [["Joint", "State", "PosX", "PosY", "PosZ"] * 25]])
def test_joints_named_in_every_row(tmp_path, header):
    rows = [
        [c for j, xyz in zip(names(walk()), frame, strict=True) for c in (j, "Inferred", *xyz)]
        for frame in walk().positions
    ]
    [recording] = recordings = read(tmp_path, header + rows)
    assert_same_walk(recordings, walk())
    assert (recording.confidence == Tracking.INFERRED).all()


def test_other_columns_of_a_joint_are_ignored(tmp_path):
    others = ["{}_Orientation_X", "{}_2D_X", "{}ColorY", "vel_{}_z"]
    header, *rows = wide(walk())
    titles = [other.format(name) for name in names(walk()) for other in others]
    table = [titles + header, *([0.5] * len(titles) + row for row in rows)]
    assert_same_walk(read(tmp_path, table), walk())


@pytest.mark.parametrize("order", [o for o in JointOrder if not ORDERS[o].is_numbering])
@pytest.mark.parametrize("row_per_joint", [False, True])
def test_anatomy_tells_the_order_of_unnamed_joints(tmp_path, order, row_per_joint):
    original = walk(ORDERS[order].layout)
    positions = np.stack([original[joint or Joint.NOSE] for joint in ORDERS[order].joints], axis=1)
    rows = positions.reshape(-1, 3) if row_per_joint else positions
    [recording] = read(tmp_path, list(map(numbers, rows)))
    assert recording.content_hash == original.with_joints(ORDERS[order].joints).content_hash
    assert recording.frame_rate == pytest.approx(15 if order is JointOrder.MSR_ACTION3D else 30)


def test_unnamed_joints_with_states_and_rotations(tmp_path):
    rotations = np.random.default_rng(0).uniform(-1, 1, (len(walk()), 25, 4))
    values = np.concatenate([walk().positions, rotations, walk().confidence[..., None]], axis=2)
    [recording] = recordings = read(tmp_path, list(map(numbers, values)))
    assert_same_walk(recordings, walk())
    np.testing.assert_array_equal(recording.confidence, walk().confidence)


@pytest.mark.parametrize(
    ("layout", "write"),
    [(KINECT_V1, samples.kgbd), (KINECT_V2, samples.gist), (OPENNI, samples.cad60)],
)
def test_public_data_sets(tmp_path, layout, write):
    assert_same_walk(read(tmp_path, write(walk(layout))), walk(layout))


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("header", [0, 1])
@pytest.mark.parametrize("layout", [KINECT_V1, KINECT_V2, AZURE], ids=lambda layout: layout.name)
def test_long_tables_with_numbered_joints(tmp_path, layout, header, first):
    rows = long(walk(layout))
    for index, row in enumerate(rows[1:]):
        row[2] = first + index % len(layout.joints)
    [recording] = recordings = read(tmp_path, rows[header:])
    assert_same_walk(recordings, walk(layout))
    np.testing.assert_array_equal(recording.confidence, walk(layout).confidence)


def test_a_long_table_sorted_by_joint(tmp_path):
    header, *rows = long(walk())
    assert_same_walk(read(tmp_path, [header, *sorted(rows, key=lambda row: row[2])]), walk())


def test_a_long_table_that_stamps_each_joint(tmp_path):
    rows = [[f"{n // 25 / 30 + n % 25 * 1e-5:.6f}", *r[2:]] for n, r in enumerate(long(walk())[1:])]
    assert_same_walk(read(tmp_path, [["time", "joint", *"xyz", "state"], *rows]), walk())


@pytest.mark.parametrize("lost_row", [200, 207])
def test_a_lost_row_costs_only_its_frame(tmp_path, lost_row):
    lines = samples.kgbd(walk(KINECT_V1)).splitlines(keepends=True)
    [recording] = read(tmp_path, "".join(lines[:lost_row] + lines[lost_row + 1 :]))
    assert recording.dropped == {"missing values": 1}
    np.testing.assert_array_equal(recording.positions, np.delete(walk(KINECT_V1).positions, 10, 0))


@pytest.mark.parametrize(
    "damage",
    [lambda row: row[:5] + row[6:], lambda row: [*row[:5], "n/a", *row[6:]], lambda row: [1, *row]],
)
def test_a_damaged_row_is_dropped_rather_than_shifted(tmp_path, damage):
    rows = [[*row, 0.5] for row in wide(walk())]
    rows[11] = damage(rows[11])
    [recording] = read(tmp_path, rows)
    assert recording.dropped == {"missing values": 1}
    np.testing.assert_array_equal(recording.positions, np.delete(walk().positions, 10, 0))


def test_a_subset_of_joints_keeps_its_layout(tmp_path):
    upper = walk().with_joints(KINECT_V2.joints[:12])
    assert_same_walk(read(tmp_path, wide(upper)), upper)


def test_limbs_alone_leave_the_layout_to_the_user(tmp_path):
    limbs = walk().with_joints(joint for joint in KINECT_V1.joints if joint.side)
    with pytest.raises(AmbiguousFileError, match="`layout`: kinect-v1 or kinect-v2") as caught:
        read(tmp_path, wide(limbs))
    assert caught.value.candidates[1] == ReadOptions(layout=KINECT_V2)
    assert_same_walk(read(tmp_path, wide(limbs), caught.value.candidates[1]), limbs)


def test_a_limb_without_a_side_is_the_one_that_is_not_marked(tmp_path):
    [recording] = read(tmp_path, text(long(walk())).replace("Left", ""))
    np.testing.assert_array_equal(recording[Joint.KNEE_LEFT], walk()[Joint.KNEE_LEFT])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: text(row[:10] + row[11:] for row in rows), "no x for the joint head"),
        (
            lambda rows: text(
                [rows[0], *([c for n, c in enumerate(r) if n % 3 != 1] for r in rows[1:])]
            ),
            "header names 76 but its rows hold 51",
        ),
        (lambda rows: text(rows).replace(".", ","), "commas both between columns and as decimal"),
        (lambda rows: text([*r[:4], "Neck0.25", *r[5:]] for r in rows[1:]), "glued"),
        (lambda rows: text([[0] * 75] * 40), "every position is zero"),
        (lambda rows: text([[0] * 4] * 40), "every position is zero"),
        (lambda rows: text(rows[:1]), "no table of numbers"),
        (lambda rows: text(np.random.default_rng(0).normal(size=(40, 75))), "no human skeleton"),
        (lambda rows: text(np.random.default_rng(0).normal(size=(400, 4))), "no human skeleton"),
    ],
)
def test_broken_tables_are_refused_by_cause(tmp_path, change, cause):
    with pytest.raises(FileError, match=cause):
        read(tmp_path, change(wide(walk())))


@pytest.mark.parametrize("spelling", ["({:.3f})", "{:.3f}-", "{:.3f} mm", "2,{:07.3f}"])
def test_numbers_in_a_spreadsheets_dress_are_refused_by_example(tmp_path, spelling):
    header, *rows = wide(walk())
    for row in rows:
        row[3::3] = [spelling.format(float(cell)) for cell in row[3::3]]
    with pytest.raises(FileError, match=r"numbers such as .* plain numbers"):
        read(tmp_path, text([header, *rows], ";"))


@pytest.mark.parametrize("line", ["{0} {1} {2}", "{name}: X: {0} Y: {1} Z: {2}"])
def test_logs_with_a_heading_above_each_frame(tmp_path, line):
    lines = []
    for number, frame in enumerate(walk().positions):
        joints = zip(names(walk()), frame, strict=True)
        lines += [f"Frame {number}", *(line.format(*xyz, name=name) for name, xyz in joints)]
    assert_same_walk(read(tmp_path, "\n".join(lines)), walk())


def test_axes_titled_only_on_x_may_run_backwards(tmp_path):
    rows = HEADERS["only on x"](names(walk())) + wide(walk())[1:]
    assert_same_walk(read(tmp_path, [row[::-1] for row in rows]), walk())


def test_a_person_named_only_in_the_first_row(tmp_path):
    header, first, *rows = wide(walk())
    table = [["Subject", *header], ["S01", *first], *(["", *row] for row in rows)]
    assert_same_walk(read(tmp_path, table), walk())


def test_names_above_the_wrong_columns_are_refused(tmp_path):
    rows = HEADERS["above"](names(walk())[::-1]) + wide(walk())[1:]
    with pytest.raises(FileError, match="do not line up"):
        read(tmp_path, rows)


def test_noisy_thumbs_do_not_turn_a_kinect_v2_into_a_v1(tmp_path):
    positions = walk().positions.copy()
    positions[:, 21:] += np.random.default_rng(0).normal(0, 0.2, positions[:, 21:].shape)
    [recording] = read(tmp_path, list(map(numbers, positions)))
    assert recording.layout is KINECT_V2


@pytest.mark.parametrize("write", [wide, samples.long])
def test_a_table_of_many_blocks(tmp_path, monkeypatch, write):
    monkeypatch.setattr("stature.formats.readers.tables.cells._BLOCK_BYTES", 5000)
    header, *rows = write(walk())
    rows = [[*row, '"a\nnote"' if number % 7 else "x"] for number, row in enumerate(rows)]
    assert_same_walk(read(tmp_path, text([[*header, "Note"], *rows[:40], [], *rows[40:]])), walk())


@pytest.mark.parametrize("block_bytes", [5000, 10**7])
@pytest.mark.parametrize("nothing", ["NaN", "", "-nan(ind)"])
def test_last_columns_without_values(tmp_path, monkeypatch, block_bytes, nothing):
    monkeypatch.setattr("stature.formats.readers.tables.cells._BLOCK_BYTES", block_bytes)
    header, *rows = wide(walk())
    [recording] = read(tmp_path, [header, *([*row[:-3], *[nothing] * 3] for row in rows)])
    assert np.allclose(recording.positions, walk().positions[:, :-1], atol=1e-4)
    assert_same_walk(read(tmp_path, [header, *([*row, nothing] for row in rows)]), walk())


def test_an_untitled_last_joint_that_says_nan_keeps_its_place(tmp_path):
    [recording] = read(tmp_path, [[*numbers(each[:-1]), *["nan"] * 3] for each in walk().positions])
    assert recording.skeleton.joints == KINECT_V2.joints[:-1]


def test_a_few_joints_whose_negatives_are_in_brackets(tmp_path):
    header, *rows = samples.long(walk())
    for row in rows:
        if row[2].startswith(("Foot", "Ankle")):
            row[4] = f"({row[4][1:]})"
    with pytest.raises(FileError, match="plain numbers"):
        read(tmp_path, [header, *rows])
