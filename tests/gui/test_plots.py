from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from stature.errors import FileError
from stature.gui.widgets.plot_view import PlotView
from stature.reports.headless import save_plot
from stature.reports.plots.matrix import draw_matrix


def curve(canvas):
    canvas.describe("A curve", "Seconds")
    canvas.line([0, 1, 2], [1, 3, 2], canvas.colours.accent, "Left")
    canvas.dots([1], [3], canvas.colours.bad)


def matrix(people):
    def draw(canvas):
        names, values = [f"<b>Zoë & {each}" for each in range(people)], np.eye(people)
        colour = canvas.colours.accent
        draw_matrix(canvas, 7 * values, values, colour, rows=names, columns=names, figure=str)

    return draw


def shown(qtbot, drawing):
    plot = PlotView()
    qtbot.addWidget(plot)
    plot.resize(700, 400)
    plot.show()
    plot.draw(drawing)
    qtbot.waitUntil(lambda: bool(plot.canvas.item.items))
    plot.grab()
    return plot


def scroll(plot, notches):
    port = plot.canvas.view.viewport()
    at, turn = QPointF(port.rect().center()), QPoint(0, 120 * notches)
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    event = QWheelEvent(
        at, port.mapToGlobal(at), QPoint(), turn, *keys, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(port, event)


def texts_in(path):
    return [each.text.strip() for each in ElementTree.parse(path).findall(".//{*}text")]


def test_the_wheel_zooms_and_there_is_a_way_back(qtbot):
    plot = shown(qtbot, curve)
    view = plot.canvas.item.vb
    whole = np.array(view.viewRange())
    scroll(plot, -3)
    assert np.allclose(view.viewRange(), whole)
    assert not plot.reset_button.isVisible()

    scroll(plot, 3)
    assert (np.diff(view.viewRange()) < np.diff(whole)).all()
    assert plot.reset_button.isVisible()
    plot.reset_button.click()
    assert np.allclose(view.viewRange(), whole)
    assert not plot.reset_button.isVisible()

    plot.draw(matrix(30))
    assert np.allclose(view.viewRange(), [[-0.5, 29.5]] * 2)


@pytest.mark.parametrize("people", [5, 30, 164])
def test_cells_are_square_at_any_size(qtbot, people):
    plot = shown(qtbot, matrix(people))
    for size in ((900, 500), (300, 420)):
        plot.resize(*size)
        qtbot.wait(10)
        area = plot.canvas.item.vb.geometry()
        assert area.width() == pytest.approx(area.height(), abs=1)
        assert area.right() < size[0]


def test_a_saved_matrix_has_its_names_as_plain_text(qapp, tmp_path):
    save_plot(matrix(5), tmp_path / "matrix.svg")
    texts = texts_in(tmp_path / "matrix.svg")
    assert (texts.count("<b>Zoë & 4"), texts.count("7.0")) == (2, 5)


def test_plots_save_by_suffix(qapp, tmp_path):
    for name, start in {"a.png": b"\x89PNG", "a.PDF": b"%PDF", "a.svg": b"<?xml"}.items():
        save_plot(curve, tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert {"A curve", "Seconds"} <= set(texts_in(tmp_path / "a.svg"))
    assert b"<image" not in (tmp_path / "a.svg").read_bytes()
    with pytest.raises(FileError, match="saved as"):
        save_plot(curve, tmp_path / "a.txt")
