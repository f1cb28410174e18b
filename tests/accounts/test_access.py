import pytest
from django.http import HttpResponse
from django.urls import include, path
from django.views import View
from rest_framework.decorators import action, api_view, permission_classes
from rest_framework.permissions import AllowAny
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import ViewSet

from accounts.access import public, requires
from accounts.models import Role


def new_page():
    return lambda request: HttpResponse()


def new_api_view(*decorators):
    def view(request):
        return Response()

    for decorator in decorators:
        view = decorator(view)
    return api_view(["GET", "POST"])(view)


@requires(Role.ADMIN)
class AdminPage(View):
    def get(self, request):
        return HttpResponse()

    post = get


@requires(Role.ADMIN)
class Things(ViewSet):
    def list(self, request):
        return Response()

    create = list

    @requires(Role.RESEARCHER)
    @action(detail=False, methods=["get", "post"])
    def trial(self, request):
        return Response()


router = SimpleRouter()
router.register("things", Things, basename="thing")


class Urls:
    urlpatterns = [
        path("plain/", new_page()),
        path("open/", public(new_page())),
        path("editor/", requires(Role.RESEARCHER)(new_page())),
        path("class/", AdminPage.as_view()),
        path("api/plain/", new_api_view()),
        path("api/open/", public(new_api_view())),
        path("api/admin/", requires(Role.ADMIN)(new_api_view())),
        path("api/allow-any/", new_api_view(permission_classes([AllowAny]))),
        path("api/", include(router.urls)),
        path("", include("benchmark.site.urls")),
    ]


@pytest.mark.parametrize(
    ("url", "reads", "changes"),
    [
        ("/plain/", "viewer", "researcher"),
        ("/open/", "nobody", "nobody"),
        ("/editor/", "researcher", "researcher"),
        ("/class/", "admin", "admin"),
        ("/api/plain/", "viewer", "researcher"),
        ("/api/open/", "nobody", "nobody"),
        ("/api/admin/", "admin", "admin"),
        ("/api/allow-any/", "viewer", "researcher"),
        ("/api/things/", "admin", "admin"),
        ("/api/things/trial/", "researcher", "researcher"),
    ],
)
def test_who_gets_in(url, reads, changes, settings, client, viewer_client, researcher_client, admin_client):
    settings.ROOT_URLCONF = Urls
    clients = {"nobody": client, "viewer": viewer_client, "researcher": researcher_client, "admin": admin_client}
    roles = list(clients)
    for method, least in [("GET", reads), ("POST", changes)]:
        let_in = [role for role in roles if clients[role].generic(method, url).status_code == 200]
        assert let_in == roles[roles.index(least) :]


def test_a_fragment_asked_for_after_signing_out_sends_the_whole_page_to_sign_in(client):
    response = client.get("/people/", headers={"HX-Request": "true", "HX-Current-URL": "http://testserver/runs/3/"})
    assert response.headers["HX-Redirect"] == "/signin/?next=/runs/3/"


def test_a_refusal_names_the_role(viewer_client):
    assert "This needs the admin role" in viewer_client.get("/people/").text
