"""The leaderboard and comparisons, with the query that their pages take."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, views
from rest_framework.request import Request
from rest_framework.response import Response

from benchmark.simulation import InputError
from runs.api.base import checked
from runs.results.compare.comparison import compare, public_comparison
from runs.results.compare.forms import CompareForm
from runs.results.leaderboard.board import leaderboard
from runs.results.leaderboard.public_fields import public_board
from runs.results.leaderboard.selection import MEANINGS, BoardForm
from scenarios.api.errors import refusing

_NUMBERS = ("suite_version", "k", "page")


def _parameter(name: str) -> OpenApiParameter:
    choices = [value for value, _ in getattr(BoardForm.base_fields[name], "choices", ()) if value]
    return OpenApiParameter(name, int if name in _NUMBERS else str, description=MEANINGS[name], enum=choices or None)


class Leaderboard(views.APIView):
    @extend_schema(parameters=list(map(_parameter, BoardForm.base_fields)), responses=dict)
    def get(self, request: Request) -> Response:
        """What `leaderboard --json` prints, with one page of its grid."""
        try:
            chosen = checked(BoardForm(request.query_params)).chosen()
        except InputError as error:
            raise exceptions.NotFound(str(error)) from None
        with refusing("sort"):
            return Response(public_board(leaderboard(*chosen)))


class Compare(views.APIView):
    @extend_schema(
        parameters=[
            *(OpenApiParameter(name, required=True, description="`AGENT`, `run:5` or `run:5:AGENT`") for name in "ab"),
            *map(_parameter, ("suite", "suite_version")),
        ],
        responses=dict,
    )
    def get(self, request: Request) -> Response:
        """What `compare --json` prints. Each difference is `b` less `a`, on the scenarios that both played."""
        asked = checked(CompareForm(request.query_params)).cleaned_data
        if missing := [name for name in ("a", "b") if not asked[name]]:
            raise exceptions.ValidationError({name: ["This field is required."] for name in missing})
        try:
            return Response(public_comparison(compare(**asked)))
        except InputError as error:
            raise exceptions.NotFound(str(error)) from None
