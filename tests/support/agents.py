"""Small scenarios and an in-process model for the tests of agents."""

from benchmark.agents import Exchange, Prompt, Request
from benchmark.apps.user_interface import REPLY
from benchmark.scenario import Scenario

ADD, EDIT, READ = "Contacts__add_new_contact", "Contacts__edit_contact", "Contacts__get_contacts"
ANA = {"first_name": "Ana", "last_name": "Silva"}


def scenario(**document):
    """By default, the agent is to add one contact."""
    return Scenario.from_json(
        {
            "name": "test",
            "start": "2031-05-06T09:00:00",
            "world": {"apps": {"Contacts": {}}},
            "task": "Add Ana Silva.",
            "reference": [{"id": "add", "tool": ADD, "args": ANA}],
            **document,
        }
    )


def two_turns():
    """A placeholder, an event that nobody announces, a timed write and a second turn."""
    edit = {"contact_id": "{{add}}", "updates": {"age": 30}}
    return scenario(
        events=[
            {
                "id": "quiet",
                "after": "add",
                "delay": 20,
                "tool": ADD,
                "args": {**ANA, "first_name": "Bo"},
                "notify": False,
            },
            {"id": "more", "after": "report", "delay": 100, "say": "In a minute, make her a pilot."},
        ],
        reference=[
            {"id": "add", "tool": ADD, "args": ANA},
            {"id": "age", "after": ["add", "quiet"], "tool": EDIT, "args": edit},
            {"id": "report", "after": "age", "tool": REPLY, "args": {"content": "Added."}},
            {
                "id": "job",
                "after": "more",
                "delay": 60,
                "window": {"earliest": 55, "latest": 70},
                "tool": EDIT,
                "args": {**edit, "updates": {"job": "Pilot"}},
            },
        ],
    )


def calling(*calls, **details):
    return Exchange(tuple(Request(tool, args) for tool, args in calls), **details)


class Scripted:
    """Gives its replies in order, raises those that are errors, and then says that it is done."""

    def __init__(self, *replies):
        self.replies, self.prompts = list(replies), []

    def reply(self, prompt):
        self.prompts.append(Prompt(prompt.system, list(prompt.messages), prompt.tools))
        reply = self.replies.pop(0) if self.replies else Exchange(text="Done.")
        if isinstance(reply, Exception):
            raise reply
        return reply


class Recorded(Scripted):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def reply(self, prompt):
        self.replies.append(self.model.reply(prompt))
        return super().reply(prompt)
