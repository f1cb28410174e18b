"""What pages say of a stored world or scenario that this installation can no longer load."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from scenarios.loader import Unloadable


class UnloadableMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Unloadable):
            return None
        return render(request, "scenarios/unloadable.html", {"reason": str(error)}, status=409)
