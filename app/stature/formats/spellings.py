"""What labs call their joints and columns. A new spelling goes here and nowhere else."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from stature.skeleton import Side, Tracking

# Synonyms such as "pelvis" and "spine base" stay apart, because they tell which sensor it was.
_MIDLINE = {
    "hip_center": "hips?cent(?:er|re|ro)|cent(?:er|re)hip|midhip|hipmid|hips",
    "spine_base": "spinebase|basespine",
    "pelvis": "pelvis",
    "waist": "waist",
    "spine": "spine|abdomen",
    "spine_mid": "spinemid(?:dle)?|mid(?:dle)?spine",
    "spine_navel": "(?:spine)?nav[ea]l",
    "torso": "torso",
    "chest": "(?:spine)?chest",
    "shoulder_center": "shoulders?cent(?:er|re|ro)|cent(?:er|re)shoulder|midshoulder",
    "spine_shoulder": "spineshoulder|shoulderspine",
    "neck": "neck",
    "head": "head",
    "nose": "nose",
}
_PAIRED = {
    "eye": "eye",
    "ear": "ear",
    "clavicle": "clavicle|collar",
    "shoulder": "shou?ld(?:er)?|shldr|sho",
    "elbow": "elbow|elb",
    "wrist": "wrist|wri",
    "hand": "hand",
    "hand_tip": "(?:hand|finger)?tip",
    "thumb": "(?:hand)?thumb",
    "hip": "hip",
    "knee": "knee|kne",
    "ankle": "ankle|ank",
    "foot_index": "footindex",
    "foot": "foot|feet",
    "heel": "heel",
    "toe": "(?:big)?toes?(?:base)?",
    # Rigs name the segments, each of which starts at a joint.
    "upper_arm": "(?:up|upper)?arm|humerus",
    "forearm": "(?:fore|low|lower)arm",
    "thigh": "thigh|up(?:per)?leg|femur",
    "shank": "shin|shank|calf|(?:low|lower)?leg|tibia",
}
_MARKERS = {
    "shoulder": ("sjc", "acr(?:om(?:i[ou][nm])?)?"),
    "elbow": ("ejc", "(?:lat|l)elb(?:ow)?|elb(?:ow)?lat|lel"),
    "wrist": ("wjc", "wr[ab]|(?:lat|l)wrist|wristlat"),
    "hip": ("hjc", "g?troc?h?(?:anter)?|gtr", "f?asis?|fwt"),
    "knee": ("kjc", "(?:lat|l)knee|kneelat|lfc|lek"),
    "ankle": ("ajc", "(?:lat|l)(?:ankle|mal)|anklelat|lm"),
    "toe": ("toetip|mt2",),
}
"""Motion-capture markers that may stand for a joint: its computed centre, or else the skin's."""
_HINTED_PARTS = {
    "hip_center": "pelvi|becken|bassin|bacino",
    "spine": "spine|r(ü|ue)cken|wirbel|colu[mn]|colonne",
    "head": "head|kopf|t[êe]te|cabe[zç]a|testa",
    "shoulder": "shoulder|schulter|[ée]paule|ombro|spalla",
    "elbow": "elbow|ell(en)?bogen|coude|codo|cotovelo|gomito",
    "wrist": "wrist|handgelenk|poignet|mu[ñn]eca|p[ou]lso|punho",
    "hand": "hand(?!.?tip)|main|mano|m[ãa]o",
    "hip": "hip|h(ü|ue)fte|hanche|cadera|quadril|anca",
    "knee": "knee|knie|genou|rodilla|joelho|ginocchio",
    "ankle": "ankle|kn(ö|oe)chel|(sprung|fuss)gelenk|cheville|tobillo|tornozelo|caviglia",
    "foot": "foot|fuss|pied|(?<![a-z])(pie|p[ée])(?![a-z])",
}
_HINTED_SIDES = {
    Side.LEFT: "left|link|gauche|izq|esq|sinistr|(?<![a-z])(l|li|sx)(?![a-z])",
    Side.RIGHT: "right|recht|droit|derech|direit|destr|(?<![a-z])(r|re|dx)(?![a-z])",
}
"""Parts of titles, also in other languages. They are too loose for more than a guess."""
_SIDE = "left|right|lt|rt|l|r"
_FILLER = (
    "(?:joints?|landmark|pose|type|id|k4abt|nui|kinect|skeleton|skel|body|position|pos|p|translation|t"
    "|location|loc|coordinates?|coord|world|real|global|camera|cam|space|point|3d|raw|mixamorig|bip0*1"
    "){0,5}"
)
_FIELD = "x|y|z|(?:tracking|track)?(?:state|status)|tracked|confidence(?:level)?|conf|score|s|c"
_LENGTH_UNIT = "(?:in)?(?:[cm]?m|(?:centi|milli)?met(?:er|re)s?)"
_BODY = "body|skeleton|skel|user|person|player|subject|participant"
_NUMBER = "(?:id|index|idx|no|nr|num|number)"


def _any_of(spellings: dict[str, str]) -> str:
    return "|".join(f"(?P<{name}>{pattern})" for name, pattern in spellings.items())


# Left for `re` to compile on first use, which spares every start of the program some milliseconds.
_JOINT_COLUMN = (
    rf"(?:(?:{_BODY}|p)(?P<body>\d+))?{_FILLER}(?:\d+{_FILLER})?(?P<first>[xyz])?{_FILLER}"
    rf"(?:{_any_of(_MIDLINE)}|(?P<before>{_SIDE})?(?:{_any_of(_PAIRED)})(?P<after>{_SIDE})?)"
    rf"{_FILLER}(?P<field>{_FIELD})?{_FILLER}(?:{_LENGTH_UNIT})?(?P<repeat>\d+)?"
)
_BARE_COLUMN = (
    rf"(?:j|kp|keypoint)?{_FILLER}(?:(?P<before>\d\d?){_FILLER})?(?P<field>{_FIELD})"
    rf"{_FILLER}(?P<after>\d\d?)?(?:{_LENGTH_UNIT})?"
)


class Field(IntEnum):
    """What a column holds."""

    X = auto()
    Y = auto()
    Z = auto()
    STATE = auto()
    TIME = auto()
    FRAME = auto()
    BODY = auto()
    SENSOR = auto()
    JOINT = auto()
    LAYOUT = auto()


AXES = (Field.X, Field.Y, Field.Z)

_OTHER_COLUMNS = {
    Field.TIME: (
        r"(?!.*(delta|diff))(.*(time|stamp|elapsed|clock|ticks).*"
        r"|ts?|t?[mun]s|(milli|micro|nano|[mun])?sec(ond)?s?|millis|zeit|temps|tiempo|tempo)"
    ),
    Field.FRAME: rf"(body|skeleton)?(frames?|sample)({_NUMBER}|count(er)?)?",
    Field.BODY: rf"({_BODY})(tracking)?{_NUMBER}?|track(ing|ed)?{_NUMBER}|id({_BODY})",
    Field.SENSOR: rf"(sensor|kinect|camera|cam|device)({_NUMBER}|name|serial)?",
    Field.JOINT: rf"(joint|keypoint|landmark)s?({_NUMBER}|type|name)?",
    Field.LAYOUT: "layout",
}
_TICKS_PER_SECOND = {
    r".*(millis(ec(ond)?s?)?|msec|ms)": 1e3,
    r".*(micros(ec(ond)?s?)?|usec|[uμ]s)": 1e6,
    r".*(nanos(ec(ond)?s?)?|nsecs?|ns)": 1e9,
    r".*(sec(ond)?s?|times)": 1.0,
}
_STATES = {
    Tracking.NONE: "nottracked|untracked|none|false",
    Tracking.INFERRED: "inferred|low",
    Tracking.TRACKED: "tracked|medium|high|true",
}

RATE_TITLE = re.compile(r"fps|fs|hz|(frame|sampl(e|ing))_?(rate|freq\w*)|freq\w*", re.IGNORECASE)
"""What a setting or a variable that holds the frames per second is called."""

JointName = str | int
"""A joint as a file knows it: by a name in its standard spelling, or by a number."""


class ColumnLabel(NamedTuple):
    """The meaning of a column's title. Whatever the title does not say is None."""

    field: Field | None = None
    joint: JointName | None = None
    body: str | None = None


@lru_cache(maxsize=4096)
def parse_label(title: str) -> ColumnLabel:
    """Understand ``Head_X``, ``Left Shoulder``, ``Position.Y``, ``x12``, ``Timestamp`` and such."""
    letters = _letters(title)
    if len(letters) > 60:
        return ColumnLabel()
    if match := re.fullmatch(_JOINT_COLUMN, letters):
        name = next(name for name in (*_MIDLINE, *_PAIRED) if match[name])
        if side := match["before"] or match["after"]:
            name += f"_{Side.LEFT if side.startswith('l') else Side.RIGHT}"
        field = _field(match["first"] or match["field"])
        return ColumnLabel(field, name, match["body"] or match["repeat"])
    for field, pattern in _OTHER_COLUMNS.items():
        if re.fullmatch(pattern, letters):
            return ColumnLabel(field)
    if match := re.fullmatch(_BARE_COLUMN, letters):
        number = match["before"] or match["after"]
        return ColumnLabel(_field(match["field"]), int(number) if number else None)
    return ColumnLabel()


def joint_name(text: str) -> str | None:
    """The standard spelling of `text`, if it names a joint and nothing more."""
    if not text.strip("-.,0123456789"):
        return None  # or a table's numbers would crowd its titles out of the cache
    field, joint, _ = parse_label(text)
    return joint if field is None and isinstance(joint, str) else None


@lru_cache(maxsize=4096)
def point_name(text: str) -> JointName:
    """A joint's standard spelling, or its number as in ``Joint 7``, or else the text itself."""
    numbered = re.fullmatch(r"(?:joint|j|kp|keypoint|landmark|point)?(\d{1,3})", _letters(text))
    return int(numbered[1]) if numbered else joint_name(text) or text.strip()


def hinted_side(title: str) -> Side | None:
    hinted = (side for side, words in _HINTED_SIDES.items() if re.search(words, title.casefold()))
    return next(hinted, None)


def hinted_part(title: str) -> str | None:
    hinted = (part for part, words in _HINTED_PARTS.items() if re.search(words, title.casefold()))
    part = next(hinted, None)
    return f"{part}_center" if part in ("hip", "shoulder") and not hinted_side(title) else part


def marker_names(labels: Sequence[str]) -> tuple[str, ...]:
    """The markers' names, with those that best stand for a joint renamed after it."""
    names = [joint_name(label) or label for label in labels]
    for (part, spellings), side in product(_MARKERS.items(), Side):
        mark = f"(?:{side}|{side[0]})"
        found = (
            at
            for spelling, (at, label) in product(spellings, enumerate(labels))
            if re.fullmatch(f"{mark}(?:{spelling})|(?:{spelling}){mark}", _letters(label))
        )
        if f"{part}_{side}" not in names and (at := next(found, None)) is not None:
            names[at] = f"{part}_{side}"
    return tuple(names)


@lru_cache(maxsize=256)
def tracking_state(text: str) -> Tracking | None:
    letters = _letters(text)
    pattern = "(k4abtjointconfidence|trackingstate)?({})"
    states = (state for state in _STATES if re.fullmatch(pattern.format(_STATES[state]), letters))
    return next(states, None)


def ticks_per_second(title: str) -> float | None:
    """The unit that the title of a time column states, if it states one."""
    letters = _letters(title)
    stated = (ticks for unit, ticks in _TICKS_PER_SECOND.items() if re.fullmatch(unit, letters))
    return next(stated, None)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _field(spelling: str | None) -> Field | None:
    return dict(zip("xyz", AXES, strict=True)).get(spelling, Field.STATE) if spelling else None
