"""Who may read a stored version. A draft's snapshots are for researchers, as the draft itself is."""

from django.db.models import Q
from django.http import Http404, HttpRequest

from accounts.access import signed_in_user
from scenarios.editor.snapshots import was_published
from scenarios.models import ScenarioVersion


def readable(request: HttpRequest, path: str) -> Q:
    """A filter for a list of rows that lead to a version by `path`, such as `episode__version`."""
    return Q() if signed_in_user(request).is_researcher else Q(**{f"{path}__scenario__current__isnull": False})


def require_readable(request: HttpRequest, version: ScenarioVersion) -> None:
    """Raises Http404 for a viewer and a snapshot, unless its content was published, whose proof then links to it."""
    is_snapshot = version.scenario.current_id is None
    if is_snapshot and not signed_in_user(request).is_researcher and not was_published(version):
        raise Http404
