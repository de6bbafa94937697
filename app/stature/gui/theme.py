"""The colour scheme in force."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from stature.gui.icons import icon
from stature.reports.colours import DARK, LIGHT, Colours
from stature_resources import FOLDER

_ROLES = {
    QPalette.ColorRole.Window: "window",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Base: "card",
    QPalette.ColorRole.AlternateBase: "raised",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.PlaceholderText: "muted",
    QPalette.ColorRole.Button: "raised",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.Highlight: "selection",
    QPalette.ColorRole.HighlightedText: "text",
    QPalette.ColorRole.Link: "accent_text",
}


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours: Colours = DARK
        self.style_sheet = ""

    @property
    def is_dark(self) -> bool:
        return self.colours is DARK

    def apply(self, *, dark: bool) -> None:
        self.colours = DARK if dark else LIGHT
        values = asdict(self.colours)
        palette = QPalette(QColor(self.colours.raised), QColor(self.colours.window))
        for role, name in _ROLES.items():
            palette.setColor(role, QColor(values[name]))
        for role in (QPalette.ColorRole.Text, QPalette.ColorRole.WindowText):
            palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(self.colours.faint))
        folder = FOLDER / "theme"
        sheet = Template((folder / "style.qss").read_text(encoding="utf-8"))

        application = QApplication.instance()
        assert isinstance(application, QApplication)
        # This reaches what Qt does not draw, such as the title bar on Windows.
        application.styleHints().setColorScheme(
            Qt.ColorScheme.Dark if dark else Qt.ColorScheme.Light
        )
        application.setPalette(palette)
        self.style_sheet = sheet.substitute(values, folder=folder.as_posix())
        self.changed.emit()

    def dress(self, widget: QWidget) -> None:
        """Keep a finished widget in the style sheet, restyling it only when it is on show.

        A sheet on the whole application would restyle a widget each time it gains a parent, and
        every hidden page at each change of theme: half a second in all.
        """
        _Dresser(widget)

    def icon(self, name: str, colour: str = "muted") -> QIcon:
        """A Material Design icon in one of the scheme's colours, by its field's name."""
        shade = "white" if colour == "white" else getattr(self.colours, colour)
        return icon(name, shade, self.colours.faint)


class _Dresser(QObject):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self._dress()
        THEME.changed.connect(self._dress_when_shown)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Show:
            self._dress()
        return False

    def _dress_when_shown(self) -> None:
        if self._widget.isVisible():
            self._dress()
        else:
            self._widget.installEventFilter(self)

    def _dress(self) -> None:
        self._widget.removeEventFilter(self)
        self._widget.setStyleSheet(THEME.style_sheet)


THEME = Theme()
