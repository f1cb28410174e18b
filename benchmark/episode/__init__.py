"""Episodes: turns, limits, noise and the log of steps."""

from benchmark.episode.episode import Episode, EpisodeOver
from benchmark.episode.fold import Mismatch, fold
from benchmark.episode.play import Played, play
from benchmark.episode.settings import Noise, Settings
from benchmark.episode.toolbox import OfferedTool
from benchmark.episode.verdicts import verdict_of, verdict_on

__all__ = [
    "Episode",
    "EpisodeOver",
    "Mismatch",
    "Noise",
    "OfferedTool",
    "Played",
    "Settings",
    "fold",
    "play",
    "verdict_of",
    "verdict_on",
]
