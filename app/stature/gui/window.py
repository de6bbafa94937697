"""The main window: a sidebar, the page on show, a menu and a status bar."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMargins, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from stature.errors import StatureError
from stature.gallery import (
    GalleryStore,
    Location,
    back_up,
    open_gallery,
    restore_backup,
)
from stature.gui.connect_dialog import ConnectDialog
from stature.gui.event_menu import EventMenu
from stature.gui.gallery_menu import GalleryMenu, remember_gallery
from stature.gui.help_menu import HelpMenu
from stature.gui.jobs import Job
from stature.gui.pages import Pages
from stature.gui.present_menu import PresentMenu
from stature.gui.sidebar import Sidebar
from stature.gui.simulated_cast import SIMULATOR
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
        self._demo = ExitStack()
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

    def open_gallery(self, path: Location) -> None:
        if self._may_interrupt() and self._may_leave():
            self.workspace.jobs.start(Job(lambda _: open_gallery(path), self._switch_to, "Opening"))

    def try_demo(self) -> None:
        from stature.gallery import Demo, open_demo

        home = self.workspace.gallery.path

        def show(demo: Demo) -> None:
            self._switch_to(demo.gallery, demo.samples)
            self.status.leave_demo_button.clicked.connect(lambda: self.open_gallery(home))
            self.status.leave_demo_button.show()

        if self._may_interrupt():
            self.workspace.jobs.start(
                Job(
                    lambda progress: self._demo.enter_context(open_demo(progress)),
                    show,
                    "Making the demo",
                )
            )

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
        self._demo.close()

    def _build(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.setWindowTitle(f"{workspace.gallery.title} – Stature")
        self.sidebar, self.pages, self.status = Sidebar(), Pages(workspace), StatusBar(workspace)
        self.setCentralWidget(
            panel(row(self.sidebar, (scrolling(column(self.pages), sideways=True), 1), spacing=0))
        )
        self.setStatusBar(self.status)
        self.menu = GalleryMenu(self, workspace)
        self.event_menu, self.present_menu = (
            EventMenu(self, workspace),
            PresentMenu(self, workspace),
        )
        self.menuBar().clear()
        for menu in self._menus:
            self.menuBar().addMenu(menu)
        self.menuBar().addMenu(HelpMenu(self.menuBar(), workspace.gallery.path))

        for part in (self.sidebar, self.status, *self._menus):
            THEME.dress(part)

        self.menu.open_requested.connect(self.open_gallery)
        self.menu.restore_requested.connect(self._restore)
        self.menu.connect_requested.connect(self._connect)
        self.menu.demo_requested.connect(self.try_demo)
        self.sidebar.page_chosen.connect(self.show_page)
        self.sidebar.theme_toggled.connect(self._toggle_theme)
        workspace.page_requested.connect(self.show_page)
        workspace.person_requested.connect(self._show_person)
        workspace.enrolment_requested.connect(self._enrol_track)
        workspace.jobs.failed.connect(self._complain)
        workspace.restored.connect(self._follow_restore)
        if workspace.samples:
            workspace.live.start(SIMULATOR)
            self.show_page("Identify")
        else:
            remember_gallery(workspace.gallery.path)
            last = str(QSettings().value("page"))
            known = last if last in self.sidebar.buttons else "Identify"
            overview = workspace.overview
            if overview.people or overview.has_take or workspace.has_used_sensor:
                self.show_page(known if overview.people and not overview.has_take else "Enrol")
            else:
                self._welcome()

    @property
    def _menus(self) -> list[QMenu]:
        return [self.menu, self.event_menu, self.present_menu]

    def _welcome(self) -> None:
        def set_up_sensor() -> None:
            self.show_page("Enrol")
            self.pages.enrol.set_up_sensor()

        self.pages.show_page("Welcome")
        self.pages.welcome.demo_chosen.connect(self.try_demo)
        self.pages.welcome.sensor_chosen.connect(set_up_sensor)
        self.pages.welcome.files_chosen.connect(partial(self.show_page, "Enrol"))

    def _switch_to(self, gallery: GalleryStore, samples: Path | None = None) -> None:
        old = self.workspace
        try:
            new = Workspace(gallery, old.samples if gallery.path == old.gallery.path else samples)
        except StatureError:
            gallery.close()
            raise
        old.close()
        if not new.samples:
            self._demo.close()
        for menu in self._menus:
            menu.deleteLater()
        self._build(new)

    def _connect(self) -> None:
        if self._may_interrupt() and self._may_leave():
            dialog = ConnectDialog(self, self.workspace.jobs)
            dialog.choice()
            if dialog.gallery:
                self._switch_to(dialog.gallery)
                if dialog.remark:
                    Notice(self, dialog.remark, "Connected")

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

    def _follow_restore(self) -> None:
        """Start afresh once no question is open and no long work runs. Each poll asks again."""
        old = self.workspace
        on_top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if (on_top and not isinstance(on_top, Notice)) or any(j.title for j in old.jobs.running):
            return

        def show(gallery: GalleryStore) -> None:
            source = old.live.session and old.live.spec
            self._switch_to(gallery)
            self.workspace.announced.emit("A backup was restored, so the gallery was opened again.")
            if source:
                self.workspace.live.start(source)

        old.jobs.start(Job(lambda _: open_gallery(old.gallery.path), show, "Opening"))

    def _allow_use(self, allowed: bool) -> None:
        for part in (self.sidebar, self.pages, *self._menus):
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
        """Once, though every part of a page may fail for the same reason."""
        if not any(n.isVisible() and n.message == message for n in self.findChildren(Notice)):
            Notice(self, message)

    def _toggle_theme(self) -> None:
        THEME.apply(dark=not THEME.is_dark)
        QSettings().setValue("dark", THEME.is_dark)
