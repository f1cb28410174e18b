"""A throwaway in-memory SQLite database for SQL from scenario files: no files, no wall clock, and limits."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from math import inf
from random import Random

from benchmark.simulation import InputError, Json

CPU_SECONDS = 2.0
MOST_ROWS = 200_000
MOST_BYTES = 128 * 2**20
LONGEST_VALUE = 100_000
MOST_FUNCTION_CALLS = 5_000
"""As written in one statement. SQLite keeps each constant one's result until the statement ends."""

Row = dict[str, Json]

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


class Sandbox:
    """`calculator` has SQLite's own functions, for those that are replaced in `database`."""

    def __init__(self, database: sqlite3.Connection, calculator: sqlite3.Connection, now: datetime) -> None:
        self._database, self._calculator, self._now = database, calculator, f"{now:%Y-%m-%d %H:%M:%S}"
        self._deadline, self._function_calls = inf, 0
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
            raise InputError("it is not a SELECT statement")
        names: list[str] = []
        for position, column in enumerate(cursor.description):
            names.append(f"{column[0]}:{position}" if column[0] in names else column[0])
        rows: list[Row] = []
        size = 0
        for values in cursor:
            size += sum(len(value) if isinstance(value, str | bytes) else 8 for value in values)
            if len(rows) == MOST_ROWS or size > MOST_BYTES:
                raise InputError(f"it gives more than {MOST_ROWS:,} rows or {MOST_BYTES // 2**20} MB")
            rows.append({name: v.hex() if isinstance(v, bytes) else v for name, v in zip(names, values, strict=True)})
        return rows

    def reason_for(self, error: Exception) -> str:
        if self._is_late():
            return f"it ran for more than {CPU_SECONDS:g} seconds"
        if self._function_calls > MOST_FUNCTION_CALLS:
            return f"one statement in it names more than {MOST_FUNCTION_CALLS:,} function calls"
        reasons = {
            sqlite3.SQLITE_AUTH: "it is not allowed: a query may only read, and no SQL may attach a file",
            sqlite3.SQLITE_FULL: f"it stores more than {MOST_BYTES // 2**20} MB",
            sqlite3.SQLITE_TOOBIG: f"a value or row in it has more than {LONGEST_VALUE:,} bytes",
        }
        return reasons.get(getattr(error, "sqlite_errorcode", 0), f"SQLite says: {str(error)[:120]}")

    def _limit(self, *, writable: bool) -> None:
        def authorize(action: int, table: str | None, *_: str | None) -> int:
            self._function_calls += action == sqlite3.SQLITE_FUNCTION
            if self._function_calls > MOST_FUNCTION_CALLS or self._is_late():
                return sqlite3.SQLITE_DENY
            if action == sqlite3.SQLITE_PRAGMA and writable:
                return sqlite3.SQLITE_IGNORE
            # SQLite asks to update its catalogue when a query first uses json_each.
            is_read = action in _READS or (action == sqlite3.SQLITE_UPDATE and table == "sqlite_master")
            return sqlite3.SQLITE_OK if is_read or (writable and action not in _NEVER) else sqlite3.SQLITE_DENY

        def next_statement(_sql: str) -> None:
            self._function_calls = 0

        # This thread's own CPU time, so that a busy machine changes no verdict.
        self._deadline = time.thread_time() + CPU_SECONDS
        self._database.set_authorizer(authorize)
        self._database.set_trace_callback(next_statement)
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

    def _at_fixed_time(self, function: str, *args: Json) -> Json:
        given = [*args, "now"] if len(args) == (function == "strftime") else args
        fixed = [self._now if str(arg).lower() == "now" else arg for arg in given]
        # These two would bring in the machine's time zone.
        return self._calculate(function, *(arg for arg in fixed if str(arg).lower() not in ("localtime", "utc")))

    def _calculate(self, function: str, *args: Json) -> Json:
        if self._is_late():
            raise TimeoutError
        return self._calculator.execute(f"SELECT {function}({', '.join('?' * len(args))})", args).fetchone()[0]


@contextmanager
def sandbox(now: datetime) -> Iterator[Sandbox]:
    """In it, 'now' is the wall clock of `now`, and a fault in the SQL is an InputError."""
    with (
        closing(sqlite3.connect(":memory:", isolation_level=None)) as database,
        closing(sqlite3.connect(":memory:")) as calculator,
    ):
        opened = Sandbox(database, calculator, now)
        try:
            yield opened
        except InputError:
            raise
        except (sqlite3.Error, ValueError, OverflowError) as error:
            raise InputError(opened.reason_for(error)) from None
