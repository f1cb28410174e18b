import http.client

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


@pytest.mark.parametrize("name", ["rehearsal.css", "django_htmx/htmx-2.min.js", "plotly/plotly.min.js"])
def test_static_files_are_served_and_revalidated(site, name):
    first = site.get(f"/static/{name}", signed_in=False)
    assert first.status == 200
    assert site.get(f"/static/{name}", headers={"If-None-Match": first.headers["ETag"]}).status == 304


@pytest.mark.parametrize("name", ["missing.css", "", "django_htmx/", "%2e%2e/manage.py", "a%00b", "a" * 300])
def test_nothing_else_is_served_as_static(site, name):
    assert site.get(f"/static/{name}", signed_in=False).status == 404


def test_an_unknown_host_name_is_refused(site):
    assert site.get("/signin/", signed_in=False, headers={"Host": "example.org"}).status == 400


def test_a_huge_body_is_refused_before_it_is_read(site):
    connection = http.client.HTTPConnection(site.url.removeprefix("http://"), timeout=30)
    connection.request("POST", "/signin/", headers={"Content-Length": str(5 * 1024**3)})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_websocket_to_a_page_is_refused(site):
    with pytest.raises(InvalidStatus, match="403"):
        connect(site.url.replace("http", "ws") + "/signin/", proxy=None)
