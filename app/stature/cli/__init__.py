"""The command line: thin commands over `gallery`, `live` and `evaluation`."""

import multiprocessing
import os
from contextlib import nullcontext

from stature.cli.console import has_console, standing_in_for_console
from stature.tuning import keep_freed_memory, quick_imports


def main() -> None:
    multiprocessing.freeze_support()
    # Whatever Stature writes is about real people: galleries, exports and reports alike.
    os.umask(0o077)
    # Our matrices are small. Threads for them only spin, and starve the window and the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    keep_freed_memory()
    with nullcontext() if has_console() else standing_in_for_console():
        with quick_imports():
            from stature.cli.running import run

        run()
