"""Reads a page's inputs as a browser would post them."""

from html.parser import HTMLParser

from django.http import QueryDict


class _Inputs(HTMLParser):
    def __init__(self):
        super().__init__()
        self.data = QueryDict(mutable=True)
        self.select = self.textarea = None

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        name, value = given.get("name"), given.get("value", "")
        if tag == "input" and name and (given.get("type") != "checkbox" or "checked" in given):
            is_hidden = given.get("type") == "hidden"
            self.data.appendlist(name, value if is_hidden else value.replace("\n", "").replace("\r", ""))
        elif tag == "select":
            self.select, self.is_multiple = name, "multiple" in given
        elif tag == "option" and self.select and self.is_multiple:
            if "selected" in given:
                self.data.appendlist(self.select, value)
        elif tag == "option" and self.select and ("selected" in given or self.select not in self.data):
            self.data[self.select] = value
        elif tag == "textarea":
            self.textarea = name

    def handle_data(self, data):
        if self.textarea:
            self.data[self.textarea] = data.removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.select = self.textarea = None


def posted(html, changes=None):
    inputs = _Inputs()
    inputs.feed(html.content.decode() if hasattr(html, "content") else str(html))
    for name, value in (changes or {}).items():
        inputs.data.setlist(name, value if isinstance(value, list) else [value])
    return inputs.data
