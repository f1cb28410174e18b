"""Forking an episode, playing a fork by hand, and forks beside their original."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import requires, signed_in_user
from accounts.models import Role
from benchmark.simulation import InputError, Json, ToolError
from benchmark.site.paging import page_of
from runs.episodes import forks
from runs.episodes.fork_forms import CallForm, GoingOnForm
from runs.episodes.replay.player import Player
from runs.episodes.replay.world.state import number_in
from runs.episodes.visibility import episode_or_404
from runs.lifecycle.controls import cancel_single
from runs.models import StoredEpisode

WAYS = {"call": "Edit the call", "hint": "Add a hint", "agent": "Change the agent", "hand": "Take over by hand"}
FORKS_ON_A_PAGE = 20


@requires(Role.RESEARCHER)
@require_http_methods(["GET", "HEAD", "POST"])
def fork_page(request: HttpRequest, pk: int) -> HttpResponse:
    """`?way=` is one of WAYS. With `?write=`, the call starts as that write of the reference."""
    parent, data = episode_or_404(request, pk), request.POST or None
    player = Player(parent, request.GET)
    steps, way = player.trajectory.steps, request.GET["way"] if request.GET.get("way") in WAYS else "call"
    number = forks.fork_point(steps, number_in(request.GET.get("step", "")) or player.number)
    player.number = min(number, player.last)
    going_on = GoingOnForm(None if data is None or "do" in data else data, parent, with_hint=way == "hint")
    calling = (
        CallForm(parent, player.trajectory, number, _start(request, player, number), data) if way == "call" else None
    )
    call, author, fault = calling.call() if calling else None, signed_in_user(request), ""
    try:
        if request.method == "POST" and way == "hand":
            return redirect("runs:move", forks.take_over(parent, number, author).pk)
        if going_on.is_valid() and (call or not calling):
            first = forks.fork(parent, number, author=author, call=call, **going_on.cleaned_data)[0]
            return redirect(reverse("runs:forks", args=[pk], query={"fork": first.pk}))
    except ToolError as error:
        assert calling is not None
        calling.form.add_refusal(error, within=("args",))
    except InputError as error:
        fault = str(error)
    findings = player.verdict.findings if player.verdict else ()
    context = {
        "episode": parent,
        "player": player,
        "number": number,
        "way": way,
        "ways": WAYS,
        "going_on": going_on,
        "calling": calling,
        "fault": fault,
        "grading": forks.Grading.latest(parent),
        "write": player.write_wanted_by(f for f in findings if f.step in (number, None)),
    }
    return render(request, "runs/episodes/forks/fork.html", context)


@requires(Role.RESEARCHER)
@require_http_methods(["GET", "HEAD", "POST"])
def move_page(request: HttpRequest, pk: int) -> HttpResponse:
    episode = episode_or_404(request, pk)
    if not forks.is_played_by_hand(episode):
        return redirect(episode)
    player = Player(episode, request.GET)
    calling = CallForm(episode, player.trajectory, player.last + 1, {}, request.POST or None)
    call = None if "stop" in request.POST else calling.call()
    try:
        if call or "stop" in request.POST:
            forks.move(episode, call)
            return redirect(episode) if episode.is_over else redirect("runs:move", pk)
    except ToolError as error:
        calling.form.add_refusal(error, within=("args",))
    except InputError as error:
        messages.error(request, f"No move was made: {error}.")
    return render(request, "runs/episodes/forks/move.html", {"episode": episode, "player": player, "calling": calling})


@require_safe
def fork_list(request: HttpRequest, pk: int) -> HttpResponse:
    """`?fork=` is the one beside the original. Left out, it is the newest."""
    original = episode_or_404(request, pk)
    found = original.forks.with_names().order_by("-pk")
    chosen = found.filter(pk=number_in(request.GET.get("fork", "")) or 0).first() or found.first()
    context = {"episode": original, "page": page_of(request, found, FORKS_ON_A_PAGE), "tally": found.tally()}
    if chosen and (own := forks.Grading.latest(chosen)) != (other := forks.Grading.latest(original)):
        context["gradings"] = own, other
    players = chosen and [
        Player(original, request.GET, start=chosen.fork_step),
        Player(chosen, request.GET, "fork_step", start=chosen.fork_step),
    ]
    return render(request, "runs/episodes/forks/forks.html", {**context, "chosen": chosen, "players": players})


@require_POST
def cancel_forks(request: HttpRequest, pk: int) -> HttpResponse:
    """Cancel every unfinished fork of the episode."""
    cancel_single(StoredEpisode.objects.filter(parent=episode_or_404(request, pk)))
    return redirect("runs:forks", pk)


@require_POST
def cancel_episode(request: HttpRequest, pk: int) -> HttpResponse:
    """Cancel one fork, or one try of a draft."""
    episode = episode_or_404(request, pk)
    cancel_single(StoredEpisode.objects.filter(pk=pk))
    return redirect(episode)


def _start(request: HttpRequest, player: Player, number: int) -> dict[str, Json]:
    step = player.trajectory.steps[number] if number <= player.last else None
    write = request.GET.get("write", "")
    if player.expected and (expected := player.expected.call(write)):
        began = step.at - step.thinking if step else player.trajectory.steps[-1].at
        return {"tool": expected[0], "args": expected[1], "thinking": player.expected.wait_before(write, began)}
    return {"tool": step.tool, "args": step.args, "thinking": step.thinking} if step and step.is_call else {}
