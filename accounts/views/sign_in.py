from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.access import public, requires, signed_in_user
from accounts.forms import FirstPasswordForm, NewPasswordForm, SignInForm
from accounts.links import user_of_link
from accounts.models import Role

sign_in = public(LoginView.as_view(template_name="accounts/sign_in.html", authentication_form=SignInForm))
sign_out = requires(Role.VIEWER)(LogoutView.as_view())


@public
@never_cache
@require_safe
def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    user = user_of_link(token)
    if user is None:
        return render(request, "accounts/link_expired.html", status=403)
    login(request, user)
    return redirect(settings.LOGIN_REDIRECT_URL if user.is_owner or user.has_usable_password() else "password")


@requires(Role.VIEWER)
def password(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = (NewPasswordForm if user.has_usable_password() else FirstPasswordForm)(request, user)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is saved. Your other sessions and sign-in links have ended.")
        return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/password.html", {"form": form})
