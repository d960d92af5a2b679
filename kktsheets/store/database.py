"""The databases in records/: opened for one transaction at a time, so that nobody holds it for long."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from generator.errors import InputError
from kktsheets.store.issued import damaged, newer

_PATIENCE = 60  # seconds


@cache
def _migrations(schema: str) -> list[Path]:
    return sorted((Path(__file__).with_name("schema") / schema).glob("*.sql"), key=lambda path: int(path.stem))


@contextmanager
def transaction(path: Path, writing: bool = False, schema: str = "") -> Iterator[sqlite3.Connection]:
    """All of it is stored, or none. The journal is SQLite's plain one: its log would not work on a network drive."""
    try:
        where = path if writing or path.exists() else ":memory:"
        with closing(sqlite3.connect(where, timeout=_PATIENCE, isolation_level=None)) as connection:
            _migrate(connection, path, _migrations(schema))
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield connection
            connection.execute("COMMIT")
    except sqlite3.OperationalError as error:
        raise InputError(f"{path} cannot be used ({error}); nothing in it was changed") from None
    except sqlite3.DatabaseError as error:
        raise damaged(path, error) from None


def _migrate(connection: sqlite3.Connection, path: Path, migrations: list[Path]) -> None:
    def version() -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    if version() == len(migrations):
        return
    connection.execute("BEGIN IMMEDIATE")
    if version() > len(migrations):
        raise newer(path)
    for migration in migrations[version() :]:
        for statement in migration.read_text(encoding="utf-8").split(";\n"):
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {len(migrations)}")
    connection.execute("COMMIT")


def copy(path: Path, to: Path) -> None:
    with transaction(path) as source, closing(sqlite3.connect(to)) as target:
        source.backup(target)
