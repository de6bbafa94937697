"""From a tracker's ids, which come and go, to bodies: one recording for each person in a file."""

from stature.tracking.choosing import (
    Choice,
    SeveralBodiesError,
    bodies_with_ids,
    choose_walker,
    people_among,
)
from stature.tracking.following import FollowedBody, follow_bodies

__all__ = [
    "Choice",
    "FollowedBody",
    "SeveralBodiesError",
    "bodies_with_ids",
    "choose_walker",
    "follow_bodies",
    "people_among",
]
