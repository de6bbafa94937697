"""Enrolled recordings as samples, with their features kept in the gallery."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.orm import Session

from stature.features import Extractor, Sample
from stature.gallery.storage.recordings import Member, encode_joints, enrolled_ids, read_recording
from stature.gallery.storage.store import GalleryStore
from stature.identifiers import TrainingSet
from stature.progress import Progress, counted, silent
from stature.skeleton import Skeleton
from stature_db.tables import FeatureRow

_FEW_RECORDINGS = 2000
"""Up to this many are looked up by id; for more, reading the whole table is quicker."""
_UPSERT_FEATURES = insert(FeatureRow).prefix_with("OR REPLACE")


def store_features(
    session: Session, recording_id: int, sample: Sample, extractors: Iterable[Extractor]
) -> None:
    key = {"recording_id": recording_id, "joints": encode_joints(sample.skeleton)}
    rows = [
        key | {"name": each.name, "version": each.version, "arrays": sample[each]}
        for each in extractors
    ]
    session.connection().execute(_UPSERT_FEATURES, rows)


def load_samples(
    gallery: GalleryStore,
    members: Sequence[Member],
    skeleton: Skeleton,
    extractors: Sequence[Extractor],
    progress: Progress = silent,
) -> list[Sample]:
    """One sample per member. Features that are missing or old are computed and stored."""
    samples = {member.recording_id: Sample(skeleton, member.content_hash) for member in members}
    with gallery.reading() as session:
        for extractor in extractors:
            query = select(FeatureRow.recording_id, FeatureRow.arrays).where(
                FeatureRow.name == extractor.name,
                FeatureRow.version == extractor.version,
                FeatureRow.joints == encode_joints(skeleton),
            )
            if len(samples) <= _FEW_RECORDINGS:
                query = query.where(FeatureRow.recording_id.in_(samples))
            for recording_id, arrays in session.connection().execute(query):
                if recording_id in samples:
                    samples[recording_id].features[extractor.name] = arrays

        lacking = [key for key, sample in samples.items() if len(sample.features) < len(extractors)]
        for recording_id in counted(lacking, "Measuring recordings", progress):
            fresh = Sample.of(read_recording(session, recording_id), skeleton)
            fresh.features.update(samples[recording_id].features)
            samples[recording_id] = fresh.reduced_to(extractors)

    if lacking and gallery.database.is_writable:
        with gallery.writing() as session:
            for recording_id in enrolled_ids(session).intersection(lacking):
                store_features(session, recording_id, samples[recording_id], extractors)
    return list(samples.values())


def training_set(
    gallery: GalleryStore,
    members: Sequence[Member],
    skeleton: Skeleton,
    extractors: Sequence[Extractor],
    progress: Progress = silent,
) -> TrainingSet:
    samples = load_samples(gallery, members, skeleton, extractors, progress)
    return TrainingSet(samples, np.array([member.person_id for member in members]))
