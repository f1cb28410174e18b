"""Conversations, read from steps and from nothing else. Each step is read once."""

from collections import deque
from collections.abc import Sequence

from benchmark.agents.prompt import Call, Message, Move, News, Prompt, as_text
from benchmark.agents.system_prompt import BUILT_IN_PROMPT, AgentPrompt, agent_prompt, app_agent_prompt
from benchmark.apps.user_interface import REPLY
from benchmark.episode import Episode, OfferedTool
from benchmark.episode.app_agents import FINAL_ANSWER
from benchmark.episode.toolbox import LONGEST_NAME
from benchmark.simulation.step import Exchange, Request, Step, Stop

_EMPTY_REPLY = Request("", fault="Your reply had no text and no tool call.")
_SECOND_CHANCES = {
    "cut_off": "Your reply reached its token limit before it was complete, so it was not sent. Be briefer.",
    "unparsed_call": "The server could not read your tool call. Make it as a tool call, and not in your text.",
}
_MOST_UNFINISHED = 3


class Conversation:
    """pending: the calls of the last reply that have not been made yet.
    resting: whether the last reply ended a turn, or there has been none.
    """

    def __init__(self, episode: Episode, system: str, tools: Sequence[OfferedTool], parent: int | None) -> None:
        self.episode, self.parent = episode, parent
        self.messages: list[Message] = []
        self.pending: deque[Request] = deque()
        self.resting = True
        self._prompt = Prompt(system, self.messages, tools)
        self._move = Move(Exchange())
        self._ids: set[str] = set()
        self._unfinished = 0
        self._read = self._told = parent or 0

    @classmethod
    def of_agent(cls, episode: Episode, own: AgentPrompt = BUILT_IN_PROMPT) -> "Conversation":
        return cls(episode, agent_prompt(episode, own), episode.toolbox.offered, None)

    @classmethod
    def of_app_agent(cls, episode: Episode, parent: Step) -> "Conversation":
        app = episode.toolbox.experts[parent.tool]
        system = app_agent_prompt(episode.scenario, app, parent.at)
        conversation = cls(episode, system, episode.toolbox.offered_to_expert(app), parent.number)
        conversation.messages.append(News(parent.args["task"] or "(The task is empty.)"))
        return conversation

    def read(self, steps: Sequence[Step]) -> None:
        """Take in what is new among the episode's steps."""
        for step in steps[self._read :]:
            if step.is_call and step.parent == self.parent:
                self._take(step, steps)
        self._read = len(steps)

    def prompt(self, steps: Sequence[Step], seen: int) -> Prompt:
        """For the next reply, by an agent that has been told of so many steps."""
        self.read(steps)
        self._tell(steps, seen)
        return self._prompt

    def requests_in(self, exchange: Exchange) -> Sequence[Request]:
        """Plain text stands for the call that answers."""
        if exchange.requests:
            return exchange.requests
        if exchange.stop in _SECOND_CHANCES:
            return [Request("", raw=exchange.server_message or exchange.text, fault=_SECOND_CHANCES[exchange.stop])]
        if not exchange.text.strip():
            return [_EMPTY_REPLY]
        if self.parent is None:
            return [Request(self.episode.toolbox.offered_name(REPLY), {"content": exchange.text})]
        return [Request(FINAL_ANSWER, {"answer": exchange.text})]

    def ending_after(self, exchange: Exchange) -> Stop | None:
        """How this reply ends the episode, if it does. One that a model can correct does so the third time in a row."""
        may_go_on = exchange.stop in _SECOND_CHANCES and self._unfinished + 1 < _MOST_UNFINISHED
        return None if may_go_on else exchange.stop

    def _take(self, step: Step, steps: Sequence[Step]) -> None:
        offered = self.episode.toolbox.offered_name(step.tool)
        if step.exchange is not None:
            self.pending = deque(self.requests_in(step.exchange))
            self._unfinished = self._unfinished + 1 if step.exchange.stop and not step.ok else 0
        by_hand = not (self.pending and _asked_for(self.pending[0], step, offered))
        if by_hand:
            self.pending = deque([Request(offered, step.args)])
        if by_hand or step.exchange is not None:
            self._tell(steps, step.seen)
            self._move = Move(Exchange(tuple(self.pending)) if by_hand or step.exchange is None else step.exchange)
            self.messages.append(self._move)
            self.resting = False
        request, shown = self.pending.popleft(), self.episode.shown(step)
        self.resting |= step.ok and step.tool == REPLY
        if self._move.exchange.requests:
            call_id = self._id_for(request, step)
            self._move.calls.append(Call(call_id, request.tool, step.args, shown, failed=not step.seems_ok))
        elif not step.ok:
            self.messages.append(News(as_text(shown)))

    def _tell(self, steps: Sequence[Step], seen: int) -> None:
        if self.parent is None and seen > self._told:
            if news := [_worded(step) for step in steps[self._told : seen] if step.notification is not None]:
                self.messages.append(News("\n\n".join(news)))
            self._told = seen
        if not self.messages:
            self.messages.append(News("(The user has said nothing yet.)"))

    def _id_for(self, request: Request, step: Step) -> str:
        """Some servers give no ids, or the same one every time. Mistral's take only nine letters and digits."""
        call_id = request.id if request.id and request.id not in self._ids else f"call{step.number:05d}"
        self._ids.add(call_id)
        return call_id


def _asked_for(request: Request, step: Step, offered: str) -> bool:
    if not step.ok and not step.args:
        # It was refused unread, and a very long name was cut.
        return request.tool == offered or request.tool.startswith(step.tool)
    return request.args == step.args and (request.tool == offered or request.tool[:LONGEST_NAME] == step.tool)


def _worded(step: Step) -> str:
    if step.actor == "user":
        return step.notification or "(The user's message is empty.)"
    return f"[Notification, {step.at:.0f} s after the start] {step.notification}"
