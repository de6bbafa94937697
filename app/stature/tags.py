"""Tags on recordings, such as ``view=front``. The tag ``captured`` holds the capture time."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from stature.errors import StatureError

Tags = Mapping[str, str]
TagFilter = Mapping[str, Sequence[str]]
"""For each key, the values of which a recording must have one."""

CAPTURED = "captured"
_YEAR_FIRST = re.compile(r"^(\d{4})[/._](\d\d)[/._](\d\d)")
_LONGEST_KEY, _LONGEST_VALUE = 40, 120


def tidy_key(key: str) -> str:
    """Letter case and spacing do not tell keys apart."""
    tidy = "_".join(unicodedata.normalize("NFC", key).casefold().split())
    if not re.fullmatch(r"[\w-]+", tidy) or len(tidy) > _LONGEST_KEY or tidy in ("person", "file"):
        raise StatureError(
            f"'{key}' cannot be a tag: use up to {_LONGEST_KEY} letters, digits, - and _, "
            "other than person and file"
        )
    return tidy


def tidy_tags(tags: Mapping[str, object]) -> dict[str, str]:
    """In one spelling. An empty value is kept: it stands for taking that tag away."""
    tidy = {tidy_key(key): _tidy_value(value) for key, value in tags.items()}
    if tidy.get(CAPTURED):
        tidy[CAPTURED] = _iso_time(tidy[CAPTURED])
    return tidy


def tidy_filter(wanted: Mapping[str, Iterable[object]]) -> TagFilter:
    return {tidy_key(key): [_tidy_value(each) for each in values] for key, values in wanted.items()}


def merged(tags: Tags, changes: Tags) -> dict[str, str]:
    return {key: value for key, value in {**tags, **changes}.items() if value}


def value_of(tags: Tags, key: str) -> str:
    """The value by which recordings are grouped: in lower case, and of a capture time, its day."""
    value = tags.get(key, "").casefold()
    return value[:10] if key == CAPTURED else value


def matches(tags: Tags, wanted: TagFilter) -> bool:
    """A capture time matches its year, its month and its day."""

    def has(key: str, value: str) -> bool:
        if key == CAPTURED:
            return tags.get(key, "").startswith(value)
        return value_of(tags, key) == value.casefold()

    return all(any(has(key, value) for value in values) for key, values in wanted.items())


def values_by_key(tagged: Iterable[Tags]) -> dict[str, list[str]]:
    """Every key in use with its values, both sorted."""
    found: dict[str, set[str]] = {}
    for tags in tagged:
        for key in tags:
            found.setdefault(key, set()).add(value_of(tags, key))
    return {key: sorted(found[key]) for key in sorted(found)}


def parse_tags(text: str) -> dict[str, str]:
    """From ``view=front; day=2``, with semicolons or line ends between the tags."""
    pairs = [each.partition("=") for each in re.split(r"[;\n]", text) if each.strip()]
    for key, equals, _ in pairs:
        if not equals:
            raise StatureError(f"a tag is written KEY=VALUE, not '{key.strip()}'")
    return tidy_tags({key: value for key, _, value in pairs})


def show_tags(tags: Tags, separator: str = "; ") -> str:
    return separator.join(f"{key}={value}" for key, value in tags.items())


def show_filter(wanted: TagFilter) -> str:
    return show_tags({key: ",".join(values) for key, values in wanted.items()})


def _tidy_value(value: object) -> str:
    storable = str(value).encode(errors="replace").decode()
    text = " ".join(unicodedata.normalize("NFC", storable).replace(";", ",").split())
    if len(text) > _LONGEST_VALUE:
        raise StatureError(f"a tag's value can have at most {_LONGEST_VALUE} characters")
    return text


def _iso_time(text: str) -> str:
    try:
        moment = datetime.fromisoformat(_YEAR_FIRST.sub(r"\1-\2-\3", text))
    except ValueError:
        raise StatureError(
            f"'{text}' is no capture time; write it year first, as in 2027-01-31 14:05"
        ) from None
    return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")
