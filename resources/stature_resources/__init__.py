"""Files that ship with Stature: its icon, its themes, the frame encoder and the prior."""

from pathlib import Path

FOLDER = Path(__file__).parent
