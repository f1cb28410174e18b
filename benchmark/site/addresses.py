from urllib.parse import urlsplit

from django.conf import settings


def site_url(port: int) -> str:
    """Where people reach this installation, for a command that prints a link and has no request to ask."""
    return settings.PUBLIC_URL or f"http://127.0.0.1:{port}"


def is_http_address(url: str) -> bool:
    """Django's own validator refuses a host with no dot, such as a container's name."""
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(is_address) and url.isprintable() and " " not in url
