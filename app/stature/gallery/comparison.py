"""Comparing methods on the gallery's own recordings."""

from collections.abc import Sequence

from stature.errors import StatureError
from stature.evaluation import Dataset, Key, Walk, split_by_recording
from stature.evaluation.study import Study, run_study
from stature.gallery.models import NOBODY_ENROLLED
from stature.gallery.people import people_by_id
from stature.gallery.preferences import load_preferences, load_verifier
from stature.gallery.recordings import enrolled_skeletons, load_recording
from stature.gallery.samples import list_members, load_samples
from stature.gallery.store import Gallery
from stature.identifiers import Identifier
from stature.progress import Progress, silent
from stature.skeleton import Layout, Recording


def compare_on_gallery(
    gallery: Gallery, layout: Layout, identifiers: Sequence[Identifier], progress: Progress = silent
) -> Study:
    """Cross-validate methods on one layout's recordings. Stored models are not touched."""
    verifier = load_verifier(gallery)
    split = split_by_recording(_dataset(gallery, layout, [*identifiers, verifier], progress))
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
    gallery: Gallery, layout: Layout, identifiers: Sequence[Identifier], progress: Progress
) -> Dataset:
    """One layout's recordings by id, with the features that these methods need."""
    with gallery.reading() as session:
        skeleton = enrolled_skeletons(session).get(layout.name)
        members, people = list_members(session, layout), people_by_id(session)
    if skeleton is None:
        raise StatureError(NOBODY_ENROLLED)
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
