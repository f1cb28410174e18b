"""Limits on wrong passwords."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import SignInAttempt

WINDOW_MINUTES = 15
# The tightest limit needs both to match, so that one stranger cannot lock a person out.
PER_USERNAME_AND_ADDRESS = 5
PER_USERNAME = 25
PER_ADDRESS = 50


@contextmanager
def password_attempt(request: HttpRequest, username: str) -> Iterator[None]:
    """Wraps a check of a password, which raises if it is wrong. Past a limit, the check is not made."""
    username, address = username.lower(), request.META.get("REMOTE_ADDR", "")[:100]
    attempts = SignInAttempt.objects
    attempts.filter(made_at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    # Noted before it is counted, so that guesses sent together count each other.
    attempt = attempts.create(username=username[:150], address=address)
    from_here = attempts.filter(username=attempt.username, address=address)
    if (
        from_here.count() > PER_USERNAME_AND_ADDRESS
        or attempts.filter(username=attempt.username).count() > PER_USERNAME
        or attempts.filter(address=address).count() > PER_ADDRESS
    ):
        attempt.delete()
        raise ValidationError(f"Too many wrong passwords. Try again in {WINDOW_MINUTES} minutes.", code="throttled")
    yield
    from_here.delete()
