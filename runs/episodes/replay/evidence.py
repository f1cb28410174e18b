"""Where in a replay to look at each piece of a finding's evidence."""

from dataclasses import dataclass

from benchmark.grading import Finding
from benchmark.grading.verdict import Sighting
from benchmark.scenario.evidence import RecordName
from runs.episodes.replay.world.state import Look

LINKS_SHOWN = 4


@dataclass(frozen=True)
class EvidenceLink:
    """`step` and `look` open the record: where it was seen, or else where it arrived or the agent went wrong."""

    sighting: Sighting
    step: int
    look: str


def evidence_links(finding: Finding, last_step: int) -> tuple[list[EvidenceLink], list[EvidenceLink]]:
    """Those to show, with the unseen first, and those to fold away."""
    links = []
    for sighting in sorted(finding.evidence, key=lambda sighting: sighting.step is not None):
        step = next(n for n in (sighting.step, sighting.arrived, finding.step, last_step) if n is not None)
        look = Look(*RecordName.parse(sighting.record)).query() if sighting.record else ""
        links.append(EvidenceLink(sighting, step, look))
    return links[:LINKS_SHOWN], links[LINKS_SHOWN:]
