"""Links that sign a person in. They expire, and a new password ends all of that person's links."""

from datetime import timedelta

from django.core import signing
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.models import User

SIGN_IN_LIFETIME = timedelta(hours=1)
INVITATION_LIFETIME = timedelta(days=7)
SALT = "accounts.links.1"


def sign_in_path(user: User, lifetime: timedelta = SIGN_IN_LIFETIME) -> str:
    expiry = int((timezone.now() + lifetime).timestamp())
    token = signing.Signer(salt=SALT, sep=".").sign(f"{user.pk}.{expiry}.{_password_mark(user)}")
    # The closing slash keeps terminals and mail programs from dropping a last "-" or "_" of the signature.
    return reverse("sign-in-link", args=[token])


def reset_password(user: User) -> str:
    """Sign the person out everywhere, and return the path of a link where they choose a password."""
    user.set_unusable_password()
    user.save(update_fields=["password"])
    return sign_in_path(user, INVITATION_LIFETIME)


def user_of_link(token: str) -> User | None:
    try:
        user_id, expiry, mark = signing.Signer(salt=SALT, sep=".").unsign(token).split(".")
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user and timezone.now().timestamp() < int(expiry) and constant_time_compare(mark, _password_mark(user)):
        return user
    return None


def _password_mark(user: User) -> str:
    return user.get_session_auth_hash()[:10]
