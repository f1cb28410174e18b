"""Plays claimed episodes from wherever their stored steps end."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from uuid import UUID

from django.db import IntegrityError
from pydantic import TypeAdapter

from benchmark.agents import BASELINES, Exchange, Model, ModelError, Prompt, drive, load_plug_in
from benchmark.episode import Episode, Mismatch, fold, verdict_of
from benchmark.grading import Verdict
from benchmark.grading.verdict import Owner
from benchmark.outside import LinkedEpisode, OutsideFault
from benchmark.simulation import InputError, plain
from benchmark.simulation.step import Step
from runs.judging import judge_of
from runs.models import Agent, StoredEpisode, StoredStep
from runs.recording import error_episode, finish_episode, store_steps
from runs.working.database import persistently, return_connection
from runs.working.interruptions import Interrupted, LeaseLost, wait
from runs.working.leases import fence
from runs.working.limits import Errand
from runs.working.metering import MeteredModel
from runs.working.systems import linked
from scenarios.loading import load_scenario
from scenarios.models import ScenarioVersion

logger = logging.getLogger(__name__)

_EXCHANGE = TypeAdapter(Exchange)


def play_episodes(episode_ids: list[int], lease: UUID) -> None:
    """Raises Interrupted, and leaves the rest unfinished."""
    for stored, steps in persistently(lambda: _load(episode_ids), writes=False):
        wait(0)
        with suppress(LeaseLost):
            _Attempt(stored, steps, lease).play()


def _load(episode_ids: list[int]) -> list[tuple[StoredEpisode, list[StoredStep]]]:
    episodes = list(StoredEpisode.objects.filter(pk__in=episode_ids).order_by("pk"))
    # One join of all these takes Django longer to write than the database takes for them one by one.
    agent_ids = {pk for stored in episodes for pk in (stored.agent_id, stored.judge_id, stored.app_agent_id) if pk}
    agents = Agent.objects.select_related("endpoint").in_bulk(agent_ids)
    versions = ScenarioVersion.objects.only("digest", "world").order_by().in_bulk({e.version_id for e in episodes})
    for stored in episodes:
        stored.agent, stored.version = agents[stored.agent_id], versions[stored.version_id]
        stored.judge, stored.app_agent = agents.get(stored.judge_id), agents.get(stored.app_agent_id)
    steps = list(StoredStep.objects.filter(episode__in=episode_ids).order_by("number"))
    return [(stored, [step for step in steps if step.episode_id == stored.pk]) for stored in episodes]


class _Attempt:
    def __init__(self, stored: StoredEpisode, earlier: list[StoredStep], lease: UUID) -> None:
        self._stored, self._earlier = stored, earlier
        self._errand = Errand(stored.pk, lease, stored.run_id)
        self._steps: list[Step] = []
        self._saved = len(earlier)

    def play(self) -> None:
        try:
            verdict = self._play_and_grade()
            self._save(lambda: finish_episode(self._stored, self._steps, verdict))
        except ModelError as error:
            self._give_up("provider", str(error))
        except OutsideFault as error:
            self._give_up("outside", str(error))
        except (Mismatch, InputError) as error:
            self._give_up("platform", str(error))
        except Exception as error:
            logger.exception("Episode %s met a fault of ours", self._stored.pk)
            try:
                self._save()
            except Exception:  # One of the steps is what cannot be stored.
                del self._steps[self._saved :]
            self._give_up("platform", f"Rehearsal met a fault of its own, and the worker's log has more: {error!r}")

    def _play_and_grade(self) -> Verdict:
        stored = self._stored
        self._steps = [step.load() for step in self._earlier]
        if self._steps and not stored.can_continue:
            raise Mismatch("It was interrupted, and its steps touched a real system, so it cannot be resumed.")
        scenario = persistently(lambda: load_scenario(stored.version), writes=False)
        settings, judge = stored.load_settings(), judge_of(stored.judge, self._errand)
        if outside := scenario.document.outside:
            with linked(outside, self._errand) as link:
                return self._finish(LinkedEpisode(scenario, settings, stored.seed, judge, link))
        return self._finish(fold(Episode(scenario, settings, stored.seed, judge), self._steps))

    def _finish(self, episode: Episode) -> Verdict:
        stored = self._stored
        app_model = MeteredModel(stored.app_agent, self._errand) if stored.app_agent else None
        drive(episode, self._model(episode), app_model=app_model, on_steps=self._take, saved=len(self._steps))
        return verdict_of(episode)

    def _model(self, episode: Episode) -> Model:
        agent = self._stored.agent
        if agent.kind == Agent.Kind.MODEL:
            return MeteredModel(agent, self._errand)
        if agent.kind == Agent.Kind.PLUGIN:
            return _PlugIn(agent.model, self._errand)
        if agent.model not in BASELINES:
            raise InputError(f"this release has no baseline called {agent.model!r}")
        return BASELINES[agent.model].model(episode)

    def _take(self, steps: Sequence[Step]) -> None:
        """They wait for the verdict's transaction if they cost nothing to make again, or if that comes at once."""
        stored = self._stored
        self._steps += steps
        are_free = stored.agent.is_baseline and not stored.app_agent and stored.can_continue
        if not are_free and (stored.judge or not steps[-1].ending):
            self._save()

    def _give_up(self, owner: Owner, message: str) -> None:
        self._save(lambda: error_episode(self._stored, self._steps, owner, message))

    def _save(self, then: Callable[[], None] = lambda: None) -> None:
        def save() -> None:
            fence(self._stored.pk, self._errand.lease)
            store_steps(self._stored, self._steps[self._saved :])
            then()

        try:
            persistently(save)
        except IntegrityError:
            # A try that seemed to fail may have committed. Nobody else can have written under our lease.
            if persistently(self._stored.steps.count, writes=False) <= self._saved:
                raise
        self._saved = max(len(self._steps), self._saved)


class _PlugIn:
    """Somebody else's agent, whose faults are not ours."""

    def __init__(self, name: str, errand: Errand) -> None:
        self._name, self._errand = name, errand
        make = load_plug_in(name)
        with self._its_faults():
            self._model = make()

    def reply(self, prompt: Prompt) -> Exchange:
        wait(0)
        goes_on, _ = persistently(self._errand.look_up, writes=False)
        if not goes_on:
            raise Interrupted
        return_connection()
        with self._its_faults():
            exchange = self._model.reply(prompt)
            if not isinstance(exchange, Exchange):
                raise TypeError(f"reply must return an Exchange, not {type(exchange).__name__}")
            # As it will be stored, so that what cannot be is the plug-in's fault.
            return _EXCHANGE.validate_python(plain(exchange))

    @contextmanager
    def _its_faults(self) -> Iterator[None]:
        try:
            yield
        except ModelError:
            raise
        except (Exception, SystemExit) as error:
            logger.exception("The plug-in %s failed", self._name)
            raise ModelError(f"The plug-in {self._name} raised {error!r}") from None
