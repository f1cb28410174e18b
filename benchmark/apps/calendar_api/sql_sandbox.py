"""Runs SQL from scenario files where it can do no harm.

A short statement can take any amount of memory to compile, and SQLite cannot bound that for one connection. So SQL is
first run in a process of its own, under a cap. A query that came back from there compiles the same way ever after.
"""

import marshal
import subprocess
import sys
from datetime import datetime

from benchmark.apps.calendar_api import sql_database
from benchmark.apps.calendar_api.sql_database import TOO_SLOW, Row, Tables
from benchmark.simulation import InputError

_harmless_queries: set[str] = set()


def select(queries: list[str], tables: Tables, now: datetime, after_script: str = "") -> list[list[Row]]:
    """The rows of each query. 'now' is the wall clock of `now`, and a fault in the SQL is an InputError."""
    job = f"{now:%Y-%m-%d %H:%M:%S}", tables, after_script, queries
    is_harmless = not after_script and _harmless_queries.issuperset(queries)
    answer = sql_database.run(*job) if is_harmless else _in_own_process(job)
    if isinstance(answer, str):
        raise InputError(answer)
    if not after_script:
        _harmless_queries.update(queries)
    return answer


def _in_own_process(job: tuple[str, Tables, str, list[str]]) -> list[list[Row]] | str:
    command = [sys.executable, "-I", "-S", sql_database.__file__]
    done = subprocess.run(command, input=marshal.dumps(job), capture_output=True, check=False)
    if done.returncode > 0:
        raise RuntimeError(f"The process for SQL failed: {done.stderr.decode(errors='replace')[-500:]}")
    answer: list[list[Row]] | str = TOO_SLOW if done.returncode else marshal.loads(done.stdout)
    return answer
