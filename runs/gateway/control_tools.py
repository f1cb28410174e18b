"""Two tools for clients that can only call tools: one to read the task, and one to start another episode."""

from benchmark.episode import OfferedTool, outside
from benchmark.simulation import Json
from runs.gateway.messages import CallTool, Reset, as_object
from runs.gateway.reports import Report, briefing, reward_of
from runs.gateway.served_url import Gateway
from runs.gateway.session import Session

GET_TASK, START_EPISODE = "Rehearsal__get_task", "Rehearsal__start_episode"
NEXT_STEP = f"To play another, call {START_EPISODE}."
LONGEST_DESCRIPTION = 1024

_READ = "Call this first. It gives your task from the user, the rules, and every notification so far."
_START = "Start a new episode in a fresh world, and get its task. Call it only once the last episode is over."
_HOW_IT_WORKS = (
    f"You have a task to do with these tools. Call {GET_TASK} first to read it. Notifications, and word that the "
    f"episode is over, follow the result of a call. {NEXT_STEP}"
)


def instructions(gateway: Gateway) -> str:
    known = _known_in_advance(gateway)
    if not known:
        return _HOW_IT_WORKS
    return f"Your task, from the user:\n{known['task']}\n\n{known['instructions']}\n\n{_HOW_IT_WORKS}"


def control_tools(gateway: Gateway) -> list[OfferedTool]:
    """Many hosts never show a model the instructions, so the task is in a description too, if it fits."""
    known = _known_in_advance(gateway)
    read = f"{_READ} The task: {known['task']}" if known else _READ
    wishes = {} if gateway.is_ranked else {"seed": {"type": "integer", "description": "Leave it out unless told."}}
    if gateway.url.suite_version_id and not gateway.is_ranked:
        wishes["scenario"] = {"type": "string", "description": "A scenario's name. Left out, the next."}
    return [
        OfferedTool(
            GET_TASK, read if len(read) <= LONGEST_DESCRIPTION else _READ, {"type": "object", "properties": {}}
        ),
        OfferedTool(START_EPISODE, _START, {"type": "object", "properties": wishes}),
    ]


def call_any(session: Session, params: dict[str, Json]) -> tuple[Report, bool]:
    """The report of a JSON-RPC `tools/call`, and whether the tool was the world's."""
    name, arguments = params.get("name"), params.get("arguments")
    if name == GET_TASK:
        return session.look(), False
    if name == START_EPISODE:
        # A model that calls it twice by mistake must not forfeit a ranked episode.
        if session.gateway.is_ranked and (row := session.row()) and row.is_playing:
            return session.look(), False
        return session.reset(Reset.from_json(as_object(arguments, "arguments"))), False
    action = CallTool.from_json({"tool_name": name, "arguments": {} if arguments is None else arguments})
    return session.call(action), True


def as_data(report: Report) -> dict[str, Json]:
    """Everything in a report. It repeats the reward for as long as the episode is the session's latest."""
    reward = reward_of(report.session.end) if report.is_done else None
    return {**report.beside_result(), "done": report.is_done, "reward": reward}


def _known_in_advance(gateway: Gateway) -> dict[str, str]:
    """A suite's task is told only when its episode starts, and with it the clock."""
    if gateway.url.serves_several:
        return {}
    episode = gateway.episode(0, gateway.url.seed)
    outside.begin(episode)
    return briefing(episode)
