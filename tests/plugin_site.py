"""Installing plug-ins for one test, without pip."""

import importlib
import shutil
import sys
import tomllib
from pathlib import Path

from stature import plugins

EXAMPLE = Path(__file__).parents[1] / "examples" / "stature-example"


class Site:
    """A folder on the path, which holds one installed package."""

    def __init__(self, folder):
        self._folder, self._metadata = folder, folder / "extra-1.0.dist-info"
        self._modules = []

    def install_example(self):
        project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
        source = (EXAMPLE / "stature_example.py").read_text()
        self.install(project["entry-points"], stature_example=source)

    def install(self, groups, **modules):
        self._metadata.mkdir(exist_ok=True)
        (self._metadata / "METADATA").write_text("Name: extra\nVersion: 1.0\n")
        with (self._metadata / "entry_points.txt").open("w") as listing:
            for group, entries in groups.items():
                print(
                    f"[{group}]",
                    *(f"{k} = {v}" for k, v in entries.items()),
                    sep="\n",
                    file=listing,
                )
        for name, source in modules.items():
            (self._folder / f"{name}.py").write_text(source)
            self._modules.append(name)
        self.restart()

    def uninstall(self):
        shutil.rmtree(self._metadata, ignore_errors=True)
        for name in self._modules:
            sys.modules.pop(name, None)
        self.restart()

    def restart(self):
        """Forget what a new process would not know."""
        importlib.invalidate_caches()
        plugins._finder.cache_clear()
        plugins._group_entries.cache_clear()
        plugins._problems.clear()
