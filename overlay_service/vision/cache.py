"""Embeddings kept between runs, by the picture's hash and the model's. Deleting the file loses only time."""

import hashlib
import logging
import os
import sqlite3
from pathlib import Path

import numpy as np

from overlay_service.geometry import Grid

log = logging.getLogger(__name__)

FORMAT_VERSION = 1  # In the file's name, so that releases never misread or overwrite one another's.
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp TEXT, picture TEXT);
CREATE TABLE IF NOT EXISTS embeddings (picture TEXT, model TEXT, vector BLOB, PRIMARY KEY (picture, model));
"""


class EmbeddingCache:
    def __init__(self, data_dir: Path, model_digest: str) -> None:
        self._model = model_digest
        self._path = data_dir / "cache" / f"embeddings-v{FORMAT_VERSION}.sqlite"
        self._database: sqlite3.Connection | None = None
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._path, isolation_level=None)
            self._database.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def digest(self, path: Path) -> str:
        """The hash of a file's bytes, which are read only if the file has changed since last time."""
        status, key = path.stat(), os.fsencode(path.absolute())
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        known = self._ask("SELECT picture FROM files WHERE path = ? AND stamp = ?", key, stamp)
        if isinstance(known, str):
            return known
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        self._ask("REPLACE INTO files VALUES (?, ?, ?)", key, stamp, digest)
        return digest

    def get(self, digest: str) -> Grid | None:
        vector = self._ask("SELECT vector FROM embeddings WHERE picture = ? AND model = ?", digest, self._model)
        return np.frombuffer(vector, "<f2") if isinstance(vector, bytes) else None

    def put(self, digest: str, vector: Grid) -> None:
        self._ask("REPLACE INTO embeddings VALUES (?, ?, ?)", digest, self._model, vector.astype("<f2").tobytes())

    def _ask(self, statement: str, *values: str | bytes) -> object:
        try:
            row = self._database.execute(statement, values).fetchone() if self._database else None
        except sqlite3.Error as error:
            self._give_up(error)
            return None
        return row[0] if row else None

    def _give_up(self, error: Exception) -> None:
        log.warning("Going on without the cache %s (%s). Delete it, or choose another --data.", self._path, error)
        self.close()
