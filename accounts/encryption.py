"""Keys and tokens of other people's servers, encrypted with the installation's secret key."""

import base64
from datetime import timedelta

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac


class KeyUnavailable(Exception):
    """There is a key, but this process cannot get at it."""


def encrypt(key: str) -> str:
    return _cipher().encrypt(key.encode()).decode() if key else ""


def decrypt(encrypted: str, within: timedelta | None = None) -> str:
    """Raises KeyUnavailable if another secret key encrypted it, or if that was longer ago than `within`."""
    try:
        return (
            _cipher().decrypt(encrypted.encode(), int(within.total_seconds()) if within else None).decode()
            if encrypted
            else ""
        )
    except InvalidToken:
        raise KeyUnavailable("The key was saved under another REHEARSAL_SECRET_KEY") from None


def _cipher() -> Fernet:
    key = salted_hmac("runs.endpoint.key", "", settings.SECRET_KEY, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
