"""A person's faces."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from stature.errors import FileError
from stature.features.face_detection import CROP_SHAPE
from stature.formats.pictures import PICTURE_SUFFIXES
from stature.gallery import (
    AddedPhoto,
    Profile,
    StoredFace,
    add_photos,
    list_faces,
    remove_face,
    set_keeps_faces,
)
from stature.gui.jobs import Job
from stature.gui.widgets.controls import Button, check_box
from stature.gui.widgets.dialogs import choose_files, confirm_loss
from stature.gui.widgets.layouts import STRETCH, column, row
from stature.gui.widgets.text import paragraph
from stature.gui.workspace import Workspace
from stature.progress import Progress
from stature.words import count_of

_PICTURE_FILES = f"Pictures ({' '.join(f'*{suffix}' for suffix in sorted(PICTURE_SUFFIXES))})"
_MOST_ERRORS_SHOWN = 3


class FacesPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._gallery = workspace, workspace.gallery
        self._person_id = 0
        self.switch = check_box(
            "Keep this person's faces", "Only small grey crops are kept, never the photos."
        )
        self.grid = QListWidget()
        self.grid.setViewMode(QListWidget.ViewMode.IconMode)
        self.grid.setMovement(QListWidget.Movement.Static)
        self.grid.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.grid.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.grid.setIconSize(QSize(*CROP_SHAPE[::-1]))
        self.add_button = Button(
            "Add photos…", lambda: self.add(choose_files(self, "Photos", _PICTURE_FILES))
        )
        self.remove_button = Button("Remove", self._remove, role="danger")
        self.advice, self.problems = paragraph(), paragraph()
        buttons = row(self.add_button, self.remove_button, STRETCH)
        self.setLayout(
            column(self.switch, self.advice, (self.grid, 1), self.problems, buttons, margins=10)
        )
        self.switch.clicked.connect(self._switch)
        self.grid.itemSelectionChanged.connect(
            lambda: self.remove_button.setEnabled(bool(self.grid.selectedItems()))
        )

    def show_profile(self, profile: Profile) -> None:
        if profile.person.id != self._person_id:
            self.problems.hide()
        self._person_id = person_id = profile.person.id
        self.switch.setChecked(profile.keeps_faces)
        self.add_button.setEnabled(profile.keeps_faces)
        self._show_faces([])
        self._workspace.jobs.start(
            Job(lambda _: list_faces(self._gallery, person_id), self._show_faces, slot=self)
        )

    def add(self, paths: Sequence[Path]) -> None:
        person_id = self._person_id
        if paths:
            self._workspace.edit(
                lambda progress: list(add_photos(self._gallery, person_id, paths, progress)),
                self._report,
                "Finding faces",
            )

    def _show_faces(self, faces: Sequence[StoredFace]) -> None:
        self.grid.clear()
        self.remove_button.setEnabled(False)
        for face in faces:
            height, width = face.pixels.shape
            image = QImage(
                face.pixels.tobytes(), width, height, width, QImage.Format.Format_Grayscale8
            )
            item = QListWidgetItem(QIcon(QPixmap.fromImage(image.copy())), "", self.grid)
            item.setToolTip("From a photo" if face.recording_id is None else "From a recording")
            item.setData(Qt.ItemDataRole.UserRole, face.id)
        if not self.switch.isChecked():
            self.advice.setText(
                "Off. With their consent, faces help to recognise them when they sit or turn."
            )
        else:
            self.advice.setText(
                f"{count_of(len(faces), 'face')}. Five or more, from the front, work best."
            )

    def _report(self, outcomes: Sequence[AddedPhoto | FileError]) -> None:
        errors = [
            f"{Path(each.path).name}: {each.cause}"
            for each in outcomes
            if isinstance(each, FileError)
        ]
        if (more := len(errors) - _MOST_ERRORS_SHOWN) > 0:
            errors[_MOST_ERRORS_SHOWN:] = [f"and {more} more"]
        self.problems.say("\n".join(errors), "bad")

    def _switch(self, keep: bool) -> None:
        text = "Their faces go for good, with every model fitted on them and the automatic backups."
        if (
            not keep
            and self.grid.count()
            and not confirm_loss(self, "Turn faces off?", text, "Erase faces")
        ):
            self.switch.setChecked(True)
            return
        self._workspace.edit(
            partial(set_keeps_faces, self._gallery, self._person_id, keep),
            lambda _: self._workspace.gallery_changed.emit(),
            "" if keep else "Erasing",
        )

    def _remove(self) -> None:
        ids = [item.data(Qt.ItemDataRole.UserRole) for item in self.grid.selectedItems()]

        def remove(_: Progress) -> None:
            for face_id in ids:
                remove_face(self._gallery, face_id)

        self._workspace.edit(remove)
