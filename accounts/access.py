"""Who may use a view. With no decorator, a viewer may read and a researcher may change things.

    @requires(Role.RESEARCHER)  # to see the page as well
    @requires(Role.ADMIN)
    @public                     # no sign-in

They go on a function view, a view class, a viewset or one of its actions, above any other decorator.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect
from rest_framework.permissions import SAFE_METHODS, BasePermission

from accounts.models import Role, User

if TYPE_CHECKING:  # DRF's views import this module as they load.
    from rest_framework.request import Request
    from rest_framework.views import APIView

View = TypeVar("View", bound=Callable[..., Any])


@dataclass(frozen=True)
class Access:
    """The least role that may read, and that may change things. None admits people who are not signed in."""

    to_read: Role | None = Role.VIEWER
    to_change: Role | None = Role.RESEARCHER

    def __call__(self, view: View) -> View:
        view.access = self  # type: ignore[attr-defined]
        return view

    def refusal(self, user: User | AnonymousUser, method: str | None) -> str | None:
        role = self.to_read if method in SAFE_METHODS else self.to_change
        if role is None or (isinstance(user, User) and user.has_role(role)):
            return None
        return f"This needs the {role} role. An admin can change your role on the People page."


def requires(role: Role) -> Access:
    return Access(role, role)


public = Access(None, None)


def signed_in_user(request: HttpRequest) -> User:
    """`request.user` with its type, for a view that is not public."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def _access_of(*holders: object) -> Access:
    marks = (getattr(holder, "access", None) for holder in holders)
    return next((mark for mark in marks if isinstance(mark, Access)), Access())


class AccessMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_arguments: Any) -> HttpResponse | None:
        # An API view has to read its token first, and then asks RolePermission.
        if RolePermission in getattr(getattr(view, "cls", None), "permission_classes", ()):
            return None
        refusal = _access_of(view, getattr(view, "view_class", None)).refusal(request.user, request.method)
        if refusal is None:
            return None
        if request.user.is_authenticated:
            raise PermissionDenied(refusal)
        if htmx := getattr(request, "htmx", None):
            # A plain redirect would swap the sign-in page into the middle of the one that is open.
            sign_in = redirect_to_login(htmx.current_url_abs_path or settings.LOGIN_REDIRECT_URL)
            return HttpResponseClientRedirect(sign_in.url)
        return redirect_to_login(request.get_full_path())


class RolePermission(BasePermission):
    def has_permission(self, request: "Request", view: "APIView") -> bool:
        handler = getattr(view, str(request.method).lower(), None)
        routed = request.resolver_match.func if request.resolver_match else None
        self.message = _access_of(handler, routed, view).refusal(request.user, request.method)
        return self.message is None
