"""Pages of the tables that grow to millions of rows."""

from typing import Any

from django.db.models import QuerySet


class IdsFirst:
    """For a paginator. The database sorts ids alone, and reads and joins only the rows of the page."""

    def __init__(self, rows: QuerySet[Any, Any]) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return self._rows.count()

    def __getitem__(self, part: slice) -> list[Any]:
        return list(self._rows.filter(pk__in=list(self._rows.values_list("pk", flat=True)[part])))
