"""Finding people's names in file paths."""

import re
import unicodedata
from collections.abc import Collection

_GAP = r"[\s_.-]*"
_SEPARATORS = r"/\\"


class Mentions:
    """Matches `names` however a file's name spells them, but not within the names of `others`."""

    def __init__(self, names: Collection[str], others: Collection[str]) -> None:
        ours = re.compile(
            "|".join(map(_spelling, sorted(names, key=len, reverse=True))), re.IGNORECASE
        )
        spared = [_spelling(other) for other in others if ours.search(other)]
        # The first alternative that matches wins, so "Ann Lee" is taken before "Ann" can be.
        self._pattern = re.compile("|".join([*spared, f"(?P<ours>{ours.pattern})"]), re.IGNORECASE)

    def occur_in(self, path: str) -> bool:
        return any(match["ours"] for match in self._pattern.finditer(_composed(path)))

    def removed_from(self, path: str) -> str:
        return self._pattern.sub(
            lambda match: "[erased]" if match["ours"] else match[0], _composed(path)
        )


def _spelling(name: str) -> str:
    words = _GAP.join(map(re.escape, re.findall(r"[^\s_.-]+", name) or [name]))
    if name.isdecimal() or len(name) == 1:
        # Such a name is in most paths by chance, so only a whole folder counts.
        return f"(?<![^{_SEPARATORS}]){words}(?=[{_SEPARATORS}])"
    return f"(?<!{_continuation(name[0])}){words}(?!{_continuation(name[-1])})"


def _continuation(edge: str) -> str:
    """What would make a name's first or last character part of a longer word or number."""
    if edge.isdecimal():
        return r"\d"
    # Scripts without letter case mostly write no spaces either.
    return r"[^\W\d_]" if edge.lower() != edge.upper() else "(?!)"


def _composed(path: str) -> str:
    return unicodedata.normalize("NFC", path)
