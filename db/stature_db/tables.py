"""The schema. Whatever concerns a person hangs from their row by a key that cascades."""

from datetime import UTC, date, datetime
from enum import StrEnum, auto
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, MetaData, UniqueConstraint, false, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from stature_db.columns import Arrays, Moment, NamedArrays

# Without AUTOINCREMENT, SQLite gives a deleted row's id to the next one.
_NEVER_REUSE_IDS = {"sqlite_autoincrement": True}
_IS_ENROLLED = text("role = 'enrolled'")

LARGEST_ID = 2**31 - 1

Id = Annotated[int, mapped_column(primary_key=True)]
Tags = Annotated[dict[str, str], mapped_column(JSON, server_default="{}")]
Token = Annotated[str | None, mapped_column(index=True, unique=True)]
"""Chosen by the writer, who can then send the row again without doubling it."""
Created = Annotated[datetime, mapped_column(default=lambda: datetime.now(UTC))]


def _owner(table: str, *, key: bool = False) -> Any:
    """A reference to a row whose deletion takes this row with it."""
    return mapped_column(
        ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=key, index=not key
    )


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(column_0_label)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {Arrays: NamedArrays, datetime: Moment, dict[str, Any]: JSON}


class Role(StrEnum):
    ENROLLED = auto()
    PROBE = auto()
    TAKE = auto()


class EventRow(Base):
    """While it runs, new people, takes and results carry its id. Afterwards it is the receipt."""

    __tablename__ = "events"
    __table_args__ = _NEVER_REUSE_IDS

    id: Mapped[Id]
    name: Mapped[str]
    started_at: Mapped[Created]
    ends_at: Mapped[datetime]
    erased_at: Mapped[datetime | None]
    counts: Mapped[dict[str, Any]] = mapped_column(default=dict)


class PersonRow(Base):
    __tablename__ = "people"
    __table_args__ = _NEVER_REUSE_IDS

    id: Mapped[Id]
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(index=True)
    former_names: Mapped[list[str]] = mapped_column(JSON, default=list)
    """Kept so that erasing the person also finds the paths that hold one of these."""
    former_ids: Mapped[list[int]] = mapped_column(JSON, default=list, server_default="[]")
    """Of those who were merged into them, which a station may not have heard of yet."""
    notes: Mapped[str] = mapped_column(default="")
    consented_on: Mapped[date | None]
    keeps_faces: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]
    event_id: Mapped[int | None]
    stays: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether they outlast the event at which they were enrolled."""


class ConsentRow(Base):
    __tablename__ = "consents"

    id: Mapped[Id]
    person_id: Mapped[int] = _owner("people")
    accepted_at: Mapped[Created]
    notice: Mapped[str]


class RecordingRow(Base):
    """An enrolled walk, a probe that was identified, or an unfinished take."""

    __tablename__ = "recordings"
    __table_args__ = (
        # The migrations give PostgreSQL the same condition. Naming it here would load its dialect.
        Index("enrolled_once", "content_hash", unique=True, sqlite_where=_IS_ENROLLED),
        Index("by_role", "role", "layout", "joints", "person_id"),
        _NEVER_REUSE_IDS,
    )

    id: Mapped[Id]
    role: Mapped[str]
    person_id: Mapped[int | None] = _owner("people")
    content_hash: Mapped[str]
    layout: Mapped[str]
    joints: Mapped[str]
    body_id: Mapped[str]
    source: Mapped[str]
    frames: Mapped[int]
    seconds: Mapped[float]
    created_at: Mapped[Created]
    expires_at: Mapped[datetime | None] = mapped_column(index=True)
    claim: Mapped[str | None]
    """For a take, the token of the program that is recording or reviewing it."""
    tags: Mapped[Tags]
    event_id: Mapped[int | None]
    notice: Mapped[str | None]
    """For a take, the consent notice that its person accepted."""
    station: Mapped[str | None]
    token: Mapped[Token]


class MotionRow(Base):
    """A recording's frames, kept apart so that listing recordings reads none of them."""

    __tablename__ = "motions"

    recording_id: Mapped[int] = _owner("recordings", key=True)
    arrays: Mapped[Arrays]


class FeatureRow(Base):
    """Computed from the recording, on `joints` alone, and recomputed when `version` is old."""

    __tablename__ = "features"

    recording_id: Mapped[int] = _owner("recordings", key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    joints: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[int] = mapped_column(BigInteger)
    arrays: Mapped[Arrays]


class FaceRow(Base):
    """A cropped face, from a photo or from one of the person's recordings."""

    __tablename__ = "faces"
    __table_args__ = _NEVER_REUSE_IDS

    id: Mapped[Id]
    person_id: Mapped[int] = _owner("people")
    recording_id: Mapped[int | None] = _owner("recordings")
    arrays: Mapped[Arrays]


class ModelRow(Base):
    __tablename__ = "models"
    __table_args__ = (UniqueConstraint("method", "layout", "joints"), _NEVER_REUSE_IDS)

    id: Mapped[Id]
    method: Mapped[str]
    layout: Mapped[str]
    joints: Mapped[str]
    settings: Mapped[dict[str, Any]]
    seed: Mapped[int]
    fingerprint: Mapped[str]
    """A hash of all that the model depends on; when the gallery's differs, it is out of date."""
    people: Mapped[int]
    recordings: Mapped[int]
    training_seconds: Mapped[float]
    created_at: Mapped[Created]
    arrays: Mapped[Arrays] = mapped_column(deferred=True)


class SeenRow(Base):
    """A recording that a model was fitted on."""

    __tablename__ = "model_recordings"
    __table_args__ = (Index("by_recording", "recording_id"),)

    model_id: Mapped[int] = _owner("models", key=True)
    recording_id: Mapped[int] = _owner("recordings", key=True)


class ResultRow(Base):
    __tablename__ = "results"
    __table_args__ = _NEVER_REUSE_IDS

    id: Mapped[Id]
    created_at: Mapped[Created]
    source: Mapped[str]
    live: Mapped[bool]
    probe_id: Mapped[int | None] = mapped_column(
        ForeignKey("recordings.id", ondelete="SET NULL"), index=True
    )
    method: Mapped[str]
    decision: Mapped[str]
    person_id: Mapped[int | None] = _owner("people")
    claimed_id: Mapped[int | None] = _owner("people")
    review: Mapped[str]
    true_person_id: Mapped[int | None] = _owner("people")
    reason: Mapped[str]
    score: Mapped[float | None]
    threshold: Mapped[float | None]
    details: Mapped[dict[str, Any]]
    """The settings in force and the method's evidence, apart from what concerns one person."""
    tags: Mapped[Tags]
    event_id: Mapped[int | None]
    station: Mapped[str | None]
    token: Mapped[Token]


class CandidateRow(Base):
    __tablename__ = "candidates"

    result_id: Mapped[int] = _owner("results", key=True)
    rank: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = _owner("people")
    score: Mapped[float]
    evidence: Mapped[dict[str, Any]]
    chance: Mapped[float | None]
    """None in results that were logged in format 1."""
    is_rival: Mapped[bool] = mapped_column(server_default=false())
    """Whether the result's reason speaks of this person, whose name it does not hold."""


class RevisionRow(Base):
    """A token that changes whenever a part of the gallery does, and is cheap to poll."""

    __tablename__ = "revisions"

    topic: Mapped[str] = mapped_column(primary_key=True)
    token: Mapped[str]


class IdentityRow(Base):
    """The one row that says which gallery this is."""

    __tablename__ = "identity"

    token: Mapped[str] = mapped_column(primary_key=True)
    former_tokens: Mapped[list[str]] = mapped_column(JSON, server_default="[]")
    """Of the galleries that were restored into it, for which a station may still hold results."""
    edition: Mapped[str]
    """Each restore renews it, since any id may mean something else afterwards."""


class PreferenceRow(Base):
    __tablename__ = "preferences"

    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[dict[str, Any]]
