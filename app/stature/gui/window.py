"""The main window: a sidebar, the page on show, a menu and a status bar."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMargins, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from stature.errors import StatureError
from stature.gallery import GalleryStore, back_up, open_gallery, restore_backup
from stature.gui.gallery_menu import GalleryMenu, remember_gallery
from stature.gui.help_menu import HelpMenu
from stature.gui.jobs import Job
from stature.gui.live_link import SIMULATOR
from stature.gui.pages import Pages
from stature.gui.sidebar import Sidebar
from stature.gui.status_bar import StatusBar
from stature.gui.theme import THEME
from stature.gui.widgets.dialogs import GALLERY_FILES, Notice, ask, choose_target
from stature.gui.widgets.layouts import column, panel, row, scrolling
from stature.gui.workspace import Workspace
from stature.progress import Progress

_FRAME = QMargins(0, 32, 0, 0)


class MainWindow(QMainWindow):
    def __init__(self, gallery: GalleryStore, samples: Path | None = None) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        THEME.dress(self.menuBar())
        self.resize(QSize(1280, 760).boundedTo(self.screen().availableSize().shrunkBy(_FRAME)))
        geometry = QSettings().value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        self._build(Workspace(gallery, samples))

    def show_page(self, name: str) -> None:
        self.sidebar.buttons[name].setChecked(True)
        self.pages.show_page(name)

    def open_gallery(self, path: Path) -> None:
        if self._may_interrupt() and self._may_leave():
            self.workspace.jobs.start(Job(lambda _: open_gallery(path), self._switch_to, "Opening"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # A move would invite the file manager to delete the originals.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not self.pages.current.take_files(paths):
            identifying = self.pages.current_name == "Review" and self.workspace.overview.recordings
            self.show_page("Identify" if identifying else "Enrol")
            self.pages.current.take_files(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_interrupt() and self._may_leave()):
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        if not self.workspace.samples:
            QSettings().setValue("page", self.pages.current_name)
        self.workspace.close()

    def _build(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.setWindowTitle(f"{workspace.gallery.path.stem} – Stature")
        self.sidebar, self.pages, self.status = Sidebar(), Pages(workspace), StatusBar(workspace)
        self.setCentralWidget(
            panel(row(self.sidebar, (scrolling(column(self.pages), sideways=True), 1), spacing=0))
        )
        self.setStatusBar(self.status)
        self.menu = GalleryMenu(self, workspace)
        self.menuBar().clear()
        self.menuBar().addMenu(self.menu)
        self.menuBar().addMenu(HelpMenu(self.menuBar(), workspace.gallery.path))

        for part in (self.sidebar, self.status, self.menu):
            THEME.dress(part)

        self.menu.open_requested.connect(self.open_gallery)
        self.menu.restore_requested.connect(self._restore)
        self.sidebar.page_chosen.connect(self.show_page)
        self.sidebar.theme_toggled.connect(self._toggle_theme)
        workspace.page_requested.connect(self.show_page)
        workspace.person_requested.connect(self._show_person)
        workspace.enrolment_requested.connect(self._enrol_track)
        workspace.jobs.failed.connect(self._complain)
        if workspace.samples:
            workspace.live.start(SIMULATOR)
            self.show_page("Identify")
        else:
            remember_gallery(workspace.gallery.path)
            last = str(QSettings().value("page"))
            known = last if last in self.sidebar.buttons else "Identify"
            overview = workspace.overview
            self.show_page(known if overview.people and not overview.has_take else "Enrol")

    def _switch_to(self, gallery: GalleryStore) -> None:
        old = self.workspace
        try:
            new = Workspace(gallery, old.samples if gallery.path == old.gallery.path else None)
        except StatureError:
            gallery.close()
            raise
        old.close()
        self.menu.deleteLater()
        self._build(new)

    def _restore(self, backup: Path) -> None:
        """Ids may mean other people afterwards, so nothing from before may go on or be logged."""
        if not self._may_interrupt():
            return
        path, jobs = self.workspace.gallery.path, self.workspace.jobs
        self.workspace.live.close()
        for job in jobs.running:
            job.abandon()

        def work(progress: Progress) -> GalleryStore:
            restore_backup(path, backup, progress)
            return open_gallery(path)

        self._allow_use(False)
        jobs.start(Job(work, self._switch_to, "Restoring", ended=partial(self._allow_use, True)))

    def _allow_use(self, allowed: bool) -> None:
        for part in (self.sidebar, self.pages, self.menu):
            part.setEnabled(allowed)
        self.setAcceptDrops(allowed)

    def _may_interrupt(self) -> bool:
        busy = [job.title for job in self.workspace.jobs.running if job.title and not job.abandoned]
        text = "It will be stopped. Whatever it has finished is kept."
        title = f"{busy[0]} is still under way" if busy else ""
        return (
            not busy or ask(self, title, text, ["Stop it and go on"], "danger", "Keep working") == 0
        )

    def _may_leave(self) -> bool:
        if not self.workspace.has_work_to_lose:
            return True
        text = (
            "The demo's gallery is thrown away, with everyone whom you have enrolled in it. "
            "A saved copy opens like any other gallery."
        )
        choice = ask(self, "Keep the people you enrolled?", text, ["Save a copy…", "Discard them"])
        if choice != 0:
            return choice is not None
        path = choose_target(self, "Save the gallery as", "gallery.db", GALLERY_FILES)
        try:
            if path:
                back_up(self.workspace.gallery, path, overwrite=True)
        except StatureError as error:
            self._complain(str(error))
            return False
        return path is not None

    def _show_person(self, person_id: int, recording_id: int | None) -> None:
        self.show_page("People")
        self.pages.people.reveal(person_id, recording_id)

    def _enrol_track(self, track: int) -> None:
        self.show_page("Enrol")
        self.pages.enrol.record_track(track)

    def _complain(self, message: str) -> None:
        Notice(self, message)

    def _toggle_theme(self) -> None:
        THEME.apply(dark=not THEME.is_dark)
        QSettings().setValue("dark", THEME.is_dark)
