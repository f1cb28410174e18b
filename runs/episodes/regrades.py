"""Previews a regrade and applies it. Either can be interrupted and done again, by a page, a worker or a command."""

from functools import partial

from django.db import transaction
from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q

from accounts.models import User
from benchmark.episode import verdict_on
from benchmark.grading import Verdict
from benchmark.simulation import InputError
from runs.episodes import suite_upgrade
from runs.episodes.reviews import override
from runs.episodes.version_compatibility import what_needs_a_rerun
from runs.lifecycle.recording import note_change, store_verdict
from runs.model_calls.judge_cache import judge_of
from runs.models import Agent, Regrade, Regraded, StoredEpisode
from scenarios import jobs
from scenarios.loader import load_scenario
from scenarios.models import Job, ScenarioVersion
from scenarios.models.fields import storable

MOST_WHILE_A_PAGE_WAITS = 30
State, Fate = Regrade.State, Regraded.Fate
_OUTDATED = Q(fate=Fate.OUTDATED) | Q(fate=Fate.PROPOSED, replaces__is_current=False)
GROUPS = {
    "flips": ~Q(before=F("after")) & Q(overridden=False) & ~_OUTDATED,
    "need_rerun": ~Q(needs_rerun=""),
    "overridden": Q(overridden=True) & ~_OUTDATED,
    "unchanged": Q(before=F("after"), overridden=False) & ~_OUTDATED,
    "outdated": _OUTDATED,
}
"""Each episode flips, is overridden, is unchanged, or is outdated by a later verdict. It may also need a rerun."""


def start(regrade: Regrade, author: User | None, observer: jobs.Observer | None = None) -> Job:
    """Start the preview or the applying, or go on with it.

    A worker does it, unless it is small and asks no model, or an `observer` is given to follow it in this process.
    """
    is_slow = regrade.state == State.PREVIEWING and _asks_a_model(regrade)
    here = observer is not None or (not is_slow and regrade.episodes.count() <= MOST_WHILE_A_PAGE_WAITS)
    job = jobs.start(Job.Kind.REGRADE, author, subject=regrade.pk, here=here, observer=observer)
    regrade.refresh_from_db()
    return job


def regrade_job(job: Job, progress: jobs.JobProgress) -> None:
    """Finish the preview, or finish applying it. Episodes that an earlier attempt dealt with are left alone."""
    regrade = Regrade.objects.get(pk=job.subject or 0)
    if regrade.state == State.PREVIEWING:
        waiting = regrade.episodes.exclude(pk__in=regrade.results.values("episode")).order_by("version__world", "pk")
        ids, work, then = list(waiting.values_list("pk", flat=True)), _preview, State.PREVIEWED
    elif regrade.state == State.APPLYING:
        ids = list(regrade.results.filter(fate=Fate.PROPOSED).values_list("episode", flat=True))
        work, then = _apply, State.APPLIED
    else:
        return
    is_moving = regrade.checks == Regrade.Checks.SUITE
    if is_moving and then == State.PREVIEWED:
        suite_upgrade.require_newer_version(regrade.run)
    earlier, total = progress_of(regrade)
    for done, episode_id in enumerate(ids, earlier):
        progress(done, total)
        try:
            work(regrade, episode_id)
        except InputError as error:
            raise InputError(f"episode {episode_id} cannot be regraded: {error}") from error
    if then == State.APPLIED:
        _take_along_the_rest(regrade)
    if is_moving and then == State.APPLIED and regrade.run and suite_upgrade.newer_version(regrade.run):
        suite_upgrade.move(regrade.run)
    Regrade.objects.filter(pk=regrade.pk, state=regrade.state).update(state=then)


def accept(regrade: Regrade) -> None:
    """After this, `start` applies what was previewed."""
    Regrade.objects.filter(pk=regrade.pk, state=State.PREVIEWED).update(state=State.APPLYING)
    regrade.refresh_from_db()


def counts_of(regrade: Regrade) -> dict[str, int]:
    # An aggregate may not take the name of a column.
    counted = regrade.results.aggregate(**{f"_{name}": Count("pk", rows) for name, rows in GROUPS.items()})
    return {"episodes": regrade.results.count(), **{name[1:]: count for name, count in counted.items()}}


def progress_of(regrade: Regrade) -> tuple[int, int]:
    if regrade.state == State.PREVIEWING:
        return regrade.results.count(), regrade.episodes.count()
    return regrade.results.exclude(fate=Fate.PROPOSED).count(), regrade.results.count()


def agents_that_move(regrade: Regrade) -> list[str]:
    """The names of those whose results in the run would go to another leaderboard, for another policy or judge."""
    counted = StoredEpisode.objects.counted().filter(run=regrade.episode.run_id if regrade.episode else regrade.run_id)
    is_covered = Q(pk=regrade.episode_id) if regrade.episode_id else Q(run=regrade.run_id)
    groups = counted.values_list("agent__name", "policy", "judge", ExpressionWrapper(is_covered, BooleanField()))
    before, after = set(), set()
    for name, policy, judge, is_regraded in groups.distinct():
        terms = {"policy": policy, "judge_id": judge}
        before |= {(name, term) for term in terms.values() if term}
        after |= {(name, term) for term in (terms | _new_terms(regrade) if is_regraded else terms).values() if term}
    return sorted({name for name, _ in before ^ after})


def _new_terms(regrade: Regrade) -> dict[str, str | int | None]:
    """The fields of an episode that it sets."""
    terms: dict[str, str | int | None] = {} if regrade.keeps_judge else {"judge_id": regrade.judge_id}
    return terms | ({"policy": regrade.policy} if regrade.policy else {})


@transaction.atomic
def _take_along_the_rest(regrade: Regrade) -> None:
    """A run's episodes with no verdict will be graded like the others, and so stay on their leaderboard."""
    if regrade.run and (terms := _new_terms(regrade)):
        regrade.run.episodes.counted().filter(state__in=("errored", "cancelled", "queued")).update(**terms)
        note_change(regrade.run_id)


def _asks_a_model(regrade: Regrade) -> bool:
    if regrade.keeps_judge:
        return regrade.episodes.filter(judge__kind=Agent.Kind.MODEL).exists()
    return regrade.judge is not None and regrade.judge.kind == Agent.Kind.MODEL


def _preview(regrade: Regrade, episode_id: int) -> None:
    episode = StoredEpisode.objects.with_names().get(pk=episode_id)
    current, steps = episode.verdicts.defer("body").get(is_current=True), episode.load_steps()
    judging = current.judge if regrade.keeps_judge else regrade.judge
    judge = judge_of(judging, on_cost=partial(_charge, regrade), is_for_a_job=True)
    played = load_scenario(episode.version)
    version, needs_rerun = _version_asked_for(regrade, episode, current.version), ""
    if version not in (episode.version, current.version) and (
        parts := what_needs_a_rerun(episode, steps, played, load_scenario(version), judge)
    ):
        needs_rerun = f"Version {version.number} differs in its {', '.join(parts)}, so its checks are not applied."
        version = current.version
    settings = episode.load_settings().model_copy(update={"policy": regrade.policy or current.policy})
    verdict = verdict_on(load_scenario(version), steps, settings, episode.seed, judge)
    stopped = next((finding.message for finding in verdict.findings if finding.kind == "needs_rerun"), "")
    result = Regraded(
        regrade=regrade,
        episode=episode,
        replaces=current,
        before=current.outcome,
        after=verdict.outcome,
        overridden=bool(current.reason),
        message=storable(verdict.findings[0].message) if verdict.outcome != "pass" else "",
        needs_rerun=f"{needs_rerun} {stopped}".strip(),
        judge=judging,
        version=version,
        verdict=verdict.to_dict(),
    )
    Regraded.objects.bulk_create([result], ignore_conflicts=True)


def _charge(regrade: Regrade, cost: float | None) -> None:
    added = {"unpriced_calls": F("unpriced_calls") + 1} if cost is None else {"spent": F("spent") + cost}
    Regrade.objects.filter(pk=regrade.pk).update(**added)


def _version_asked_for(regrade: Regrade, episode: StoredEpisode, last_used: ScenarioVersion) -> ScenarioVersion:
    if regrade.checks == Regrade.Checks.PLAYED:
        return episode.version
    if regrade.checks == Regrade.Checks.SUITE and regrade.run and (suite := regrade.run.suite_version.suite.current):
        return suite.scenario_versions.filter(scenario=episode.version.scenario).first() or last_used
    latest = episode.version.scenario.current if regrade.checks == Regrade.Checks.LATEST else None
    return latest or last_used


@transaction.atomic
def _apply(regrade: Regrade, episode_id: int) -> None:
    """An override goes back on top, so that the episode has the same policy and judge as the rest of its run."""
    episode = StoredEpisode.objects.select_for_update().get(pk=episode_id)
    result = regrade.results.select_related("replaces").get(episode=episode)
    if result.fate != Fate.PROPOSED:
        return
    old, verdict = result.replaces, Verdict.from_dict(result.verdict)
    is_same = (old.judge_id, old.version_id, old.body) == (result.judge_id, result.version_id, result.verdict)
    if old.is_current and not is_same:
        store_verdict(episode, verdict, result.judge, version=result.version, author=regrade.author)
        if result.overridden:
            override(episode, old.load().outcome, old.reason, old.author)
    result.fate = Fate.APPLIED if old.is_current else Fate.OUTDATED
    result.save(update_fields=["fate"])
