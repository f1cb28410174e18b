"""One agent's episodes in Gaia2's two layouts: the result folder, and the submission dataset."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from io import BytesIO

import orjson
import yaml

from benchmark.formats.archives import Member, file_name
from benchmark.formats.gaia2.dataset import DATASET_SPLIT
from benchmark.formats.gaia2.notes import NOTES, Notes
from benchmark.formats.gaia2.scores import Score, statistics_of
from benchmark.formats.gaia2.trace_writing import exception_of, write_lite_trace, write_trace
from benchmark.formats.recorded import Recorded
from benchmark.simulation import InputError, Json
from benchmark.simulation.plain import digest

SHARD_BYTES = 64 * 2**20

_STATUSES = {"pass": "success", "fail": "failed"}
_CONFIG_ENDINGS = {"standard": "", "agent2agent": "_a2a", "noise": "_noise"}
_COLUMNS = {
    **dict.fromkeys(("scenario_id", "task_id", "status", "data", "run_type", "config", "phase_name"), "string"),
    **dict.fromkeys(("run_config", "exception_type", "exception_message", "rationale"), "string"),
    "run_number": "int64",
    **dict.fromkeys(("score", "a2a_app_prop"), "float64"),
    **dict.fromkeys(("has_app_noise", "has_env_noise", "has_exception"), "bool"),
}


def result_folder(episodes: Iterable[Recorded], about: dict[str, Json]) -> Iterator[Member]:
    """`about` is the statistics' `metadata`. An episode whose scenario cannot be written has only its lite trace."""
    notes, scores, lines = Notes(), [], defaultdict[str, list[bytes]](list)
    for recorded in episodes:
        folder, name = f"{recorded.phase}/{file_name(recorded.config)}", recorded.scenario.name
        file = f"{file_name(name)}_run_{recorded.repeat + 1}_{digest([name, recorded.id])[:8]}.json"
        if trace := _trace(recorded, notes):
            yield f"{folder}/hf/{file}", trace
        yield f"{folder}/lite/{file}", orjson.dumps(write_lite_trace(recorded))
        scores.append(score := _score(recorded))
        line = {
            "task_id": name,
            "trace_id": f"{folder}/hf/{file}" if trace else None,
            "score": score.value,
            "metadata": _outcome(recorded, score),
        }
        lines[folder].append(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
    yield from ((f"{folder}/output.jsonl", b"".join(written)) for folder, written in lines.items())
    yield "benchmark_stats.json", _statistics(scores, about)
    yield NOTES, notes.text()


def check_submission_can_be_written() -> None:
    if find_spec("pyarrow") is None:
        raise InputError("a submission is in Parquet, which needs pyarrow: pip install 'rehearsal[datasets]'")


def submission(episodes: Iterable[Recorded], about: dict[str, Json]) -> Iterator[Member]:
    """Only one shard is held at a time, so give the episodes of one split together."""
    notes, scores, shards = Notes(), [], Counter[str]()
    rows: list[dict[str, Json]] = []
    config, size = "", 0

    def shard() -> Member:
        shards[config] += 1
        return f"{config}/{DATASET_SPLIT}-{shards[config] - 1:05}.parquet", _parquet(rows)

    for recorded in episodes:
        its_config = file_name(recorded.config) + _CONFIG_ENDINGS[recorded.phase]
        if rows and (its_config != config or size > SHARD_BYTES):
            yield shard()
            rows, size = [], 0
        scores.append(score := _score(recorded))
        trace = _trace(recorded, notes)
        rows.append(_row(recorded, score, trace))
        config, size = its_config, size + len(trace or b"")
    if rows:
        yield shard()
    yield "README.md", _card(shards, about)
    yield "computed_stats.json", _statistics(scores, about)
    yield NOTES, notes.text()


def _trace(recorded: Recorded, notes: Notes) -> bytes | None:
    if recorded.verdict and recorded.verdict.policy != "gaia2":
        notes.add("Verdicts", f"Some are the {recorded.verdict.policy} policy's, so ARE may give others.")
    notes.add_scenario(recorded.scenario)
    with suppress(InputError):
        return orjson.dumps(write_trace(recorded))
    return None


def _score(recorded: Recorded) -> Score:
    status = "exception" if recorded.error else _STATUSES.get(recorded.outcome, "no_validation")
    capability = recorded.config if recorded.phase == "standard" else f"{recorded.config}_{recorded.phase}"
    return Score(capability, recorded.scenario.name, recorded.repeat + 1, status)


def _outcome(recorded: Recorded, score: Score) -> dict[str, Json]:
    return {
        "scenario_id": score.scenario,
        "run_number": score.run_number,
        "status": score.status,
        **exception_of(recorded),
        "rationale": recorded.rationale,
    }


def _row(recorded: Recorded, score: Score, trace: bytes | None) -> dict[str, Json]:
    return _outcome(recorded, score) | {
        "task_id": score.scenario,
        "score": score.value,
        "data": trace,
        "config": recorded.config,
        "phase_name": recorded.phase,
        "run_config": recorded.settings.model_dump_json(),
        "a2a_app_prop": recorded.settings.agent2agent,
        "has_app_noise": recorded.settings.noise is not None,
        "has_env_noise": recorded.settings.noise is not None,
    }


def _parquet(rows: list[dict[str, Json]]) -> bytes:
    arrow, file = import_module("pyarrow"), BytesIO()
    table = arrow.Table.from_pylist(rows, arrow.schema(_COLUMNS.items()))
    import_module("pyarrow.parquet").write_table(table, file, compression="zstd")
    return file.getvalue()


def _statistics(scores: list[Score], about: dict[str, Json]) -> bytes:
    document = {"metadata": about | {"report_version": "3.0"}, "statistics": statistics_of(scores)}
    return orjson.dumps(document | {"run_configurations": []}, option=orjson.OPT_INDENT_2)


def _card(configs: Iterable[str], about: dict[str, Json]) -> bytes:
    listed = [
        {"config_name": config, "data_files": [{"split": DATASET_SPLIT, "path": f"{config}/{DATASET_SPLIT}-*"}]}
        for config in configs
    ]
    return (
        f"---\n{yaml.safe_dump({'configs': listed})}---\n\n# Gaia2 results of {about['model']}\n\n"
        f"Played and graded in Rehearsal. `computed_stats.json` has the scores, and `{NOTES}` what was left out.\n"
    ).encode()
