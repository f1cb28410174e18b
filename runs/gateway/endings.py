"""What an agent is told when its episode is over."""

from benchmark.episode import Episode
from benchmark.grading import Verdict
from benchmark.simulation import Json

End = dict[str, Json]


def told_of_verdict(episode: Episode, verdict: Verdict, *, is_ranked: bool) -> End:
    """Findings quote the reference, and a ranked run meets each scenario again in other splits and repeats."""
    end = _end(verdict.outcome, episode.ending)
    return end if is_ranked else end | {"credit": verdict.credit, "findings": verdict.to_dict()["findings"]}


def told_of_abandoning(reason: str) -> End:
    return _end("fail", "abandoned") | {"reason": reason}


def told_of_fault(owner: str) -> End:
    """The fault's own words may quote the reference."""
    return _end("errored", None) | {"reason": f"a fault of the {owner}, not of the agent"}


def reward_of(end: End) -> float:
    return float(end["outcome"] == "pass")


def worded(end: End) -> str:
    return f"The episode is over. Outcome: {end['outcome']}" + (f" ({end['reason']})." if "reason" in end else ".")


def _end(outcome: str, ending: str | None) -> End:
    return {"outcome": outcome, "ungraded": outcome not in ("pass", "fail"), "ending": ending}
