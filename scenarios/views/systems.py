"""Outside systems. Anyone can see their names and tools; only admins see, set or try an address."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from accounts.access import requires
from accounts.models import Role
from scenarios.exports import file_content
from scenarios.forms.systems import SystemForm
from scenarios.models import OutsideSystem
from scenarios.system_check import try_system


@require_safe
def systems(request: HttpRequest) -> HttpResponse:
    return render(request, "scenarios/systems.html", {"systems": OutsideSystem.objects.defer("listing")})


@require_safe
def system(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(OutsideSystem, pk=pk)
    block = file_content({"outside": found.in_a_document()}, "yaml").decode()
    return render(request, "scenarios/system.html", {"system": found, "yaml": block})


@requires(Role.ADMIN)
@sensitive_post_parameters("token", "url")
def edit_system(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    found = get_object_or_404(OutsideSystem, pk=pk) if pk is not None else OutsideSystem()
    had_token = bool(found.encrypted_token)
    form = SystemForm(request.POST if request.method == "POST" else None, instance=found)
    if not form.is_valid():
        return render(request, "scenarios/system_form.html", {"form": form, "system": found})
    form.save()
    if had_token and not found.encrypted_token:
        messages.warning(request, f"Saved. {found} now has no token; paste one if it needs it.")
    return redirect(found)


@requires(Role.ADMIN)
@require_POST
def test_system(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(OutsideSystem, pk=pk)
    try_system(found)
    return redirect(found)


@requires(Role.ADMIN)
@require_POST
def delete_system(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(OutsideSystem, pk=pk).delete()
    return redirect("systems")
