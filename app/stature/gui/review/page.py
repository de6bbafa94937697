"""The Review page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut

from stature.gallery import (
    EVERY_RESULT,
    Enrollee,
    LoggedResult,
    Person,
    Review,
    ReviewCounts,
    clear_review,
    confirm_answers,
    count_reviews,
    enrol_probe,
    erase_results,
    export_results,
    id_of,
    list_stations,
    load_probe,
    result_tag_values,
    set_truth,
    summarise_reviews,
    warning_for,
)
from stature.gui.jobs import Job
from stature.gui.page import Page
from stature.gui.review.filters import FilterBar
from stature.gui.review.inspector import ResultInspector
from stature.gui.review.rows import (
    COLUMNS_BESIDE_DETAILS,
    SORT_ORDERS,
    STATION_COLUMN,
    ResultRows,
    results_table,
)
from stature.gui.widgets.controls import Button, Switch, menu_button
from stature.gui.widgets.dialogs import (
    CSV_FILES,
    HTML_FILES,
    accept_warning,
    choose_target,
    confirm_loss,
)
from stature.gui.widgets.empty import EmptyState
from stature.gui.widgets.layouts import STRETCH, column, panel, row, stack
from stature.gui.widgets.near_miss import NearMissQuestion
from stature.gui.widgets.person_dialog import choose_person
from stature.gui.widgets.text import ShrinkingLabel, label
from stature.gui.workspace import Workspace
from stature.identifiers import METHODS
from stature.progress import Progress
from stature.reports.html.document import write_html
from stature.reports.html.result import result_report
from stature.words import count_of

_CANDIDATE_KEYS = 5
_KEY_HINTS = "C confirm  ·  1–5 candidate  ·  E correct  ·  S stranger  ·  U undo"


class ReviewPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._rows = ResultRows(workspace.gallery, [])
        self.filters, self.table = FilterBar(workspace), results_table()
        self.inspector = ResultInspector(workspace)
        self.question = NearMissQuestion(workspace, self._note_answer)
        self._answered: set[int | None] = set()
        self.count = label(role="muted")
        self.accuracy = label(
            role="chip",
            tip="Among the reviewed results that pass the filters. Right: the true name, or no "
            "name for a stranger. Missed: no name for an enrolled person.",
        )
        self.confirm_button = Button(
            "Confirm", self._confirm, role="primary", tip="The answer is right", key="C"
        )
        self.correct_button = Button(
            "Correct…",
            self._correct,
            tip="It was someone else. The keys 1 to 5 pick a candidate",
            key="E",
        )
        self.stranger_button = Button(
            "Stranger", lambda: self._settle(None), tip="It was nobody enrolled", key="S"
        )
        self.add_button = Button(
            "Add to a person…", self._add_probe, tip="Enrol this probe", key="A"
        )
        self.rerun_button = menu_button(
            "Rerun with…", {name: partial(self._rerun, name) for name in METHODS}
        )
        self.more_button = menu_button(
            "",
            {
                "Undo the review\tU": self._undo,
                "Save as a report…": self._save_report,
                "Delete…\tDel": self._delete,
            },
            icon="dots-horizontal",
            tip="Undo, report or delete",
        )
        actions = row(
            self.confirm_button,
            self.correct_button,
            self.stranger_button,
            STRETCH,
            self.add_button,
            self.rerun_button,
            self.more_button,
        )

        self.table.setMinimumWidth(400)
        keys = ShrinkingLabel(_KEY_HINTS, "muted")
        self._details = detail = panel(column((self.inspector, 1), self.question, actions))
        self.view = Switch(["Details", "Table"])
        self._listing = stack(
            panel(row((column((self.table, 1), keys), 2), (detail, 3), spacing=14)),
            EmptyState(
                "filter-outline", "No result passes these filters", "Widen them to see more."
            ),
        )
        identify = Button(
            "Identify someone", lambda: workspace.page_requested.emit("Identify"), role="primary"
        )
        advice = "Every identification, from a file or live, is logged here for you to check."
        self._body = stack(
            panel(column(self.filters, (self._listing, 1), spacing=10)),
            EmptyState("clipboard-check-outline", "No results yet", advice, identify),
        )
        self._export_button = Button(
            "Export CSV…", self._export, tip="The results that pass the filters"
        )
        self.lay_out(
            "Review", self._body, self.view, self.count, STRETCH, self.accuracy, self._export_button
        )

        for rank in range(_CANDIDATE_KEYS):
            QShortcut(QKeySequence(str(rank + 1)), self, partial(self._settle_on_candidate, rank))
        QShortcut(QKeySequence("U"), self, self._undo)
        QShortcut(QKeySequence.StandardKey.Delete, self, self._delete)
        self.filters.changed.connect(self.reload)
        self.table.current_changed.connect(self._show_current)
        self.table.selectionModel().selectionChanged.connect(self._offer_confirming)
        workspace.event_ended.connect(self._empty)
        workspace.gallery_changed.connect(self._forget_the_gone)
        self.reload_on(workspace.results_changed, workspace.gallery_changed, workspace.event_ended)
        workspace.reviews_changed.connect(self._show_reviews)
        self.setFocusProxy(self.table)
        self.table.sorted_by.connect(self._sort)
        self.table.offer_sorting(0, descending=True)
        self.view.switched.connect(self._show_view)
        self._show_view(0)

    def _show_view(self, is_table: int) -> None:
        self._details.setVisible(not is_table)
        for index in range(COLUMNS_BESIDE_DETAILS, self.table.model().columnCount()):
            self.table.setColumnHidden(index, not is_table)
        if not self.workspace.gallery.is_shared:
            self.table.hideColumn(STATION_COLUMN)

    def _sort(self, index: int, descending: bool) -> None:
        if index < len(SORT_ORDERS):
            self.filters.sort_by(SORT_ORDERS[index], descending=descending)

    def reload(self) -> None:
        gallery, wanted, shown = self.workspace.gallery, self.filters.wanted, self._shown_id()
        self.workspace.jobs.start(
            Job(lambda _: ResultRows.matching(gallery, wanted, shown), self._list, slot=self)
        )
        self.workspace.jobs.start(
            Job(lambda _: result_tag_values(gallery), self.filters.tags.offer, slot=self.filters)
        )
        if gallery.is_shared:
            self.workspace.jobs.start(
                Job(
                    lambda _: list_stations(gallery),
                    self.filters.offer_stations,
                    slot=self.filters.station,
                )
            )
        self._tally()

    def _forget_the_gone(self) -> None:
        shown = self.inspector.shown
        if shown and any(each.id in self.workspace.gone for each in shown.people):
            self._empty()

    def _empty(self) -> None:
        """A hidden page reloads only when it is shown, and must not hold the erased until then."""
        if not self.isVisible():
            self._list(ResultRows(self.workspace.gallery, []))

    def _shown_id(self) -> int | None:
        position = self.table.currentIndex().row()
        return self._rows.ids[position] if position >= 0 else None

    def _list(self, rows: ResultRows) -> None:
        position, scrolled = self.table.currentIndex().row(), self.table.verticalScrollBar().value()
        kept, selected = rows.row_of(self._shown_id()), set(self._selected_ids())
        self._rows, ids = rows, rows.ids
        self._body.setCurrentIndex(not ids and self.filters.wanted == EVERY_RESULT)
        self._listing.setCurrentIndex(not ids)
        self._export_button.setEnabled(bool(ids))
        self.count.setText(count_of(len(ids), "result"))
        self.table.show_items(rows, max(position, 0) if kept is None else kept)
        if kept is not None:  # new live results must not move the list under the reviewer's eyes
            self.table.verticalScrollBar().setValue(scrolled)
            self.table.select_too(row for row, key in enumerate(ids) if key in selected)

    def _tally(self) -> None:
        gallery, wanted = self.workspace.gallery, self.filters.wanted
        self.workspace.jobs.start(
            Job(lambda _: count_reviews(gallery, wanted), self._show_tally, slot=self.accuracy)
        )

    def _show_tally(self, tally: ReviewCounts) -> None:
        self.accuracy.say(summarise_reviews(tally))

    def _show_current(self) -> None:
        self.question.withdraw()
        if result := self.table.current:
            self._ask_about(result)
            self.inspector.show_result(result)
            for button in (self.add_button, self.rerun_button):
                button.setEnabled(result.probe_id is not None)
        else:
            self.inspector.clear()
        self._offer_confirming()

    def _offer_confirming(self) -> None:
        result, count = self.table.current, len(self.table.selected_rows)
        self.confirm_button.setText(f"Confirm {count:,}" if count > 1 else "Confirm")
        self.confirm_button.setEnabled(
            count > 1 or (result is not None and result.identification.is_confirmable)
        )

    def _ask_about(self, result: LoggedResult) -> None:
        near_miss = result.identification.near_miss
        is_open = result.review is Review.UNREVIEWED and result.id not in self._answered
        if near_miss and result.probe_id and is_open:
            self.question.ask(
                near_miss.person, partial(enrol_probe, self.workspace.gallery, result)
            )

    def _note_answer(self) -> None:
        self._answered.add(self._shown_id())

    def _selected_ids(self) -> list[int]:
        return [self._rows.ids[row] for row in self.table.selected_rows]

    def _show_reviews(self) -> None:
        """The rows stay put, even if they no longer pass the filters, so that U can undo."""
        self._rows.forget()
        self.table.repaint_rows()
        self._show_current()
        self._tally()

    def _review(self, work: Callable[[Progress], object], *, advance: bool) -> None:
        self.workspace.edit(work, lambda _: self._show_reviews())
        if advance:
            self.table.go_to(max(self.table.selected_rows, default=-1) + 1)

    def _settle(self, person: Person | None) -> None:
        if ids := self._selected_ids():
            self._review(
                lambda _: set_truth(self.workspace.gallery, ids, id_of(person)), advance=True
            )

    def _confirm(self) -> None:
        ids, shown = self._selected_ids(), self.inspector.shown

        def confirm_each(_: Progress) -> None:
            if left := len(ids) - confirm_answers(self.workspace.gallery, ids):
                self.workspace.announced.emit(
                    f"{count_of(left, 'result')} named nobody for sure, and still await a review"
                )

        if len(ids) > 1:
            self._review(confirm_each, advance=True)
        elif shown and shown.is_confirmable:
            self._settle(shown.person)

    def _settle_on_candidate(self, rank: int) -> None:
        for candidate in self.inspector.candidates.candidates[rank : rank + 1]:
            self._settle(candidate.person)

    def _choose_person(
        self, result: LoggedResult, title: str, advice: str, verb: str
    ) -> Person | None:
        likely = [result.true_person, *(each.person for each in result.identification.candidates)]
        people = dict.fromkeys([*filter(None, likely), *self.workspace.overview.people])
        return choose_person(self, title, advice, list(people), verb)

    def _correct(self) -> None:
        if result := self.table.current:
            advice = "The candidates come first."
            if person := self._choose_person(result, "Who was it really?", advice, "Correct"):
                self._settle(person)

    def _undo(self) -> None:
        if ids := self._selected_ids():
            self._review(lambda _: clear_review(self.workspace.gallery, ids), advance=False)

    def _add_probe(self) -> None:
        result = self.table.current
        advice = "It becomes one of their enrolled recordings, which helps to recognise them."
        if result and (
            person := self._choose_person(result, "Add this probe to whom?", advice, "Add")
        ):
            gallery, enrollee = self.workspace.gallery, Enrollee(person.name, person.id)

            def check(progress: Progress) -> str | None:
                return warning_for(gallery, load_probe(gallery, result), person.id, progress)

            def add(warning: str | None) -> None:
                if accept_warning(self, person.label, warning):
                    self._review(lambda _: enrol_probe(gallery, result, enrollee), advance=False)

            self.workspace.jobs.start(Job(check, add))

    def _rerun(self, method: str) -> None:
        if result := self.table.current:
            self.inspector.rerun(result, method)

    def _delete(self) -> None:
        ids = self._selected_ids()
        text = "Their clips go with them. Enrolled recordings are not touched."
        if ids and confirm_loss(self, f"Delete {count_of(len(ids), 'result')}?", text, "Delete"):
            self.workspace.edit(
                lambda _: erase_results(self.workspace.gallery, ids), title="Deleting"
            )

    def _save_report(self) -> None:
        explanation, result = self.inspector.explanation, self.table.current
        if (
            explanation
            and result
            and (
                path := choose_target(
                    self, "Save the report", f"result-{result.id}.html", HTML_FILES
                )
            )
        ):
            report = result_report(replace(explanation, result=result))
            self.workspace.save_report(report, path, write_html)

    def _export(self) -> None:
        gallery, wanted = self.workspace.gallery, self.filters.wanted
        if path := choose_target(self, "Export results", "results.csv", CSV_FILES):
            self.workspace.export(
                lambda progress: export_results(gallery, path, progress, wanted), "result", path
            )
