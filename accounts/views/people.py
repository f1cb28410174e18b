from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import requires
from accounts.forms import InvitationForm, PeopleFilterForm, RoleForm
from accounts.links import INVITATION_LIFETIME, reset_password
from accounts.models import Role, User
from benchmark.site.paging import page_of


@requires(Role.ADMIN)
def people(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _show_new_link(request, form.save())
    filters = PeopleFilterForm(request.GET, auto_id="filter_%s")
    found = User.objects.matching(**filters.cleaned_data) if filters.is_valid() else User.objects.none()
    context = {"form": form, "filters": filters, "page": page_of(request, found), "roles": Role.choices}
    return render(request, "accounts/people.html", context)


@requires(Role.ADMIN)
@require_POST
def change_role(request: HttpRequest, pk: int) -> HttpResponse:
    form = RoleForm(request.POST, instance=_someone_else(request, pk))
    if not form.is_valid():
        raise BadRequest
    person = form.save()
    messages.success(request, f"{person.username} now has the {person.role} role.")
    return redirect("people")


@requires(Role.ADMIN)
@require_POST
def set_active(request: HttpRequest, pk: int, active: bool) -> HttpResponse:
    person = _someone_else(request, pk)
    person.is_active = active
    person.save(update_fields=["is_active"])
    outcome = "can sign in again" if active else "is signed out, and their links and API tokens no longer work"
    messages.success(request, f"{person.username} {outcome}.")
    return redirect("people")


@requires(Role.ADMIN)
@require_POST
def new_link(request: HttpRequest, pk: int) -> HttpResponse:
    return _show_new_link(request, _someone_else(request, pk))


@never_cache
def _show_new_link(request: HttpRequest, person: User) -> HttpResponse:
    link = request.build_absolute_uri(reset_password(person))
    context = {"person": person, "link": link, "days": INVITATION_LIFETIME.days}
    return render(request, "accounts/invitation.html", context)


def _someone_else(request: HttpRequest, pk: int) -> User:
    """Admins cannot change their own account here, so the last admin is never locked out."""
    if pk == request.user.pk:
        raise PermissionDenied("Another admin has to change your own account.")
    return get_object_or_404(User, pk=pk)
