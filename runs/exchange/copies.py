"""Keeps an imported episode from counting twice, whether it comes again in a bundle or as a trace.

Its label ends with a mark: `@` and its slot in the run that it was played in, or else `#` and a digest of its trace.
"""

from typing import NamedTuple

from django.db.models import QuerySet

from runs.exchange.provenance import MARK_LENGTH
from runs.lifecycle.recording import note_change
from runs.models import StoredEpisode

FROM_A_BUNDLE = "From a bundle @"
State = StoredEpisode.State
_PROGRESS: dict[str, int] = {State.ERRORED: 1, State.FINISHED: 2}


class _Copy(NamedTuple):
    episode: int
    run: int | None
    worth: tuple[int, bool]


class Copies:
    """The imported ones among `episodes`, and those that this import adds."""

    def __init__(self, episodes: QuerySet[StoredEpisode]) -> None:
        imported = episodes.filter(origin="imported", counted=True)
        here = imported.values_list("agent__name", "label", "state", "pk", "run")
        self._best = {_key(agent, label): _Copy(pk, run, _worth(label, state)) for agent, label, state, pk, run in here}
        # An import that was killed leaves its episodes in no run. Each is deleted when it comes again.
        in_no_run = StoredEpisode.objects.filter(origin="imported", run=None).values_list("agent__name", "label", "pk")
        self._left_behind = {_key(agent, label): pk for agent, label, pk in in_no_run}
        self.replaced: list[_Copy] = []

    def has(self, agent: str, label: str, state: str) -> bool:
        """Whether a copy is here that is as good as this one."""
        best = self._best.get(_key(agent, label))
        return best is not None and best.worth >= _worth(label, state)

    def add(self, episode: StoredEpisode) -> None:
        """Note a newly stored episode, which takes the place of any other copy."""
        key = _key(episode.agent.name, episode.label)
        if left_behind := self._left_behind.pop(key, None):
            StoredEpisode.objects.filter(pk=left_behind, run=None).delete()
        if key in self._best:
            self.replaced.append(self._best[key])
        self._best[key] = _Copy(episode.pk, None, _worth(episode.label, episode.state))

    def retire_replaced(self) -> None:
        """They stay, as earlier attempts do, because somebody may have reviewed them."""
        for copy in self.replaced:
            StoredEpisode.objects.filter(pk=copy.episode).update(counted=False)
        for run in {copy.run for copy in self.replaced}:
            note_change(run)


def _key(agent: str, label: str) -> tuple[str, str]:
    """Another program's trace may be imported under several names, and a slot only once."""
    mark = label[-MARK_LENGTH - 1 :]
    return "" if mark.startswith("@") else agent, mark


def _worth(label: str, state: str) -> tuple[int, bool]:
    """One that got further is from a later attempt. Otherwise a bundle's is better, because it is exact."""
    return _PROGRESS.get(state, 0), label[:-MARK_LENGTH] == FROM_A_BUNDLE
