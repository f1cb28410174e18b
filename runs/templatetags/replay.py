"""For the replay's pages: `{% load replay %}`."""

from django import template

from runs.episodes.replay.evidence import evidence_links

register = template.Library()
register.simple_tag(evidence_links, name="evidence_of")
