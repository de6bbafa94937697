"""What the gallery's own recordings say may be wrong with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from stature.features import Sample
from stature.gallery.advice import advice
from stature.gallery.enrolment import Enroller, Outcome, Status, Submission
from stature.gallery.models import current_verifier
from stature.gallery.people import Person, people_by_id
from stature.gallery.preferences import load_verifier
from stature.gallery.recordings import Member, StoredRecording, enrolled_skeletons, list_recordings
from stature.gallery.samples import load_samples, members_by_skeleton, training_set
from stature.gallery.store import Gallery
from stature.identifiers import VerifierModel
from stature.identifiers.audit import Doubt, doubt_about, find_look_alikes, find_misfits
from stature.progress import Progress, silent
from stature.skeleton import Recording, Skeleton

_NOBODY = 0
"""An id that no person has."""


@dataclass(frozen=True)
class Finding:
    """A recording that looks misfiled, or without one, two people who look like one."""

    person: Person
    other: Person | None
    recording: StoredRecording | None
    reason: str


def check_gallery(gallery: Gallery, progress: Progress = silent) -> list[Finding]:
    """Recordings that look misfiled, the most suspect first; then people who look alike."""
    misfiled, alike = [], []
    recordings = {each.id: each for each in list_recordings(gallery)}
    for skeleton, members in _enrolled(gallery).items():
        doubts = _misfits(gallery, skeleton, members, progress)
        pairs = find_look_alikes(current_verifier(gallery, skeleton, progress))
        people = _people(gallery)
        misfiled += [
            Finding(
                people[member.person_id],
                people.get(doubt.other or _NOBODY),
                recordings[member.recording_id],
                _explain(doubt, people),
            )
            for member, doubt in doubts
            if member.recording_id in recordings and member.person_id in people
        ]
        alike += [
            Finding(
                people[pair.first],
                people[pair.second],
                None,
                f"may be the same person as {people[pair.second].label}",
            )
            for pair in pairs
            if people.keys() >= {pair.first, pair.second}
        ]
    return misfiled + alike


def enrol_and_check(
    enroller: Enroller,
    submissions: Sequence[Submission],
    report: Callable[[int, Outcome], object],
    progress: Progress = silent,
) -> str | None:
    """Enrol files, look for misfiled ones, and refit the verifier. Returns `advice`.

    Args:
        report: Takes a submission's position and outcome as soon as it is stored, and again if the
            check then adds a warning.
    """
    gallery = enroller.gallery
    before = _verifiers(gallery, progress)  # a model excuses whatever it has seen
    extractors = load_verifier(gallery).extractors
    new: dict[int | None, tuple[int, Outcome]] = {}
    for position, outcome in enumerate(enroller.enrol_files(submissions, progress)):
        report(position, outcome)
        if outcome.status is Status.ENROLLED:
            new[outcome.recording_id] = position, outcome
    for skeleton, members in _enrolled(gallery).items():
        batch = [member for member in members if member.recording_id in new]
        doubts = dict(_misfits(gallery, skeleton, batch, progress))
        if verifier := before.get(skeleton):
            samples = load_samples(gallery, batch, skeleton, extractors, progress)
            for member, sample in zip(batch, samples, strict=True):
                if doubt := doubt_about(sample, member.person_id, verifier):
                    doubts[member] = doubt
        people = _people(gallery)
        for member, doubt in doubts.items():
            position, outcome = new[member.recording_id]
            report(position, replace(outcome, warning=_explain(doubt, people)))
    if not new:
        return None
    _verifiers(gallery, progress)  # so that the first identification need not wait for the fit
    return advice(gallery)


def warning_for(
    gallery: Gallery, recording: Recording, person_id: int | None, progress: Progress = silent
) -> str | None:
    """What speaks against enrolling a recording under this person, or under someone new."""
    with gallery.reading() as session:
        enrolled = enrolled_skeletons(session).get(recording.layout.name)
    if enrolled is None:
        return None
    shared = recording.skeleton & enrolled
    verifier = current_verifier(gallery, shared, progress)
    doubt = doubt_about(Sample.of(recording, shared), person_id or _NOBODY, verifier)
    return _explain(doubt, _people(gallery)) if doubt else None


def _enrolled(gallery: Gallery) -> dict[Skeleton, list[Member]]:
    with gallery.reading() as session:
        return members_by_skeleton(session)


def _people(gallery: Gallery) -> dict[int, Person]:
    with gallery.reading() as session:
        return people_by_id(session)


def _verifiers(gallery: Gallery, progress: Progress) -> dict[Skeleton, VerifierModel]:
    with gallery.reading() as session:
        skeletons = enrolled_skeletons(session).values()
    return {skeleton: current_verifier(gallery, skeleton, progress) for skeleton in skeletons}


def _misfits(
    gallery: Gallery, skeleton: Skeleton, members: Sequence[Member], progress: Progress
) -> list[tuple[Member, Doubt]]:
    """Those of the recordings that do not fit with the others among them."""
    if not members:
        return []
    verifier = load_verifier(gallery)
    data = training_set(gallery, members, skeleton, verifier.extractors, progress)
    return [(members[each.sample], each.doubt) for each in find_misfits(data, verifier, progress)]


def _explain(doubt: Doubt, people: Mapping[int, Person]) -> str:
    other = people.get(doubt.other or _NOBODY)
    return f"it fits {other.label} better" if other else doubt.reason
