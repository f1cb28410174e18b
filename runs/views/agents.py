from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from accounts.access import requires, signed_in_user
from accounts.models import Role
from benchmark.agents import BASELINES
from benchmark.site.paging import page_of
from runs.agents.model_config import fingerprint, prices_of
from runs.forms.agents import AgentForm
from runs.forms.endpoints import EndpointForm
from runs.forms.filters import AgentFilter
from runs.lifecycle.repricing import apply_prices
from runs.models import Agent, Endpoint
from scenarios import jobs
from scenarios.models import Job

RUNS_SHOWN = 10
TESTS = {"endpoint": Job.Kind.ENDPOINT_TEST, "judge": Job.Kind.JUDGE_TEST}


@require_safe
def agent_list(request: HttpRequest) -> HttpResponse:
    agents = Agent.objects.current().exclude(kind=Agent.Kind.EXACT_JUDGE).select_related("endpoint")
    filters = AgentFilter(request.GET, agents.order_by("-kind", "name"))
    page = page_of(request, filters.qs)
    rows = [(agent, prices_of(agent), _description(agent)) for agent in page]
    context = {"filters": filters, "page": page, "rows": rows, "endpoints": Endpoint.objects.all()}
    return render(request, "runs/agents.html", context)


@require_safe
def agent_page(request: HttpRequest, pk: int) -> HttpResponse:
    agent = get_object_or_404(Agent.objects.select_related("endpoint"), pk=pk)
    context = {
        "agent": agent,
        "description": _description(agent),
        "prices": prices_of(agent),
        "tests": {name: _last_test(agent, kind) for name, kind in TESTS.items()},
        "repricing": Job.objects.unfinished().last_on(Job.Kind.REPRICE, pk),
        "revisions": Agent.objects.filter(name=agent.name).exclude(pk=pk),
        "runs": agent.runs.select_related("suite_version__suite")[:RUNS_SHOWN],
        "is_playable": Agent.objects.playable().filter(pk=pk).exists(),
    }
    return render(request, "runs/agent.html", context)


@requires(Role.RESEARCHER)
@sensitive_post_parameters("endpoint-key")
def edit_agent(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """An admin can add the endpoint on the same page."""
    user, posted = signed_in_user(request), request.POST if request.method == "POST" else None
    agent = get_object_or_404(Agent.objects.current(), pk=pk) if pk is not None else Agent(author=user)
    may_add_endpoint = user.is_admin and pk is None
    form = AgentForm(posted, agent, may_add_endpoint=may_add_endpoint)
    adds_endpoint = may_add_endpoint and posted is not None and not posted.get("endpoint")
    endpoint_form = EndpointForm(posted if adds_endpoint else None, prefix="endpoint", use_required_attribute=False)
    if form.is_valid() and (endpoint_form.is_valid() or not adds_endpoint):
        with transaction.atomic():
            if adds_endpoint:
                agent.endpoint = endpoint_form.save()
            agent.save_edit() if pk is not None else agent.save()
        apply_prices(agent, user)
        if pk not in (None, agent.pk):
            messages.success(request, f"Saved as revision {agent.revision}. Earlier results stay with the earlier one.")
        return redirect(agent)
    context = {
        "agent": agent,
        "form": form,
        "endpoint_form": endpoint_form if may_add_endpoint else None,
        "needs_an_admin": pk is None and not user.is_admin and not Endpoint.objects.exists(),
    }
    return render(request, "runs/agent_form.html", context)


@require_POST
def check_agent(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    agent = get_object_or_404(Agent, pk=pk, kind=Agent.Kind.MODEL)
    if kind not in TESTS:
        raise Http404
    jobs.start(TESTS[kind], signed_in_user(request), subject=agent.pk, options={"tested": fingerprint(agent)})
    return redirect(agent)


def _last_test(agent: Agent, kind: str) -> Job | None:
    """None if the agent or its endpoint has been changed since."""
    job = Job.objects.last_on(kind, agent.pk)
    return None if job and job.is_over and job.options.get("tested") not in (None, fingerprint(agent)) else job


def _description(agent: Agent) -> str:
    return BASELINES[agent.model].description if agent.is_baseline and agent.model in BASELINES else ""
