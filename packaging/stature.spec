# Builds a folder that runs without Python: pyinstaller packaging/stature.spec

import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from stature.libraries import OPENCV, TENSORFLOW_BUILDS, installed_versions

ROOT = Path(SPECPATH).parent


def windows_icon():
    """The SVG as an .ico, in every size that Explorer and the taskbar show."""
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ROOT / "resources" / "stature_resources" / "icon.svg"))
    reader.setScaledSize(QSize(256, 256))
    drawn, icon = Path(workpath, "icon.png"), Path(workpath, "icon.ico")
    reader.read().save(str(drawn))
    Image.open(drawn).save(icon)
    return str(icon)


data = [
    *collect_data_files("stature_resources"),
    # Lazily imported packages list their names in stubs.
    *collect_data_files("stature", includes=["**/*.pyi"]),
    # Alembic runs the migrations from their files.
    *collect_data_files("stature_db", subdir="migrations", include_py_files=True, excludes=["**/*.pyc"]),
    *collect_data_files("qtawesome", includes=["fonts/materialdesignicons6*"]),
    *copy_metadata("qtawesome"),
]
if OPENCV.is_installed:
    data += collect_data_files("cv2", includes=["data/haarcascade_frontalface_alt2.xml"])
# Reports state these versions.
for distribution in installed_versions(
    "stature", "numpy", "scikit-learn", *TENSORFLOW_BUILDS, "PySide6-Essentials"
):
    data += copy_metadata(distribution)

drivers = [name for name in ("kinect_next", "pykinect_azure") if find_spec(name)]

analysis = Analysis(
    [str(ROOT / "app" / "stature" / "__main__.py")],
    pathex=[str(ROOT / source) for source in ("app", "db", "resources")],
    datas=data,
    hiddenimports=[*collect_submodules("stature"), "alembic.op", "alembic.context", *drivers],
    # TensorFlow compiles the training loop from its source.
    module_collection_mode={"stature.identifiers.networks": "pyz+py"},
    excludes=["hypothesis", "mypy", "pandas", "pytest", "tkinter"],
)
code = PYZ(analysis.pure)
icon = windows_icon() if sys.platform == "win32" else None
# On Windows a program either always opens a console or can never print, so there is one of each.
consoles = {"stature": True, "stature-window": False} if icon else {"stature": True}
programs = [
    EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="stature")
