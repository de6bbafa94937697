"""Picking one of the bodies in a file."""

from collections.abc import Sequence

from stature.errors import StatureError
from stature.skeleton import Recording


class SeveralBodiesError(StatureError):
    """A file in which the user has to say which body is meant."""


def choose_body(recordings: Sequence[Recording], body: str | None) -> Recording:
    """The recording with this body id; without an id, the only one there is."""
    chosen = [each for each in recordings if body in (None, each.body_id)]
    if len(chosen) == 1:
        return chosen[0]
    bodies = ", ".join(f"{each.body_id} ({each.seconds:.1f} s)" for each in recordings)
    if body is None:
        raise SeveralBodiesError(
            f"it holds {len(recordings)} bodies; pick one with --body: {bodies}"
        )
    raise StatureError(f"it has no body {body}, only {bodies}")
