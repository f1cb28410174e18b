"""The user's files, held in memory."""

from benchmark.apps.files.app import Files, files_of
from benchmark.apps.files.paths import normal_path
from benchmark.apps.files.records import File

__all__ = ["File", "Files", "files_of", "normal_path"]
