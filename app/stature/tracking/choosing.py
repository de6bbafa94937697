"""Which of a file's bodies are people, and which one is meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from stature.errors import StatureError
from stature.features.gait_cycles import GaitCycles
from stature.skeleton import Recording
from stature.skeleton.quality import (
    bone_wobble,
    enrolment_obstacle,
    is_identifiable,
    is_motionless,
)
from stature.tracking.following import FollowedBody, join_recordings
from stature.tracking.resemblance import POSSIBLE, resemblance
from stature.words import list_some

_PASSER_BY_SHARE = 0.5
"""The longest that a passer-by is seen, as a share of the walker's frames."""
_FRAGMENT_SECONDS, _FRAGMENT_SHARE = 2.5, 0.3
_WOBBLIER = 1.4
_EDGE_SECONDS = 1.0


class SeveralBodiesError(StatureError):
    """A file in which the user has to say which body is meant."""


@dataclass(frozen=True)
class Choice:
    """The recording chosen from a file, and a note for the user on how it was chosen."""

    recording: Recording
    note: str = ""


def choose_walker(bodies: Sequence[FollowedBody], wanted: Sequence[str] = ()) -> Choice:
    """The bodies with these ids, joined; without ids, the file's main person.

    Raises:
        SeveralBodiesError: If more than one body could be that person.
        StatureError: If an id is not there, or two of those wanted are seen at once.
    """
    if wanted:
        return Choice(_joined(bodies_with_ids(bodies, wanted)))
    by_length = sorted(bodies, key=lambda body: -len(body.recording))
    if len(bodies) == 1:
        return Choice(bodies[0].recording, _ids_joined(bodies[0]))
    fit = [body for body in by_length if not enrolment_obstacle(body.recording)]
    walker = (fit or by_length)[0]
    # If an id passed from one body to another, prefer the first, however long the second is seen.
    walker = next(
        (body for body in bodies if body in fit and _precedes(body, walker)),
        walker,
    )
    rivals = [body for body in fit if body is not walker]
    if not all(_is_incidental(rival, walker) for rival in rivals):
        raise SeveralBodiesError(
            f"it holds {len(fit)} bodies; pick one with `body`, or give it all the ids of "
            f"one person: {_listed([body for body in bodies if body in fit])}"
        )
    others = _listed([body for body in bodies if body is not walker])
    notes = [f"took body {walker.id}, and left out {others}", _ids_joined(walker)]
    return Choice(walker.recording, "; ".join(filter(None, notes)))


def bodies_with_ids(bodies: Sequence[FollowedBody], wanted: Sequence[str]) -> list[FollowedBody]:
    """The wanted bodies, in order of appearance. Any of a body's tracker ids selects it."""
    found = set()
    for body_id in wanted:
        matches = [body for body in bodies if body.id == body_id] or [
            body for body in bodies if body_id in body.track_ids
        ]
        if not matches:
            raise StatureError(f"it has no body {body_id}, only {_listed(bodies)}")
        found.add(matches[0])
    return [body for body in bodies if body in found]


def people_among(bodies: Sequence[FollowedBody]) -> list[FollowedBody]:
    """The bodies that are neither furniture nor track fragments; all of them if none is left."""
    if len(bodies) == 1:
        return list(bodies)
    alive = [body for body in bodies if is_identifiable(body.recording)]
    return [body for body in alive if not any(_is_fragment(body, of) for of in alive)] or list(
        bodies
    )


def _is_fragment(body: FollowedBody, of: FollowedBody) -> bool:
    """Whether the other's id strayed to this body only briefly, or before the tracker locked on."""
    own, theirs = body.recording, of.recording
    share = len(own) / len(theirs)
    if share >= 1 or len(own) >= _FRAGMENT_SECONDS * theirs.frame_rate:
        return False
    return bool(body.track_ids & of.track_ids) and (
        own.start > theirs.start
        or share < _FRAGMENT_SHARE
        or bone_wobble(own) > _WOBBLIER * bone_wobble(theirs)
    )


def _precedes(body: FollowedBody, other: FollowedBody) -> bool:
    """Whether it had one of the other's ids first, and is more than a fragment."""
    came_first = body.recording.end < other.recording.start
    return came_first and bool(body.track_ids & other.track_ids) and not _is_fragment(body, other)


def _is_incidental(other: FollowedBody, walker: FollowedBody) -> bool:
    """Whether this body can be ignored: a passer-by, a fragment, or probably the walker again."""
    theirs, own = other.recording, walker.recording
    share = len(theirs) / len(own)
    if own.start - _EDGE_SECONDS <= theirs.start and theirs.end <= own.end + _EDGE_SECONDS:
        return share <= _PASSER_BY_SHARE and len(GaitCycles.of(own)) > 0
    # After a leap a tracker mostly finds the same person again. Their frames are still not joined,
    # since nothing shows that it did.
    shares_an_id = bool(other.track_ids & walker.track_ids)
    return _is_fragment(other, walker) or (shares_an_id and resemblance(theirs, own) >= POSSIBLE)


def _joined(bodies: Sequence[FollowedBody]) -> Recording:
    parts = sorted((body.recording for body in bodies), key=lambda each: each.start)
    for earlier, later in pairwise(parts):
        if later.start <= earlier.end:
            raise StatureError(
                f"bodies {earlier.body_id} and {later.body_id} are in view at the same time, "
                "so they are not one person"
            )
    later_parts = [replace(part, cuts=(0.0, *part.cuts)) for part in parts[1:]]
    return join_recordings([parts[0], *later_parts]) if later_parts else parts[0]


def _ids_joined(body: FollowedBody) -> str:
    ids = sorted(body.track_ids)
    return f"followed one body through the ids {list_some(ids)}" if len(ids) > 1 else ""


def _listed(bodies: Sequence[FollowedBody]) -> str:
    def described(recording: Recording) -> str:
        stillness = ", never moves" if is_motionless(recording) else ""
        return f"{recording.body_id} ({recording.seconds_seen:.1f} s{stillness})"

    return list_some([described(body.recording) for body in bodies], most=12)
