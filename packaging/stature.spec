# Builds a folder that runs without Python: pyinstaller packaging/stature.spec

from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent

data = [
    *collect_data_files("stature_resources"),
    # Alembic runs the migrations from their files.
    *collect_data_files("stature_db", subdir="migrations", include_py_files=True, excludes=["**/*.pyc"]),
    *collect_data_files("qtawesome", includes=["fonts/materialdesignicons6*"]),
    *copy_metadata("qtawesome"),
    *collect_data_files("cv2", includes=["data/haarcascade_frontalface_alt2.xml"]),
]
# Reports state these versions.
for distribution in ("stature", "numpy", "scikit-learn", "tensorflow", "PySide6-Essentials"):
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
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="stature")
COLLECT(program, analysis.binaries, analysis.datas, name="stature")
