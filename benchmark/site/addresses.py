from django.conf import settings


def site_url(port: int | None = None) -> str:
    """Where people reach this installation, for a command that prints a link and has no request to ask."""
    return settings.PUBLIC_URL or f"http://127.0.0.1:{port or settings.DEFAULT_PORT}"
