"""Enrolled recordings as samples, with their features kept in the gallery."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from stature.features import Extractor, Sample
from stature.gallery.storage.recordings import (
    IDS_PER_QUERY,
    Member,
    encode_joints,
    enrolled_ids,
    read_recording,
)
from stature.gallery.storage.store import GalleryStore
from stature.identifiers import TrainingSet
from stature.progress import Progress, counted, silent
from stature.skeleton import Skeleton
from stature_db.tables import FeatureRow

_INSERT_FEATURES = insert(FeatureRow)


def store_features(
    session: Session, recording_id: int, sample: Sample, extractors: Iterable[Extractor]
) -> None:
    key = {"recording_id": recording_id, "joints": encode_joints(sample.skeleton)}
    rows = [
        key | {"name": each.name, "version": each.version, "arrays": sample[each]}
        for each in extractors
    ]
    session.connection().execute(_INSERT_FEATURES, rows)


def load_samples(
    gallery: GalleryStore,
    members: Sequence[Member],
    skeleton: Skeleton,
    extractors: Sequence[Extractor],
    progress: Progress = silent,
) -> list[Sample]:
    """One sample per member. Features that are missing or old are computed and stored."""
    samples = {member.recording_id: Sample(skeleton, member.content_hash) for member in members}
    ids = list(samples)
    with gallery.reading() as session:
        for extractor in extractors:
            query = select(FeatureRow.recording_id, FeatureRow.arrays).where(
                FeatureRow.name == extractor.name,
                FeatureRow.version == extractor.version,
                FeatureRow.joints == encode_joints(skeleton),
            )
            for start in range(0, len(ids), IDS_PER_QUERY):
                some = query.where(FeatureRow.recording_id.in_(ids[start : start + IDS_PER_QUERY]))
                for recording_id, arrays in session.connection().execute(some).all():
                    samples[recording_id].features[extractor.name] = arrays

        lacking = [key for key, sample in samples.items() if len(sample.features) < len(extractors)]
        for recording_id in counted(lacking, "Measuring recordings", progress):
            fresh = Sample.of(read_recording(session, recording_id), skeleton)
            fresh.features.update(samples[recording_id].features)
            samples[recording_id] = fresh.reduced_to(extractors)

    if lacking and gallery.database.may_change:
        with gallery.writing(None) as session:
            for recording_id in enrolled_ids(session).intersection(lacking):
                _delete_features(session, recording_id, skeleton, extractors)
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


def _delete_features(
    session: Session, recording_id: int, skeleton: Skeleton, extractors: Sequence[Extractor]
) -> None:
    session.connection().execute(
        delete(FeatureRow).where(
            FeatureRow.recording_id == recording_id,
            FeatureRow.joints == encode_joints(skeleton),
            FeatureRow.name.in_([each.name for each in extractors]),
        )
    )
