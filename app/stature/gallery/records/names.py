"""Names as people type them, in any script."""

import re
import unicodedata

from stature.errors import StatureError

LONGEST_NAME = 120

_CONTROL_CODE = re.compile(r"[\0-\x1f\x7f-\x9f]")
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"
"""Hangul's fillers and the blank Braille pattern, which Unicode counts as letters and a symbol."""


def storable(text: str) -> str:
    """Text that is valid Unicode, which a file's name need not be, and has no NUL."""
    return text.replace("\0", " ").encode(errors="replace").decode()


def tidy_name(name: str) -> str:
    """One spelling for what looks the same: composed accents, single spaces, no control codes."""
    composed = unicodedata.normalize("NFC", storable(name))
    return " ".join(_CONTROL_CODE.sub(" ", composed).split())


def fold_name(name: str) -> str:
    """The form in which names are compared."""
    return tidy_name(name).casefold()


def checked_name(name: str) -> str:
    name = tidy_name(name)
    if not any(map(_leaves_a_mark, name)):
        raise StatureError("a name cannot be empty, or hold only invisible characters")
    if len(name) > LONGEST_NAME:
        raise StatureError(f"a name can have at most {LONGEST_NAME} characters")
    return name


def _leaves_a_mark(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNPS" and character not in _BLANK_LETTERS


def short_source(source: str, parts: int = 1) -> str:
    """The last parts of a source, which may be a path from any system."""
    return "/".join(source.replace("\\", "/").split("/")[-parts:])
