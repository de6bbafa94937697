"""`stature.Gallery`."""

import warnings
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import Self, Unpack

from stature.api.arguments import (
    BodyIds,
    StrPath,
    Walks,
    as_body_ids,
    as_files,
    as_strictness,
    check_seconds,
)
from stature.api.results import EnrolledPerson, EnrollResult, IdentifyResult, TrainResult
from stature.api.tables import Results, raise_or_warn
from stature.errors import FileError, StatureError, StatureWarning
from stature.formats import ReadArguments, ReadOptions
from stature.gallery import (
    Enrollee,
    Enroller,
    EnrolmentOutcome,
    Person,
    ProbeOptions,
    Recipe,
    Recogniser,
    Submission,
    back_up,
    change_preferences,
    checked_name,
    confirm_suggestion,
    default_gallery_path,
    enrol_and_check,
    enrol_probe,
    erase_people,
    find_person,
    identify_files,
    list_profiles,
    load_preferences,
    load_result,
    open_gallery,
    summarise_enrolment,
    train_method,
)
from stature.identifiers import VERIFIER, make_trainable
from stature.identifiers.settings import Value
from stature.progress import Progress, silent


class Gallery:
    """Enrolled people with their recordings, models and results, in one file.

    The window and the command line may have the same file open meanwhile.

    Args:
        path: By default, the gallery that the window opens.
        create: Whether to make the file if it is missing.
    """

    def __init__(self, path: StrPath | None = None, *, create: bool = True) -> None:
        self.path = default_gallery_path() if path is None else Path(path)
        self._store = open_gallery(self.path, create=create)

    def enroll(
        self,
        walks: Walks,
        *,
        person: str | None = None,
        person_id: int | None = None,
        new: bool = False,
        consent: date | None = None,
        faces: bool = False,
        pattern: str | None = None,
        body: BodyIds = None,
        zip_names: str | None = None,
        progress: Progress = silent,
        on_result: Callable[[EnrollResult | FileError], object] | None = None,
        **reading: Unpack[ReadArguments],
    ) -> Results[EnrollResult]:
        """Add walks to people, who can be recognised at once.

        Args:
            person: By default, each file's folder names them, or else `pattern` does.
            person_id: Which of two people with one name.
            new: They are someone else than whoever has this name already.
            faces: Turn their faces on, and keep those pictured beside the files.
            pattern: A file's name with ``{person}`` in it, such as ``{person}_*``.
            body: Which of a file's bodies; several ids are joined as one person's.
            on_result: Takes each result and error, even if the run is cut short. No file's
                error is then raised or warned of.
        """
        if consent and consent > date.today():
            raise StatureError(f"`consent` cannot be {consent}: that day has not come yet")
        if person_id is not None:
            person = find_person(self._store, person, person_id).name
        name = None if person is None else checked_name(person)
        enrollee, options = (
            Enrollee(name, person_id, new, consent, faces),
            ReadOptions.parse(**reading),
        )
        submissions = [
            Submission(file, enrollee, pattern, options, as_body_ids(body))
            for file in as_files(walks, zip_names)
        ]
        outcomes: dict[int, EnrolmentOutcome] = {}
        results = Results[EnrollResult]()
        try:
            advice = enrol_and_check(
                Enroller(self._store), submissions, outcomes.__setitem__, progress
            )
        finally:
            for each in outcomes.values():
                result = (
                    EnrollResult.of(each) if each.person else FileError(each.source, each.remark)
                )
                results.add(result, on_result)
        results.notes = [summarise_enrolment(outcomes.values()), *filter(None, [advice])]
        if not on_result:
            raise_or_warn(results.errors, any_usable=bool(results))
            for doubtful in (each for each in results if each.warning):
                warnings.warn(f"{doubtful.file}: {doubtful.warning}", StatureWarning, stacklevel=2)
        return results

    def identify(
        self,
        walks: Walks,
        *,
        method: str | None = None,
        claim: str | None = None,
        person_id: int | None = None,
        seconds: float | None = None,
        strictness: str | None = None,
        body: BodyIds = None,
        progress: Progress = silent,
        on_result: Callable[[IdentifyResult | FileError], object] | None = None,
        **reading: Unpack[ReadArguments],
    ) -> Results[IdentifyResult]:
        """Say who each body is, or that it is unknown. Each answer is logged for review.

        Args:
            method, strictness: In place of the gallery's own.
            claim, person_id: Only check that it is this person.
            seconds: Use only so much of each walk's start.
            on_result: Takes each result and error as soon as it is known. No file's error is
                then raised or warned of.
        """
        check_seconds(seconds)
        recogniser = Recogniser(self._store, method, as_strictness(strictness))
        asked = ProbeOptions(
            self._find(claim, person_id), seconds, as_body_ids(body), ReadOptions.parse(**reading)
        )
        results = Results[IdentifyResult]()
        for each in identify_files(recogniser, as_files(walks), asked, progress):
            results.add(each if isinstance(each, FileError) else IdentifyResult.of(each), on_result)
        if not on_result:
            raise_or_warn(results.errors, any_usable=bool(results))
        return results

    def confirm(
        self,
        result: IdentifyResult | int,
        *,
        person: str | None = None,
        person_id: int | None = None,
    ) -> EnrollResult:
        """Add an identified walk to whom it most likely is, or to `person`."""
        result_id = result if isinstance(result, int) else result.result_id or 0
        if chosen := self._find(person, person_id):
            logged = load_result(self._store, result_id)
            return EnrollResult.of(
                enrol_probe(self._store, logged, Enrollee(chosen.name, chosen.id))
            )
        return EnrollResult.of(confirm_suggestion(self._store, result_id))

    def people(self) -> Results[EnrolledPerson]:
        """Everyone who is enrolled, in order of name."""
        return Results(map(EnrolledPerson.of, list_profiles(self._store)))

    def train(
        self,
        method: str | None = None,
        settings: Mapping[str, Value] | None = None,
        *,
        seed: int = 0,
        activate: bool = False,
        progress: Progress = silent,
    ) -> Results[TrainResult]:
        """Fit a method, or "verifier", with settings that later refits repeat.

        Args:
            activate: Make it the gallery's own method.
        """
        identifier = make_trainable(method or load_preferences(self._store).method, settings)
        if activate and identifier.name == VERIFIER.name:
            raise StatureError(
                "the verifier always decides, so it cannot be made the active method"
            )
        statuses = train_method(self._store, Recipe(identifier, seed), progress)
        if activate:
            change_preferences(self._store, method=identifier.name)
        return Results(map(TrainResult.of, statuses))

    def erase(self, person: str | None = None, *, person_id: int | None = None) -> None:
        """Remove a person and everything about them, for good."""
        chosen = self._find(person, person_id)
        if chosen is None:
            raise StatureError("give `person` or `person_id`")
        erase_people(self._store, [chosen.id])

    def backup(
        self, path: StrPath, *, overwrite: bool = False, progress: Progress = silent
    ) -> None:
        """Copy the gallery to one file, even while it is in use."""
        back_up(self._store, Path(path), progress, overwrite=overwrite)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Gallery({str(self.path)!r})"

    def _find(self, name: str | None, person_id: int | None) -> Person | None:
        if name is None and person_id is None:
            return None
        return find_person(self._store, name, person_id)
