"""What `check --deploy` asks, in the words of the variables that an operator can set."""

from typing import Any

from django.conf import settings
from django.core import checks


@checks.register(checks.Tags.security, deploy=True)
def served_over_https(**_options: Any) -> list[checks.Warning]:
    if settings.PUBLIC_URL.startswith("https://"):
        return []
    risk = "passwords and sessions cross the network in the clear" if settings.PUBLIC_URL else "only loopback is served"
    hint = "Put a proxy with TLS in front of `rehearsal web`, and set REHEARSAL_URL to its address."
    return [checks.Warning(f"REHEARSAL_URL is not an https address, so {risk}.", hint, id="rehearsal.W001")]
