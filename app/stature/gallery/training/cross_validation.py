"""Comparing methods on the gallery's own recordings."""

from collections.abc import Sequence
from dataclasses import replace

from stature.errors import StatureError
from stature.evaluation import Dataset, Key, Walk, split_by_recording
from stature.evaluation.study import Study, run_study
from stature.gallery.storage.features import load_samples
from stature.gallery.storage.people import people_by_id
from stature.gallery.storage.preferences import load_preferences, load_verifier
from stature.gallery.storage.recordings import list_members, load_recording
from stature.gallery.storage.store import GalleryStore
from stature.gallery.training.cohorts import Cohort, describe_left_out, form_cohorts
from stature.gallery.training.fitting import NOBODY_ENROLLED
from stature.identifiers import Identifier
from stature.progress import Progress, silent
from stature.skeleton import Layout, Recording


def compare_on_gallery(
    gallery: GalleryStore,
    layout: Layout,
    identifiers: Sequence[Identifier],
    progress: Progress = silent,
) -> Study:
    """Cross-validate methods on one layout's recordings. Stored models are not touched."""
    verifier = load_verifier(gallery)
    with gallery.reading() as session:
        cohorts = form_cohorts(list_members(session, layout))
    if not cohorts:
        raise StatureError(NOBODY_ENROLLED)
    cohort = max(cohorts, key=lambda each: len(each.own))
    split = split_by_recording(_dataset(gallery, cohort, [*identifiers, verifier], progress))
    if left_out := describe_left_out(gallery, cohort.left_out):
        split = replace(split, notes=[*split.notes, left_out])
    strictness = load_preferences(gallery).strictness
    return run_study(
        f"the gallery {gallery.path.stem}",
        split,
        identifiers,
        strictness,
        verifier=verifier,
        progress=progress,
    )


def _dataset(
    gallery: GalleryStore, cohort: Cohort, identifiers: Sequence[Identifier], progress: Progress
) -> Dataset:
    """One cohort's recordings by id, with the features that these methods need."""
    skeleton, members = cohort.skeleton, cohort.members
    with gallery.reading() as session:
        people = people_by_id(session)
    extractors = {
        extractor.name: extractor
        for identifier in identifiers
        for extractor in identifier.extractors
        if not skeleton.missing(extractor.joints)
    }
    samples = load_samples(gallery, members, skeleton, list(extractors.values()), progress)
    walks = [
        Walk(member.recording_id, member.person_id, sample)
        for member, sample in zip(members, samples, strict=True)
    ]

    def read(key: Key) -> Recording:
        assert isinstance(key, int)
        return load_recording(gallery, key)

    return Dataset(walks, {key: person.label for key, person in people.items()}, read)
