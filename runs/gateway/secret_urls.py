"""Makes and revokes gateway URLs."""

import hashlib
import re
import secrets
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import Role, User
from benchmark.episode import Settings
from benchmark.simulation import InputError
from runs.agents.built_in import add_built_in_agents
from runs.agents.roles import APP_AGENT, ModelRoles
from runs.gateway.expiry import close_session
from runs.lifecycle import controls
from runs.lifecycle.launch import LARGEST_SEED, Plan, plan_run
from runs.models import Agent, GatewayUrl, Run, StoredEpisode
from scenarios.loader import load_scenario
from scenarios.models import ScenarioVersion, SuiteVersion
from scenarios.models.fields import storable

DEFAULT_AGENT = "outside agent"
SECRET = re.compile(r"rhg1_[\w-]+", re.ASCII)


@dataclass(frozen=True)
class Offer:
    """What a URL is to serve, and to whom."""

    served: ScenarioVersion | SuiteVersion
    agent_name: str = ""
    ranked: bool = False
    records: bool = True
    repeats: int = 1
    seed: int = 0
    settings: Settings = field(default_factory=Settings)
    models: ModelRoles = field(default_factory=ModelRoles)


@dataclass(frozen=True)
class Issued:
    """The secret is not stored. `left_out` names the splits that cannot be served without app agents."""

    url: GatewayUrl
    secret: str
    left_out: list[str]

    def base_url(self, site: str) -> str:
        return f"{site.rstrip('/')}/gateway/{self.secret}"


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def issue(offer: Offer, author: User | None = None) -> Issued:
    """Raises InputError."""
    _check(offer)
    agent, run = _outside_agent(offer.agent_name.strip() or DEFAULT_AGENT, author), None
    left_out = []
    if isinstance(offer.served, SuiteVersion):
        plan = Plan(offer.served, [agent], offer.repeats, offer.seed, offer.settings, offer.models)
        plan.check(kinds=[Agent.Kind.OUTSIDE])
        left_out = _splits_left_out(plan, offer.ranked)
        if offer.ranked:
            run = plan_run(plan, author, StoredEpisode.Origin.GATEWAY)
    secret = f"rhg1_{secrets.token_urlsafe(32)}"
    url = GatewayUrl.objects.create(
        digest=digest_of(secret),
        ending=secret[-4:],
        version=offer.served if isinstance(offer.served, ScenarioVersion) else None,
        suite_version=offer.served if isinstance(offer.served, SuiteVersion) else None,
        agent=agent,
        run=run,
        records=offer.records,
        seed=offer.seed,
        settings=offer.settings.model_dump(mode="json"),
        **offer.models.fields,
        author=author,
    )
    return Issued(url, secret, left_out)


def revoke(url: GatewayUrl) -> None:
    """Episodes under way are abandoned, and what is left of a ranked run is cancelled."""
    GatewayUrl.objects.filter(pk=url.pk, revoked_at=None).update(revoked_at=timezone.now())
    for pk in url.sessions.exclude(expires_at=None).values_list("pk", flat=True):
        close_session(pk, "its URL was revoked")
    if url.run:
        url.run.refresh_from_db()
        controls.cancel(url.run)


def revoke_orphaned_urls() -> None:
    """Revoke the URLs of people who are deactivated or only viewers, and cancel the runs that revoked URLs left open.

    It is called whenever a person loses the researcher role, and at each start.
    """
    without_owner = Q(revoked_at=None) & (Q(author__is_active=False) | Q(author__role=Role.VIEWER))
    with_open_run = Q(revoked_at__isnull=False, run__state__in=(Run.State.RUNNING, Run.State.PAUSED))
    for url in GatewayUrl.objects.filter(without_owner | with_open_run):
        revoke(url)


def _check(offer: Offer) -> None:
    served = offer.served
    versions = served.scenario_versions.exclude(outside_system="")[:1] if isinstance(served, SuiteVersion) else [served]
    for version in versions:
        load_scenario(version).require_simulated("the gateway serves only simulated worlds")
    if offer.ranked and not isinstance(offer.served, SuiteVersion):
        raise InputError("only a suite can be ranked")
    if offer.ranked and not offer.records:
        raise InputError("a ranked run is always recorded")
    if offer.ranked and offer.settings.thinking != "measured":
        raise InputError("in a ranked run the server measures thinking time, so it cannot be fixed or instant")
    if offer.ranked and not offer.agent_name.strip():
        raise InputError("a ranked run needs the agent's name, for its row on the leaderboard")
    if offer.repeats != 1 and not offer.ranked:
        raise InputError("repeats go only with a ranked run; any other URL can be played without end")
    if not 0 <= offer.seed <= LARGEST_SEED:
        raise InputError(f"the seed must be from 0 to {LARGEST_SEED:,}")
    offer.models.check()
    if offer.settings.agent2agent and APP_AGENT not in offer.models:
        raise InputError("Agent2Agent needs a model to play the app agents; choose one")


def _splits_left_out(plan: Plan, ranked: bool) -> list[str]:
    splits = list(plan.suite.splits.all())
    names = [s.name for s in splits if plan.settings_by_split[s.pk].agent2agent and APP_AGENT not in plan.models]
    if names and (ranked or len(names) == len(splits)):
        raise InputError(f"the split {names[0]} of {plan.suite} needs a model to play the app agents; choose one")
    return names


def _outside_agent(name: str, author: User | None) -> Agent:
    if len(name) > 200:
        raise InputError("the agent's name can have 200 characters")
    add_built_in_agents()
    defaults = {"kind": Agent.Kind.OUTSIDE, "author": author}
    agent, _ = Agent.objects.get_or_create(name=storable(name), is_current=True, defaults=defaults)
    if agent.kind != Agent.Kind.OUTSIDE:
        raise InputError(f"{name!r} is the name of an agent that does not play from outside; choose another")
    return agent
