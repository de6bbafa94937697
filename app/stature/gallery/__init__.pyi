from .enrolling.advice import advice
from .enrolling.checks import Finding, check_gallery, enrol_and_check, warning_for
from .enrolling.enroller import Enroller, Submission, save_take
from .enrolling.photos import AddedPhoto, add_photos
from .identifying.files import IdentifiedBody, ProbeOptions, identify_files
from .identifying.matcher import Matcher
from .identifying.recogniser import Recogniser
from .records.enrolment import EnrolmentOutcome, EnrolmentStatus
from .records.event import Event, Receipt
from .records.identification import Candidate, Identification
from .records.names import (
    LONGEST_NAME,
    checked_name,
    fold_name,
    short_source,
    tidy_name,
)
from .records.person import Consent, Enrollee, Person, Profile, id_of
from .reviewing.confirming import confirm_suggestion, enrol_probe, load_probe
from .reviewing.gait import EnrolledGait, enrolled_gaits
from .reviewing.measures import measures_in_context
from .reviewing.namesakes import Namesake, best_fitting, find_namesakes
from .reviewing.truth import Truth, take_truth
from .reviewing.why import (
    REASONS_SHOWN,
    Explanation,
    Why,
    explain_answer,
    explain_result,
)
from .storage.consents import list_consents
from .storage.events import (
    NO_EVENT,
    list_receipts,
    load_event,
    reschedule_event,
    start_event,
)
from .storage.faces import StoredFace, list_faces, remove_face
from .storage.folder_options import (
    options_remembered_in,
    remember_options,
    remembered_options,
)
from .storage.locations import (
    Location,
    ServerAddress,
    keep_password,
    locate,
    with_password,
)
from .storage.overview import Overview, load_overview
from .storage.people import (
    edit_person,
    find_person,
    keep_visitors,
    list_people,
    list_profiles,
    merge_people,
)
from .storage.personal_data import OwnWalk, PersonalData, load_personal_data
from .storage.preferences import (
    USUAL_NOTICE,
    Recipe,
    change_preferences,
    load_preferences,
)
from .storage.recordings import (
    StoredRecording,
    last_enrolled_id,
    list_recordings,
    load_recording,
    move_recording,
)
from .storage.result_log import log_result
from .storage.result_search import (
    EVERY_RESULT,
    ResultFilter,
    ResultOrder,
    find_results,
    list_stations,
)
from .storage.results import (
    UNKNOWN_CLIP_DAYS,
    LoggedResult,
    Review,
    load_result,
    load_results,
)
from .storage.reviews import (
    ReviewCounts,
    clear_review,
    confirm_answers,
    count_reviews,
    set_truth,
)
from .storage.store import GalleryAwayError, GalleryError, GalleryStore, Topic
from .storage.tags import enrolled_tags, result_tag_values, tag_recordings
from .storage.takes import UnfinishedTake, discard_take, keep_take, latest_take
from .text.events import (
    describe_event,
    describe_moment,
    describe_receipt,
    erasure_promised_in,
    full_notice,
)
from .text.identifications import (
    SOMEONE_ELSE,
    describe_handling,
    evidence_by_title,
    headline,
    headline_with_question,
    percentages,
    reason_sentence,
)
from .text.reasons import describe_reason, why_heading, why_remark
from .text.summaries import (
    describe_enrolment,
    describe_model,
    describe_review,
    summarise_batch,
    summarise_enrolment,
    summarise_reviews,
)
from .training.cross_validation import compare_on_gallery
from .training.fitting import (
    NOBODY_ENROLLED,
    ModelState,
    ModelStatus,
    current_model,
    model_statuses,
    overall_state,
    train_method,
)
from .training.insight import Insight, Standing, inspect_model
from .upkeep.backups import back_up, restore_backup
from .upkeep.catching_up import catch_up
from .upkeep.demo import Demo, open_demo, write_simulated_walks
from .upkeep.erasure import (
    end_event,
    end_event_if_due,
    erase_people,
    erase_recording,
    erase_results,
    set_keeps_faces,
    tidy_up,
)
from .upkeep.export import (
    export_features,
    export_recordings,
    export_results,
    file_name_for,
)
from .upkeep.gait_export import export_gait, export_gait_curves
from .upkeep.opening import default_gallery_path, open_gallery
from .upkeep.personal_copy import write_personal_copy

__all__ = [
    "EVERY_RESULT",
    "LONGEST_NAME",
    "NOBODY_ENROLLED",
    "NO_EVENT",
    "REASONS_SHOWN",
    "SOMEONE_ELSE",
    "UNKNOWN_CLIP_DAYS",
    "USUAL_NOTICE",
    "AddedPhoto",
    "Candidate",
    "Consent",
    "Demo",
    "EnrolledGait",
    "Enrollee",
    "Enroller",
    "EnrolmentOutcome",
    "EnrolmentStatus",
    "Event",
    "Explanation",
    "Finding",
    "GalleryAwayError",
    "GalleryError",
    "GalleryStore",
    "Identification",
    "IdentifiedBody",
    "Insight",
    "Location",
    "LoggedResult",
    "Matcher",
    "ModelState",
    "ModelStatus",
    "Namesake",
    "Overview",
    "OwnWalk",
    "Person",
    "PersonalData",
    "ProbeOptions",
    "Profile",
    "Receipt",
    "Recipe",
    "Recogniser",
    "ResultFilter",
    "ResultOrder",
    "Review",
    "ReviewCounts",
    "ServerAddress",
    "Standing",
    "StoredFace",
    "StoredRecording",
    "Submission",
    "Topic",
    "Truth",
    "UnfinishedTake",
    "Why",
    "add_photos",
    "advice",
    "back_up",
    "best_fitting",
    "catch_up",
    "change_preferences",
    "check_gallery",
    "checked_name",
    "clear_review",
    "compare_on_gallery",
    "confirm_answers",
    "confirm_suggestion",
    "count_reviews",
    "current_model",
    "default_gallery_path",
    "describe_enrolment",
    "describe_event",
    "describe_handling",
    "describe_model",
    "describe_moment",
    "describe_reason",
    "describe_receipt",
    "describe_review",
    "discard_take",
    "edit_person",
    "end_event",
    "end_event_if_due",
    "enrol_and_check",
    "enrol_probe",
    "enrolled_gaits",
    "enrolled_tags",
    "erase_people",
    "erase_recording",
    "erase_results",
    "erasure_promised_in",
    "evidence_by_title",
    "explain_answer",
    "explain_result",
    "export_features",
    "export_gait",
    "export_gait_curves",
    "export_recordings",
    "export_results",
    "file_name_for",
    "find_namesakes",
    "find_person",
    "find_results",
    "fold_name",
    "full_notice",
    "headline",
    "headline_with_question",
    "id_of",
    "identify_files",
    "inspect_model",
    "keep_password",
    "keep_take",
    "keep_visitors",
    "last_enrolled_id",
    "latest_take",
    "list_consents",
    "list_faces",
    "list_people",
    "list_profiles",
    "list_receipts",
    "list_recordings",
    "list_stations",
    "load_event",
    "load_overview",
    "load_personal_data",
    "load_preferences",
    "load_probe",
    "load_recording",
    "load_result",
    "load_results",
    "locate",
    "log_result",
    "measures_in_context",
    "merge_people",
    "model_statuses",
    "move_recording",
    "open_demo",
    "open_gallery",
    "options_remembered_in",
    "overall_state",
    "percentages",
    "reason_sentence",
    "remember_options",
    "remembered_options",
    "remove_face",
    "reschedule_event",
    "restore_backup",
    "result_tag_values",
    "save_take",
    "set_keeps_faces",
    "set_truth",
    "short_source",
    "start_event",
    "summarise_batch",
    "summarise_enrolment",
    "summarise_reviews",
    "tag_recordings",
    "take_truth",
    "tidy_name",
    "tidy_up",
    "train_method",
    "warning_for",
    "why_heading",
    "why_remark",
    "with_password",
    "write_personal_copy",
    "write_simulated_walks",
]
