"""One router in front of Django: static files, then the apps in ASGI_MOUNTS, then Django's own URLs."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.asgi import get_asgi_application
from django.core.exceptions import SuspiciousFileOperation
from django.utils.module_loading import import_string
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.responses import Response
from starlette.routing import Mount, Router
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

django_application = get_asgi_application()


class FoundStaticFiles(StaticFiles):
    """Serves each file from where Django finds it, so that nothing has to be collected first."""

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        try:
            found = finders.find(path)
        except SuspiciousFileOperation:
            found = None
        return (found, Path(found).stat()) if found else ("", None)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Browsers ask again each time and get a 304, so an upgrade never meets a stale script.
        response.headers["Cache-Control"] = "no-cache"
        return response


async def pages(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        await django_application(scope, receive, send)  # type: ignore[arg-type]
    else:
        await WebSocketClose()(scope, receive, send)


@asynccontextmanager
async def lifespan(_router: Router) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        for name in settings.ASGI_LIFESPANS:
            await stack.enter_async_context(import_string(name)())
        yield


application = Router(
    routes=[
        Mount("/static", ExceptionMiddleware(FoundStaticFiles())),
        *(Mount(prefix, import_string(name)) for prefix, name in settings.ASGI_MOUNTS.items()),
    ],
    default=pages,
    redirect_slashes=False,
    lifespan=lifespan,
    # Django saves a whole body to disk before it looks at who sent it.
    max_body_size=settings.MAX_REQUEST_BYTES,
)
