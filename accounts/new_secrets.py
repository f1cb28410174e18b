"""Carries a new secret from the POST that made it to the page that shows it, so that reloading makes no other.

It travels in a short-lived cookie that only this session can use, and the server still stores nothing but its hash.
"""

import secrets
from contextlib import suppress
from datetime import timedelta

import orjson
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounts.encryption import KeyUnavailable, decrypt, encrypt
from benchmark.simulation import Json

SHOWN_FOR = timedelta(minutes=10)


def redirect_with_secret(request: HttpRequest, page: str, **secret: Json) -> HttpResponse:
    """A redirect to the page with that URL name, whose view reads `secret` with `new_secret`."""
    name, path = secrets.token_hex(4), reverse(page)
    response = redirect(f"{path}?made={name}")
    sealed = encrypt(orjson.dumps([request.session.session_key, secret]).decode())
    response.set_cookie(
        f"made-{name}",
        sealed,
        SHOWN_FOR,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def new_secret(request: HttpRequest) -> dict[str, Json]:
    """What `redirect_with_secret` sent to this page. It is empty if the time is up, or the session is another."""
    if sealed := request.COOKIES.get(f"made-{request.GET.get('made')}"):
        with suppress(KeyUnavailable):
            session, secret = orjson.loads(decrypt(sealed, within=SHOWN_FOR))
            if session == request.session.session_key:
                return dict(secret)
    return {}
