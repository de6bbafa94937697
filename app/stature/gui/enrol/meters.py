"""How much a take has gathered so far."""

from PySide6.QtWidgets import QProgressBar, QWidget

from stature.gui.widgets.layouts import STRETCH, column, row
from stature.gui.widgets.text import label, set_tone, tooltip
from stature.live.coaching import (
    DIRECTIONS_WANTED,
    SECONDS_WANTED,
    STEPS_WANTED,
    Coverage,
    Direction,
)


class Meter(QWidget):
    def __init__(self, title: str, wanted: float, tip: str) -> None:
        super().__init__()
        self._wanted = wanted
        self.figure, self._bar = label(role="muted"), QProgressBar(textVisible=False, maximum=100)
        self.setToolTip(tooltip(tip))
        self.setLayout(column(row(label(title), STRETCH, self.figure), self._bar, spacing=4))

    def show_amount(self, amount: float) -> None:
        self.figure.setText(f"{min(int(amount), self._wanted):.0f} of {self._wanted:.0f}")
        self._bar.setValue(min(round(100 * amount / self._wanted), 100))
        set_tone(self._bar, "good" if amount >= self._wanted else "")


class CoverageMeters(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.seconds = Meter(
            "Usable seconds", SECONDS_WANTED, "Time in which the sensor saw their feet."
        )
        self.steps = Meter("Steps", STEPS_WANTED, "Steps found in the usable frames.")
        self.directions = Meter(
            "Directions",
            DIRECTIONS_WANTED,
            "The sensor measures a body differently from each side.",
        )
        self._chips = {each: label(each.capitalize(), "chip") for each in Direction}
        toward, left, away, right = self._chips.values()
        chips = column(
            row((toward, 1), (away, 1), spacing=4), row((left, 1), (right, 1), spacing=4), spacing=4
        )
        self.setLayout(column(self.seconds, self.steps, self.directions, chips, spacing=10))
        self.show_coverage(Coverage())

    def show_coverage(self, coverage: Coverage) -> None:
        self.seconds.show_amount(coverage.seconds)
        self.steps.show_amount(coverage.steps)
        self.directions.show_amount(len(coverage.directions))
        for direction, chip in self._chips.items():
            covered = direction in coverage.directions
            chip.say(f"{'✓ ' * covered}{direction.capitalize()}", "good" if covered else "")
