"""Drawing a report from the command line, where there may be no display."""

import sys
from pathlib import Path

from PySide6.QtCore import QLoggingCategory
from PySide6.QtWidgets import QApplication

from stature.reports.html.document import Report, write_html


def save_report(report: Report, path: Path) -> None:
    # Elsewhere there is always a display, and Qt's offscreen platform finds no fonts.
    offscreen = ["-platform", "offscreen"] if sys.platform == "linux" else []
    QLoggingCategory.setFilterRules("default.warning=false")  # it warns of each unseen window
    application = QApplication.instance() or QApplication(["stature", *offscreen])
    write_html(report.html(), path)
    application.processEvents()
