"""A passed episode as the start of a new reference."""

from accounts.models import User
from benchmark.proof.proposal import propose
from runs.models import StoredEpisode
from scenarios.editor.script import with_proposal
from scenarios.loader import load_scenario
from scenarios.models import Draft, ScenarioVersion


def draft_from(episode: StoredEpisode, author: User) -> Draft:
    """Always a new draft, so that no work in another one is lost."""
    version = episode.version
    scenario = load_scenario(version)
    proposal = propose(scenario, episode.load_steps())
    document = with_proposal(version.pinned_document() if scenario.document.world else scenario.to_json(), proposal)
    # A draft's snapshot is no version of the scenario of its name, but the current one may be.
    current = ScenarioVersion.objects.filter(current_of__name=proposal.name).first()
    based_on = version if version.scenario.current_id else current
    return Draft.objects.create(document=document, based_on=based_on, author=author, revision=1)
