"""A throwaway in-memory SQLite database for SQL from scenario files: no files, no wall clock, and limits.

It is also run as a script, so it imports only the standard library.
"""

import marshal
import sqlite3
import sys
import time
from contextlib import closing, suppress
from functools import partial
from math import inf
from random import Random
from typing import Any

CPU_SECONDS = 2.0
MOST_ROWS = 200_000
MOST_BYTES = 128 * 2**20
LONGEST_VALUE = 100_000
MOST_MEMORY = 512 * 2**20
TOO_SLOW = f"it ran for more than {CPU_SECONDS:g} seconds"

Row = dict[str, Any]
Tables = dict[str, tuple[list[str], list[Row]]]
"""By name: the columns' declarations, and the rows."""

_KILLED_AFTER = 10
_STEPS_BETWEEN_LOOKS = 100
_PAGE_BYTES = 4096
_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_NEVER = {sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_CREATE_VTABLE}
_CLOCK_FUNCTIONS = ("date", "time", "datetime", "julianday", "unixepoch", "strftime")
_CLOCK_KEYWORDS = {"current_date": "date", "current_time": "time", "current_timestamp": "datetime"}
_SLOW_FUNCTIONS = (
    *(("like", 2), ("like", 3), ("glob", 2), ("instr", 2), ("replace", 3)),
    *(("trim", 2), ("ltrim", 2), ("rtrim", 2), ("json_patch", 2)),
)
"""One call can take a second, and SQLite looks at the time only between rows. So we look before each."""


class _Refused(Exception):
    pass


class _Database:
    """`calculator` has SQLite's own functions, for those that are replaced in `database`."""

    def __init__(self, database: sqlite3.Connection, calculator: sqlite3.Connection, now: str) -> None:
        self._database, self._calculator, self._now = database, calculator, now
        self._deadline = inf
        self._replace_functions()
        for schema in ("main", "temp"):
            database.execute(f"PRAGMA {schema}.max_page_count = {MOST_BYTES // _PAGE_BYTES}")
        database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        database.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, 200)
        calculator.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 1000)
        calculator.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)

    def load(self, table: str, columns: list[str], rows: list[Row]) -> None:
        """For our own tables, before anybody else's SQL runs."""
        self._database.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
        names = [column.split()[0] for column in columns]
        values = ([row.get(name) for name in names] for row in rows)
        self._database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(names))})", values)

    def run_script(self, script: str) -> None:
        self._limit(writable=True)
        self._database.executescript(script)

    def select(self, sql: str) -> list[Row]:
        self._limit(writable=False)
        cursor = self._database.execute(sql)
        if cursor.description is None:
            raise _Refused("it is not a SELECT statement")
        names: list[str] = []
        for position, column in enumerate(cursor.description):
            names.append(f"{column[0]}:{position}" if column[0] in names else column[0])
        rows: list[Row] = []
        size = 0
        for values in cursor:
            size += sum(len(value) if isinstance(value, str | bytes) else 8 for value in values)
            if len(rows) == MOST_ROWS or size > MOST_BYTES:
                raise _Refused(f"it gives more than {MOST_ROWS:,} rows or {MOST_BYTES // 2**20} MB")
            rows.append({name: v.hex() if isinstance(v, bytes) else v for name, v in zip(names, values, strict=True)})
        return rows

    def reason_for(self, error: Exception) -> str:
        if self._is_late():
            return TOO_SLOW
        if isinstance(error, MemoryError):
            return f"it needs more than {MOST_MEMORY // 2**20} MB of memory"
        reasons = {
            sqlite3.SQLITE_AUTH: "it is not allowed: a query may only read, and no SQL may attach a file",
            sqlite3.SQLITE_FULL: f"it stores more than {MOST_BYTES // 2**20} MB",
            sqlite3.SQLITE_TOOBIG: f"a value or row in it has more than {LONGEST_VALUE:,} bytes",
        }
        return reasons.get(getattr(error, "sqlite_errorcode", 0), f"SQLite says: {str(error)[:120]}")

    def _limit(self, *, writable: bool) -> None:
        def authorize(action: int, table: str | None, *_: str | None) -> int:
            if self._is_late():
                return sqlite3.SQLITE_DENY
            if action == sqlite3.SQLITE_PRAGMA and writable:
                return sqlite3.SQLITE_IGNORE
            # SQLite asks to update its catalogue when a query first uses json_each.
            is_read = action in _READS or (action == sqlite3.SQLITE_UPDATE and table == "sqlite_master")
            return sqlite3.SQLITE_OK if is_read or (writable and action not in _NEVER) else sqlite3.SQLITE_DENY

        # This thread's own CPU time, so that a busy machine changes no verdict.
        self._deadline = time.thread_time() + CPU_SECONDS
        self._database.set_authorizer(authorize)
        self._database.set_progress_handler(self._is_late, _STEPS_BETWEEN_LOOKS)
        self._database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)

    def _is_late(self) -> bool:
        return time.thread_time() > self._deadline

    def _replace_functions(self) -> None:
        define, chance = self._database.create_function, Random(0)
        for name in _CLOCK_FUNCTIONS:
            define(name, -1, partial(self._at_fixed_time, name), deterministic=True)
        for keyword, name in _CLOCK_KEYWORDS.items():
            define(keyword, 0, partial(self._at_fixed_time, name), deterministic=True)
        for name, arguments in _SLOW_FUNCTIONS:
            define(name, arguments, partial(self._calculate, name), deterministic=True)
        # So that importing a seed again gives the same world.
        define("random", 0, lambda: chance.getrandbits(64) - 2**63)
        define("randomblob", 1, lambda size: chance.randbytes(min(max(int(size or 1), 1), LONGEST_VALUE + 1)))

    def _at_fixed_time(self, function: str, *args: Any) -> Any:
        given = [*args, "now"] if len(args) == (function == "strftime") else args
        fixed = [self._now if str(arg).lower() == "now" else arg for arg in given]
        # These two would bring in the machine's time zone.
        return self._calculate(function, *(arg for arg in fixed if str(arg).lower() not in ("localtime", "utc")))

    def _calculate(self, function: str, *args: Any) -> Any:
        if self._is_late():
            raise TimeoutError
        return self._calculator.execute(f"SELECT {function}({', '.join('?' * len(args))})", args).fetchone()[0]


def run(now: str, tables: Tables, script: str, queries: list[str]) -> list[list[Row]] | str:
    """The rows of each query once the script has run, or what is wrong."""
    with (
        closing(sqlite3.connect(":memory:", isolation_level=None)) as connection,
        closing(sqlite3.connect(":memory:")) as calculator,
    ):
        database = _Database(connection, calculator, now)
        try:
            for table, (columns, rows) in tables.items():
                database.load(table, columns, rows)
            if script:
                database.run_script(script)
            return list(map(database.select, queries))
        except _Refused as refusal:
            return str(refusal)
        except (sqlite3.Error, ValueError, OverflowError, MemoryError) as error:
            return database.reason_for(error)


if __name__ == "__main__":
    import resource

    for kind, most in (
        (resource.RLIMIT_AS, MOST_MEMORY),
        (resource.RLIMIT_CPU, _KILLED_AFTER),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError, OSError):  # A cap may be lower already, and macOS has none on memory.
            resource.setrlimit(kind, (most, most))
    sys.stdout.buffer.write(marshal.dumps(run(*marshal.loads(sys.stdin.buffer.read()))))
