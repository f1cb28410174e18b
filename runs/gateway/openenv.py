"""OpenEnv's step results and state, which its WebSocket and HTTP routes share."""

from benchmark.simulation import Json
from runs.gateway.messages import ListTools, Reset, as_object, read_action
from runs.gateway.reports import Report, reward_of
from runs.gateway.session import Session
from runs.models import GatewaySession

NEXT_STEP = "Reset to start another."
_ERROR_TYPES = {"validation_error": "invalid_args", "format_error": "invalid_args"}


def reset(session: Session, given: Json) -> dict[str, Json]:
    """The observation has no `tools`, or MCPToolClient would drop its other fields."""
    report = session.reset(Reset.from_json(as_object(given, "data")))
    identity = _identity(session, report.session)
    reward = report.reward if report.is_done else None
    return _step_result(report.beside_result() | {"session_id": session.name}, identity, reward, report.is_done)


def step(session: Session, given: Json) -> dict[str, Json]:
    action = read_action(given)
    if isinstance(action, ListTools):
        tools = [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in session.tools()]
        row = session.row()
        return {"observation": {"tools": tools}, "reward": None, "done": row is not None and row.end is not None}
    report = session.call(action)
    beside = report.beside_result()
    called = {"tool_name": action.tool_name, "result": tool_result(report), "error": _error(report)}
    # MCPToolClient keeps only the metadata of what stands beside a result.
    identity = _identity(session, report.session) if report.is_done else {}
    return _step_result(called | beside, beside | identity, report.reward, report.is_done)


def state(session: Session) -> dict[str, Json]:
    row = session.row()
    if row is None or row.attempt is None:
        return {"episode_id": None, "step_count": 0, "session_id": session.name, "done": False}
    ended = {"done": True, "reward": reward_of(row.end), **row.end} if row.end else {"done": False}
    return {**_identity(session, row), "step_count": row.calls, **ended}


def tool_result(report: Report) -> dict[str, Json]:
    is_error = report.error is not None
    return {
        "content": [{"type": "text", "text": text} for text in report.texts(of_call=True, next_step=NEXT_STEP)],
        "structured_content": {"error": report.error} if is_error else {"result": report.result},
        "data": report.result,
        "is_error": is_error,
        "meta": None,
    }


def _error(report: Report) -> dict[str, str] | None:
    """Exactly the two keys and one of the types that stock clients can parse. The whole error is in the result."""
    error = report.error
    if not isinstance(error, dict):
        return None if error is None else {"error_type": "execution_error", "message": error}
    is_unknown_tool = error["error_type"] == "not_found" and "similar" in error["details"]
    kind = "tool_not_found" if is_unknown_tool else _ERROR_TYPES.get(error["error_type"], "execution_error")
    return {"error_type": kind, "message": error["message"]}


def _identity(session: Session, row: GatewaySession) -> dict[str, Json]:
    """A ranked run withholds the scenario's name, which would give away its kind and, if public, its reference."""
    known: dict[str, Json] = {"session_id": session.name, "episode_id": row.label or str(row.attempt)}
    if row.episode_id:
        known["replay"] = f"/episodes/{row.episode_id}/"
    if session.gateway.is_ranked:
        return known
    place = session.gateway.places[row.place]
    return known | {
        "scenario": place.scenario(row.seed).name,
        "split": place.split and place.split.name,
        "seed": row.seed,
    }


def _step_result(observation: Json, metadata: Json, reward: float | None, done: bool) -> dict[str, Json]:
    return {"observation": observation | {"metadata": metadata}, "reward": reward, "done": done, "metadata": metadata}
