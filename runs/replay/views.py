from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from runs.models import StoredEpisode


@require_safe
def replay_page(request: HttpRequest, pk: int) -> HttpResponse:
    episode = get_object_or_404(StoredEpisode.objects.with_names(), pk=pk)
    context = {"episode": episode, "steps": episode.load_steps(), "verdict": episode.load_verdict()}
    return render(request, "replay/episode.html", context)
