"""What the gallery's own recordings say may be wrong with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from stature.features import Sample
from stature.gallery.enrolling.advice import advice
from stature.gallery.enrolling.enroller import Enroller, Submission
from stature.gallery.records.enrolment import EnrolmentOutcome, EnrolmentStatus
from stature.gallery.records.person import Person
from stature.gallery.storage.diagnoses import read_diagnoses, replace_diagnoses
from stature.gallery.storage.features import load_samples, training_set
from stature.gallery.storage.people import people_by_id
from stature.gallery.storage.preferences import load_verifier
from stature.gallery.storage.recordings import (
    Member,
    StoredRecording,
    enrolled_ids,
    list_members,
    list_recordings,
    read_recording,
)
from stature.gallery.storage.store import GalleryStore
from stature.gallery.training.cohorts import Cohort, form_cohorts
from stature.gallery.training.fitting import current_verifier
from stature.identifiers import VerifierModel
from stature.identifiers.audit import Doubt, doubt_about, find_look_alikes, find_misfits
from stature.progress import Progress, counted, silent
from stature.skeleton import Recording, Skeleton
from stature.skeleton.guesses import seen_skeleton
from stature.tracking.diagnosis import describe_faults

_NOBODY = 0
"""An id that no person has."""


class Concern(StrEnum):
    MISFILED = auto()
    ALIKE = auto()
    TRACKING = auto()
    JOINTS = auto()


@dataclass(frozen=True)
class Finding:
    """Something to look at. Two people who look like one have no `recording`."""

    concern: Concern
    person: Person
    other: Person | None
    recording: StoredRecording | None
    reason: str


def check_gallery(gallery: GalleryStore, progress: Progress = silent) -> list[Finding]:
    """Misfiled recordings, the most suspect first; look-alikes; then faults of the tracker."""
    doubts, pairs, narrow = [], [], []
    cohorts = _cohorts(gallery)
    for cohort in cohorts:
        own_people = {member.person_id for member in cohort.own}
        doubts += _misfits(gallery, cohort.skeleton, cohort.members, cohort.own, progress)
        verifier = current_verifier(gallery, cohort.skeleton, progress)
        pairs += [p for p in find_look_alikes(verifier) if own_people & {p.first, p.second}]
        if len(cohort.own) < len(cohort.members) / 2:
            reason = f"it has fewer joints than the others: {cohort.skeleton.title}"
            narrow += [(member, reason) for member in cohort.own]
    faults = _tracking_faults(gallery, [m for each in cohorts for m in each.own], progress)

    # Anyone may have been erased meanwhile.
    ids = {member.recording_id for member, _ in (*doubts, *faults, *narrow)}
    people = _people(gallery)
    recordings = {each.id: each for each in list_recordings(gallery, ids=ids)}

    def about(
        member: Member, concern: Concern, reason: str, other: int | None = None
    ) -> list[Finding]:
        if member.recording_id not in recordings or member.person_id not in people:
            return []
        person, recording = people[member.person_id], recordings[member.recording_id]
        return [Finding(concern, person, people.get(other or _NOBODY), recording, reason)]

    findings = []
    for member, doubt in doubts:
        findings += about(member, Concern.MISFILED, _explain(doubt, people), doubt.other)
    for first, second in dict.fromkeys((people.get(p.first), people.get(p.second)) for p in pairs):
        if first and second:
            reason = f"may be the same person as {second.label}"
            findings.append(Finding(Concern.ALIKE, first, second, None, reason))
    for concern, listed in ((Concern.TRACKING, faults), (Concern.JOINTS, narrow)):
        for member, reason in listed:
            findings += about(member, concern, reason)
    return findings


def enrol_and_check(
    enroller: Enroller,
    submissions: Sequence[Submission],
    report: Callable[[int, EnrolmentOutcome], object],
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
    new: dict[int | None, tuple[int, EnrolmentOutcome]] = {}
    for position, outcome in enumerate(enroller.enrol_files(submissions, progress)):
        report(position, outcome)
        if outcome.status is EnrolmentStatus.ENROLLED:
            new[outcome.recording_id] = position, outcome
    for cohort in _cohorts(gallery):
        skeleton = cohort.skeleton
        batch = [member for member in cohort.own if member.recording_id in new]
        doubts = dict(_misfits(gallery, skeleton, batch, batch, progress))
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
    gallery: GalleryStore, recording: Recording, person_id: int | None, progress: Progress = silent
) -> str | None:
    """What speaks against enrolling a recording under this person, or under someone new."""
    with gallery.reading() as session:
        cohorts = form_cohorts(list_members(session, recording.layout), seen_skeleton(recording))
    if not cohorts:
        return None
    shared = max(cohorts, key=lambda cohort: len(cohort.own)).skeleton
    verifier = current_verifier(gallery, shared, progress)
    doubt = doubt_about(Sample.of(recording, shared), person_id or _NOBODY, verifier)
    return _explain(doubt, _people(gallery)) if doubt else None


def _cohorts(gallery: GalleryStore) -> list[Cohort]:
    with gallery.reading() as session:
        return form_cohorts(list_members(session))


def _tracking_faults(
    gallery: GalleryStore, members: Sequence[Member], progress: Progress
) -> list[tuple[Member, str]]:
    with gallery.reading() as session:
        stored = read_diagnoses(session)
        fresh = {
            key: describe_faults(read_recording(session, key))
            for key in counted(
                enrolled_ids(session) - stored.keys(), "Checking the tracking", progress
            )
        }
    diagnoses = stored | fresh
    if fresh and gallery.database.may_change:
        with gallery.writing(None) as session:
            present = enrolled_ids(session) & diagnoses.keys()
            replace_diagnoses(session, {key: diagnoses[key] for key in present})
    return [(each, faults) for each in members if (faults := diagnoses.get(each.recording_id))]


def _people(gallery: GalleryStore) -> dict[int, Person]:
    with gallery.reading() as session:
        return people_by_id(session)


def _verifiers(gallery: GalleryStore, progress: Progress) -> dict[Skeleton, VerifierModel]:
    skeletons = [cohort.skeleton for cohort in _cohorts(gallery)]
    return {skeleton: current_verifier(gallery, skeleton, progress) for skeleton in skeletons}


def _misfits(
    gallery: GalleryStore,
    skeleton: Skeleton,
    members: Sequence[Member],
    suspects: Sequence[Member],
    progress: Progress,
) -> list[tuple[Member, Doubt]]:
    """Those of the suspects that do not fit with the other members."""
    if not members:
        return []
    verifier, wanted = load_verifier(gallery), set(suspects)
    data = training_set(gallery, members, skeleton, verifier.extractors, progress)
    misfits = find_misfits(data, verifier, current_verifier(gallery, skeleton, progress), progress)
    found = ((members[each.sample], each.doubt) for each in misfits)
    return [(member, doubt) for member, doubt in found if member in wanted]


def _explain(doubt: Doubt, people: Mapping[int, Person]) -> str:
    other = people.get(doubt.other or _NOBODY)
    return f"it fits {other.label} better" if other else doubt.reason
