"""The leaderboard and comparisons, with the query that their pages take."""

from collections.abc import Callable

from django import forms
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, views
from rest_framework.request import Request
from rest_framework.response import Response

from benchmark.simulation import InputError
from runs.api.base import View, checked, refusing
from runs.compare.comparison import compare
from runs.compare.views import CompareForm
from runs.leaderboard.board import leaderboard
from runs.leaderboard.choosing import BoardForm
from scenarios.api.base import PROBLEMS


def _takes(form: type[forms.Form]) -> Callable[[View], View]:
    parameters = [
        OpenApiParameter(
            name,
            int if isinstance(field, forms.IntegerField) else str,
            required=field.required,
            enum=[value for value, _ in getattr(field, "choices", ()) if value] or None,
        )
        for name, field in form.base_fields.items()
    ]
    return extend_schema(parameters=parameters, responses={200: dict, **PROBLEMS})


class Leaderboard(views.APIView):
    @_takes(BoardForm)
    def get(self, request: Request) -> Response:
        """A suite's ranking. With no `suite`, that of the latest run. `page` is of the grid of scenarios."""
        try:
            chosen = checked(BoardForm(request.query_params)).chosen()
        except InputError as error:
            raise exceptions.NotFound(str(error)) from None
        with refusing("sort"):
            return Response(leaderboard(*chosen))


class Compare(views.APIView):
    @_takes(CompareForm)
    def get(self, request: Request) -> Response:
        """`a` beside `b`, on the scenarios that both played. Each is `AGENT`, `run:5` or `run:5:AGENT`."""
        asked = checked(CompareForm(request.query_params)).cleaned_data
        if missing := [name for name in ("a", "b") if not asked[name]]:
            raise exceptions.ValidationError({name: ["This field is required."] for name in missing})
        try:
            return Response(compare(**asked))
        except InputError as error:
            raise exceptions.NotFound(str(error)) from None
