"""The caps on a URL's open sessions, and on how fast they come."""

import time

from django.conf import settings

from runs.gateway.refusals import AtCapacity, UnknownUrl
from runs.models import GatewaySession, GatewayUrl


def admit(url_id: int, *, has_place: bool = False) -> None:
    """Within a transaction. The URL stays locked, so all processes count sessions and assign scenarios in turn."""
    url, minute = GatewayUrl.objects.filter(pk=url_id, revoked_at=None), int(time.time() // 60)
    found = url.select_for_update(no_key=True).values_list("minute", "admitted").first()
    if found is None:
        raise UnknownUrl
    if has_place:
        return
    admitted = found[1] if found[0] == minute else 0
    if admitted >= settings.GATEWAY_SESSIONS_PER_MINUTE:
        raise AtCapacity(f"This URL has opened {admitted:,} sessions this minute, which is its limit. Try again soon.")
    if GatewaySession.objects.filter(url=url_id, expires_at__gt=time.time()).count() >= settings.GATEWAY_SESSIONS:
        raise AtCapacity(f"This URL has {settings.GATEWAY_SESSIONS:,} sessions open, which is its limit. Close some.")
    url.update(minute=minute, admitted=admitted + 1)
