"""Which enrolled recordings can be compared with which, given the joints that each one has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from stature.gallery.records.names import short_source
from stature.gallery.storage.recordings import Member, list_recordings, skeletons_of
from stature.gallery.storage.store import GalleryStore
from stature.skeleton import Joint, Skeleton
from stature.words import list_some

_MOST_NAMED = 4


@dataclass(frozen=True)
class Cohort:
    """The recordings of one layout that have all of some joints. One model is fitted on them.

    A recording with few joints starts a cohort of its own, in which everyone else is narrowed to
    match. So it never costs the others their joints.

    Attributes:
        own: Those of the members that are in no cohort with more joints.
        left_out: The layout's recordings that lack some of these joints.
    """

    skeleton: Skeleton
    members: Sequence[Member]
    own: Sequence[Member]
    left_out: Sequence[Member]

    @property
    def people(self) -> int:
        return len({member.person_id for member in self.members})


def members_with(members: Sequence[Member], skeleton: Skeleton) -> list[Member]:
    """Those that have all of the skeleton's joints."""
    skeletons = skeletons_of(members)
    wide_enough = {id(each) for each in skeletons if each.covers(skeleton)}
    if len(wide_enough) == len(skeletons):
        return list(members)
    return [member for member in members if id(member.skeleton) in wide_enough]


def form_cohorts(
    members: Sequence[Member], probe: Skeleton | None = None, fewest_people: int = 1
) -> list[Cohort]:
    """The commonest layout's first, and within a layout those with the most joints first.

    Args:
        probe: Only its layout, and only its joints.
        fewest_people: A smaller cohort passes its recordings on to the next, if there is one.
    """
    by_layout = defaultdict(list)
    for member in members:
        by_layout[member.skeleton.layout.name].append(member)
    wanted = [own for name, own in by_layout.items() if probe is None or name == probe.layout.name]
    layouts = sorted(wanted, key=len, reverse=True)
    return [cohort for each in layouts for cohort in _of_layout(each, probe, fewest_people)]


def describe_left_out(gallery: GalleryStore, left_out: Sequence[Member]) -> str:
    """Which recordings lack the joints to join a cohort, for the user; empty if none do."""
    if not left_out:
        return ""
    ids = [member.recording_id for member in left_out]
    names = [
        short_source(each.source, 2) for each in list_recordings(gallery, ids=ids[:_MOST_NAMED])
    ]
    more = [f"{len(ids) - len(names):,} more"] if len(ids) > len(names) else []
    return f"left out for lack of joints: {list_some([*names, *more], _MOST_NAMED + 1)}"


def _of_layout(members: list[Member], probe: Skeleton | None, fewest_people: int) -> list[Cohort]:
    skeletons = {each & (probe or each) for each in skeletons_of(members)}
    if len(skeletons) == 1:
        return [Cohort(skeletons.pop(), members, members, [])]
    if fewest_people > 1:  # Two people with different joints can still meet on those they share.
        skeletons.add(members[0].skeleton.layout.skeleton(_shared_joints(skeletons)))
    ordered = sorted(skeletons, key=lambda each: (-len(each.joints), each.joints))
    cohorts, placed = [], set[int]()
    for skeleton in ordered:
        within = members_with(members, skeleton)
        ids = {member.recording_id for member in within}
        own = [member for member in within if member.recording_id not in placed]
        outside = [member for member in members if member.recording_id not in ids]
        cohort = Cohort(skeleton, within, own, outside)
        if own and (cohort.people >= fewest_people or skeleton is ordered[-1]):
            cohorts.append(cohort)
            placed |= ids
    return cohorts


def _shared_joints(skeletons: set[Skeleton]) -> set[Joint]:
    return set.intersection(*(set(each.joints) for each in skeletons))
