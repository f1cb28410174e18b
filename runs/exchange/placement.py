"""Where imported traces belong: which scenario version, which split of the suite, and which repeat."""

from collections import defaultdict
from dataclasses import dataclass
from importlib.metadata import version as release
from itertools import count

from django.db import transaction

from accounts.models import User
from benchmark.episode import Settings
from benchmark.formats.gaia2 import read_scenario
from benchmark.formats.gaia2.trace_reading import Trace
from benchmark.formats.recorded import phase_of
from benchmark.library.suites import STRESS_SETTINGS
from benchmark.scenario import Scenario
from benchmark.simulation import InputError, Json
from runs.exchange.provenance import Provenance
from runs.lifecycle.recording import note_change
from runs.models import Agent, Run, StoredEpisode
from scenarios.bundled import load_bundled_suite
from scenarios.loader import load_scenario
from scenarios.models import ScenarioVersion, SplitContents, SplitEntry, Suite, SuiteVersion
from scenarios.models.fields import storable
from scenarios.suite_edits import add_versions, changing, check_suite_name


@dataclass(frozen=True)
class Place:
    """`version` is None for a scenario that only the trace has. `split` is empty if the suite does not list it yet."""

    scenario: Scenario
    version: ScenarioVersion | None
    phase: str
    settings: dict[str, Json]
    split: str


@dataclass(frozen=True)
class _Launch:
    """What the episodes of one run have in common."""

    settings: Settings
    seed: int = 0
    app_agent: Agent | None = None


@dataclass(frozen=True)
class _Kept:
    episode: int
    agent: int
    version: int
    phase: str
    run_number: int
    split: str
    policy: str
    launch: _Launch


class Placer:
    def __init__(self, suite: str, author: User | None) -> None:
        load_bundled_suite(suite)
        self._name, self._author = suite, author
        self._suite = Suite.objects.select_related("current").filter(name=storable(suite)).first()
        if self._suite is None:
            check_suite_name(suite)
        self._entries = _entries(self._suite.current) if self._suite and self._suite.current else []
        self._listed = {(e.version.scenario.name, _phase(e.split.settings)): e for e in reversed(self._entries)}
        self._in_split = {(e.version.scenario.name, e.split.name, _phase(e.split.settings)): e for e in self._entries}
        self._kept: list[_Kept] = []

    def place(self, trace: Trace, document: dict[str, Json], provenance: Provenance | None) -> Place:
        """A scenario that is here already is used, because a trace has neither its files nor its noise."""
        split, phase = (provenance.split, provenance.phase) if provenance else ("", trace.phase)
        entry = self._in_split.get((trace.name, split, phase)) or self._listed.get((trace.name, phase))
        in_any_split = entry or next((e for (name, _), e in self._listed.items() if name == trace.name), None)
        current = ScenarioVersion.objects.filter(current_of__name=storable(trace.name))
        version = in_any_split.version if in_any_split else current.first()
        if version is None and not trace.apps:
            raise InputError(f"it has no apps, so import the scenario {trace.name} first")
        scenario = load_scenario(version) if version else _own_scenario(document)
        if not trace.fits(scenario):
            raise InputError(f"its start or its oracle differs from those of the {trace.name} that is here")
        if entry is None and self._suite and self._suite.is_bundled:
            raise InputError(f"the bundled suite {self._name} has no such scenario or split; name another suite")
        settings = entry.split.settings if entry else STRESS_SETTINGS.get(phase, {})
        return Place(scenario, version, phase, settings, entry.split.name if entry else "")

    def version_of(self, place: Place) -> ScenarioVersion:
        return place.version or ScenarioVersion.objects.store(place.scenario, self._author)[0]

    def keep(self, episode: StoredEpisode, place: Place, run_number: int | None, provenance: Provenance | None) -> None:
        if provenance:
            app_agent = provenance.app_agent.stored(self._author) if provenance.app_agent else None
            launch = _Launch(provenance.run_settings, provenance.run_seed, app_agent)
        else:
            launch = _Launch(Settings(thinking=episode.load_settings().thinking))
        ids = episode.pk, episode.agent_id, episode.version_id
        self._kept.append(_Kept(*ids, place.phase, run_number or 1, place.split, episode.policy, launch))

    def abandon(self) -> None:
        for kept in self._kept:
            StoredEpisode.objects.filter(pk=kept.episode).delete()

    @transaction.atomic
    def make_runs(self, judge: Agent | None) -> list[Run]:
        """One for each set of settings, because a leaderboard takes a row's clock and limits from its run."""
        if not self._kept:
            return []
        suite, groups = self._suite_with_every_scenario(), defaultdict(list)
        for kept in self._kept:
            groups[kept.launch].append(kept)
        return [self._make_run(suite, launch, episodes, judge) for launch, episodes in groups.items()]

    def _make_run(self, suite: SuiteVersion, launch: _Launch, episodes: list[_Kept], judge: Agent | None) -> Run:
        splits = {
            (entry.version_id, _phase(entry.split.settings), name): entry.split_id
            for entry in reversed(_entries(suite))
            for name in (entry.split.name, "")
        }
        policy, *others = {kept.policy for kept in episodes}
        run = Run.objects.create(
            name="Imported traces",
            suite_version=suite,
            settings=launch.settings.model_dump(mode="json") | {"policy": None if others else policy},
            seed=launch.seed,
            judge=judge,
            app_agent=launch.app_agent,
            product_version=release("rehearsal"),
            author=self._author,
        )
        taken: dict[tuple[int, int, int], set[int]] = defaultdict(set)
        for kept in sorted(episodes, key=lambda kept: kept.run_number):
            if (split := splits.get((kept.version, kept.phase, kept.split))) is None:
                raise InputError(f"the suite {self._name} was changed meanwhile; import the traces again")
            repeats = taken[kept.agent, split, kept.version]
            repeats.add(repeat := next(free for free in count(kept.run_number - 1) if free not in repeats))
            StoredEpisode.objects.filter(pk=kept.episode).update(run=run, split=split, repeat=repeat, counted=True)
        run.repeats = 1 + max(map(max, taken.values()))
        run.save(update_fields=["repeats"])
        run.agents.set({kept.agent for kept in episodes})
        note_change(run.pk)
        return run

    def _suite_with_every_scenario(self) -> SuiteVersion:
        missing = [kept for kept in self._kept if not kept.split]
        if not missing and self._suite and self._suite.current:
            return self._suite.current
        versions = ScenarioVersion.objects.only("scenario_id", "capability", "tags")
        with changing(self._name, self._author) as splits:
            standard = dict.fromkeys(kept.version for kept in missing if kept.phase == "standard")
            add_versions(splits, [versions.get(pk=pk) for pk in standard])
            for kept in (kept for kept in missing if kept.phase != "standard"):
                if not any(_phase(split.settings) == kept.phase for split in splits):
                    splits.append(SplitContents(kept.phase, [], STRESS_SETTINGS[kept.phase]))
                next(split for split in splits if _phase(split.settings) == kept.phase).version_ids.append(kept.version)
        return SuiteVersion.objects.get(current_of__name=self._name)


def _own_scenario(document: dict[str, Json]) -> Scenario:
    try:
        return read_scenario(document)
    except InputError as error:
        if any(path[:1] == ("events",) for path, _ in error.problems):
            raise InputError(f"its scenario cannot be rebuilt from it, so import that first ({error.reason})") from None
        raise


def _entries(suite: SuiteVersion) -> list[SplitEntry]:
    return list(suite.entries.select_related("split", "version__scenario").defer("version__document", "version__proof"))


def _phase(overrides: dict[str, Json]) -> str:
    return phase_of(Settings.from_json(overrides))
