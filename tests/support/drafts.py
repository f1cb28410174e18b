"""A draft's pages, used as a browser uses them."""

from scenarios.models import Draft
from tests.support.forms import posted
from tests.support.library import document


class Page:
    def __init__(self, client, draft, tab="", **query):
        self.client, self.draft = client, draft
        self.response = client.get(draft.get_absolute_url() + tab, query)
        self.url = self.response.wsgi_request.get_full_path()
        assert self.response.status_code == 200

    @property
    def text(self):
        return self.response.content.decode()

    @property
    def document(self):
        return Draft.objects.get(pk=self.draft.pk).document

    def send(self, changes=None, do="redraw"):
        data = posted(self.response, {**(changes or {}), "do": do})
        self.response = self.client.post(self.url, dict(data.lists()), follow=True)
        return self


def draft(**changes):
    return Draft.objects.create(document=document(**changes), revision=1)
