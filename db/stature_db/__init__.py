"""A gallery's SQLite file: its tables, its engine and its migrations."""

from stature_db.database import Database
from stature_db.errors import StorageError

__all__ = ["Database", "StorageError"]
