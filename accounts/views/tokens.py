from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import requires, signed_in_user
from accounts.forms import ApiTokenForm
from accounts.models import ApiToken, Role
from accounts.new_secrets import new_secret, redirect_with_secret
from benchmark.site.paging import page_of


@requires(Role.VIEWER)
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = ApiTokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect_with_secret(request, "tokens", token=ApiToken.objects.issue(user, form.cleaned_data["name"]))
    secret = new_secret(request).get("token")
    secret = secret if secret and ApiToken.objects.find(secret) else None
    context = {"form": form, "secret": secret, "page": page_of(request, user.api_tokens.all())}
    return render(request, "accounts/tokens.html", context)


@requires(Role.VIEWER)
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(signed_in_user(request).api_tokens, pk=pk)
    token.delete()
    messages.success(request, f"Revoked “{token.name}”.")
    return redirect("tokens")
