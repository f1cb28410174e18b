"""Stores a bundle's runs as imported ones, with the verdicts that this installation gives them."""

from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from benchmark.agents import BASELINES
from benchmark.scenario import Scenario
from benchmark.simulation import InputError, Json
from runs.agents.built_in import RESERVED_NAMES, add_built_in_agents, baseline, exact_judge
from runs.agents.roles import ModelRoles
from runs.episodes.reviews import override
from runs.lifecycle.recording import error_episode, finish_episode, new_episode, note_change, store_steps
from runs.models import Agent, Run, StoredEpisode
from runs.models.agents import BEHAVIOUR
from runs.results.bundles.reader import BundleReader, ReadEpisode
from runs.results.bundles.schema import BundledAgent, Header
from scenarios.bundled import load_bundled_suite
from scenarios.loader import load_scenario
from scenarios.models import ScenarioVersion, SplitContents, Suite, SuiteVersion
from scenarios.suite_edits import check_suite_name

DIFFERENCES_LISTED = 100
_EPISODES_PER_TRANSACTION = 100
State = StoredEpisode.State


@dataclass
class BundleReport:
    """`differ` counts the episodes whose verdict here is not the bundle's. With none, the table is the same."""

    withheld: int
    episodes: int = 0
    differ: int = 0
    differences: list[Json] = field(default_factory=list)
    suite: str = ""
    suite_version: int | None = None
    runs: list[int] = field(default_factory=list)


def check_bundle(path: Path) -> BundleReport:
    """Regrade it and store nothing. Raises InputError."""
    reader = BundleReader(path)
    report = BundleReport(reader.header.withheld)
    for found in reader.episodes():
        report.episodes += 1
        line, verdict = found.line, found.verdict
        if verdict and verdict.outcome != line.outcome:
            report.differ += 1
            if report.differ <= DIFFERENCES_LISTED:
                where = {"scenario": found.scenario.name, "split": line.split, "repeat": line.repeat}
                outcomes = {"claimed": line.outcome, "ours": verdict.outcome}
                report.differences.append({"agent": reader.header.agents[line.agent].name, **where, **outcomes})
    return report


def import_bundle(path: Path, suite_name: str = "", author: User | None = None) -> BundleReport:
    """Nothing is stored until all of it has been checked. Raises InputError."""
    report, reader = check_bundle(path), BundleReader(path)
    header = reader.header
    digests = {key: scenario.digest for key, scenario in reader.scenarios()}
    suite = _same_suite(header, digests, suite_name) or _new_suite(reader, suite_name, author)
    if twin := suite.runs.filter(created_at__in=[run.created_at for run in header.runs.values()]).first():
        raise InputError(f"its runs are on {suite} already, as run {twin.pk}; name another suite to have them twice")
    importer = _Importer(header, suite, author)
    try:
        episodes = reader.episodes()
        # Short transactions let workers go on. The episodes count only once they are all there.
        while some := list(islice(episodes, _EPISODES_PER_TRANSACTION)):
            with transaction.atomic():
                for episode in some:
                    importer.store(episode)
        importer.finish()
    except BaseException:
        Run.objects.filter(pk__in=[run.pk for run in importer.runs.values()]).delete()
        raise
    report.suite, report.suite_version = suite.suite.name, suite.number
    report.runs = [run.pk for run in importer.runs.values()]
    return report


def _same_suite(header: Header, digests: dict[str, str], name: str) -> SuiteVersion | None:
    """A version here with just the bundle's splits, so that its rows stand beside those that were run here."""
    load_bundled_suite(name or header.suite)
    wanted = [(split.name, split.settings, [digests[key] for key in split.scenarios]) for split in header.splits]
    named = {"suite__name": name} if name else {"suite__name__startswith": header.suite[:80]}
    for version in SuiteVersion.objects.filter(**named).select_related("suite"):
        here = {listed.pk: load_scenario(listed).digest for listed in version.scenario_versions}
        if [(s.name, s.settings, [here[pk] for pk in s.version_ids]) for s in version.contents()] == wanted:
            return version
    return None


def _new_suite(reader: BundleReader, name: str, author: User | None) -> SuiteVersion:
    header = reader.header
    if name and Suite.objects.filter(name=name).exists():
        raise InputError(f"the suite {name} has other scenarios than the bundle; name a new one")
    names = (header.suite if n == 0 else f"{header.suite[:80]}-imported{f'-{n}' * (n > 1)}" for n in count())
    name = name or next(free for free in names if not Suite.objects.filter(name=free).exists())
    check_suite_name(name)
    ids = {key: _version(scenario, author).pk for key, scenario in reader.scenarios()}
    description = f"Imported from a bundle of {header.suite}."
    description += f" Scenarios withheld from it: {header.withheld:,}." * bool(header.withheld)
    splits = [SplitContents(split.name, [ids[k] for k in split.scenarios], split.settings) for split in header.splits]
    with transaction.atomic():
        return Suite.objects.create(name=name, description=description, author=author).publish(splits, author)


def _version(scenario: Scenario, author: User | None) -> ScenarioVersion:
    return ScenarioVersion.objects.store(scenario, author, make_current=False)[0]


class _Importer:
    @transaction.atomic
    def __init__(self, header: Header, suite: SuiteVersion, author: User | None) -> None:
        add_built_in_agents()
        self._author = author
        self._agents: dict[int | None, Agent] = {pk: _agent(agent, author) for pk, agent in header.agents.items()}
        if len(set(self._agents.values())) < len(self._agents):
            raise InputError((("agents",), "two are the same"))
        self._splits = {split.name: split for split in suite.splits.all()}
        self._versions = {load_scenario(version).digest: version for version in suite.scenario_versions}
        self.runs = {
            pk: Run.objects.create(
                **run.model_dump(include={"name", "created_at", "repeats", "seed", "product_version"}),
                suite_version=suite,
                settings=run.settings.model_dump(mode="json"),
                **ModelRoles.chosen(run.models, lambda _, pk: self._agents[pk]).fields,
                state=Run.State.FINISHED,
                finished_at=timezone.now(),
                author=author,
            )
            for pk, run in sorted(header.runs.items())
        }

    def store(self, found: ReadEpisode) -> None:
        line, has_ended = found.line, found.verdict or found.line.error_owner
        episode = new_episode(
            self._versions[found.scenario.digest],
            self._agents[line.agent],
            line.settings.model_copy(update={"policy": line.settings.policy or line.policy}),
            **line.model_dump(include={"repeat", "seed", "can_continue"}),
            origin=StoredEpisode.Origin.IMPORTED,
            run=self.runs[line.run],
            split=self._splits[line.split],
            judge=self._agents.get(line.judge),
            state=State.RUNNING if has_ended else State.CANCELLED,
            author=self._author,
        )
        episode.policy = line.policy
        episode.save()
        store_steps(episode, line.steps)
        if found.verdict:
            finish_episode(episode, line.steps, found.verdict)
            if found.graded_with is not found.scenario:
                episode.verdicts.update(version=_version(found.graded_with, self._author))
            if line.override:
                override(episode, line.override.outcome, line.override.reason, None)
        elif line.error_owner:
            error_episode(episode, line.steps, line.error_owner, "It errored where it was run. A bundle holds no more.")

    @transaction.atomic
    def finish(self) -> None:
        for run in self.runs.values():
            run.episodes.update(counted=True)
            run.agents.set(run.episodes.values_list("agent", flat=True).distinct())
            note_change(run.pk)


def _agent(bundled: BundledAgent, author: User | None) -> Agent:
    """A model that is saved here is never taken for the bundle's, whatever it is called."""
    if bundled.kind == Agent.Kind.BASELINE and bundled.model in BASELINES:
        return baseline(bundled.model)
    if bundled.kind == Agent.Kind.EXACT_JUDGE:
        return exact_judge()
    wanted = {"kind": Agent.Kind.IMPORTED, **bundled.model_dump(include={*BEHAVIOUR} - {"kind"})}
    for name in (bundled.name if n == 1 else f"{bundled.name} {n}" for n in count(1)):
        found = Agent.objects.current().filter(name=name).first()
        is_free = found is None and name not in RESERVED_NAMES
        if is_free or (found and all(getattr(found, field) == value for field, value in wanted.items())):
            break
    fields = bundled.model_dump(exclude={"name", "kind"})
    return found or Agent.objects.create(name=name, kind=Agent.Kind.IMPORTED, author=author, **fields)
