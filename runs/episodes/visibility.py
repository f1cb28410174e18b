"""The episodes that a person may read. Every page and route that takes an episode's id asks here."""

from django.http import HttpRequest
from rest_framework.generics import get_object_or_404

from runs.models import StoredEpisode
from runs.models.episodes import EpisodeQuerySet
from scenarios.visibility import readable, require_readable


def readable_episodes(request: HttpRequest) -> EpisodeQuerySet:
    """For lists. A viewer's has none that was played on a draft."""
    return StoredEpisode.objects.filter(readable(request, "version")).with_names()


def episode_or_404(request: HttpRequest, pk: int | str) -> StoredEpisode:
    """The episode with its names. Raises Http404 if there is none, or if it would show a draft to a viewer."""
    episode = get_object_or_404(StoredEpisode.objects.with_names(), pk=pk)
    require_readable(request, episode.version)
    return episode
