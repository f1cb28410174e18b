"""The page "Connect an agent"."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.access import signed_in_user
from accounts.new_secrets import new_secret, redirect_with_secret
from benchmark.site.paging import page_of
from runs.gateway.forms import OfferForm, UrlFilter
from runs.gateway.secret_urls import Issued, digest_of, revoke
from runs.gateway.snippets import PLACEHOLDER, snippets
from runs.models import GatewayUrl
from scenarios.models import StoredScenario

NAMES_SUGGESTED = 2000


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def connect(request: HttpRequest) -> HttpResponse:
    form = OfferForm(request.POST or None, initial={key: request.GET.get(key) for key in ("scenario", "suite")})
    if request.method == "POST" and (made := form.issue(signed_in_user(request))):
        return redirect_with_secret(request, "runs:connect", secret=made.secret, left_out=made.left_out)
    issued = _just_issued(request)
    base_url = issued.base_url(request.build_absolute_uri("/")) if issued else PLACEHOLDER
    filters = UrlFilter(request.GET)
    wanted = filters.cleaned_data if filters.is_valid() else {}
    urls = GatewayUrl.objects.matching(wanted.get("search", ""), revoked=wanted.get("state") == "revoked")
    scenarios = StoredScenario.objects.published().filter(archived=False)
    context = {
        "form": form,
        "issued": issued,
        "base_url": base_url,
        "snippets": snippets(base_url),
        "filters": filters,
        "has_urls": GatewayUrl.objects.exists(),
        "page": page_of(request, urls.with_names().with_open_sessions(), 10),
        "scenario_names": scenarios.values_list("name", flat=True)[:NAMES_SUGGESTED],
    }
    return render(request, "runs/gateway/connect.html", context)


@require_POST
def revoke_url(request: HttpRequest, pk: int) -> HttpResponse:
    url = get_object_or_404(GatewayUrl, pk=pk)
    revoke(url)
    messages.success(request, f"The URL ending in {url.ending} is revoked.")
    return redirect("runs:connect")


def _just_issued(request: HttpRequest) -> Issued | None:
    made = new_secret(request)
    url = GatewayUrl.objects.filter(digest=digest_of(made["secret"]), revoked_at=None).first() if made else None
    return Issued(url, **made) if url else None
