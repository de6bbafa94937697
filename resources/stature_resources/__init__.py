"""Files that ship with Stature: its icon, its themes and the population prior."""

from pathlib import Path

FOLDER = Path(__file__).parent
