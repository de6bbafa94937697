"""The two ways to open the window. Qt is imported only here, and only when they are used."""

from pathlib import Path


def open_window(gallery_path: Path) -> None:
    raise NotImplementedError


def demo() -> None:
    """Open a throwaway gallery of simulated people."""
    raise NotImplementedError
