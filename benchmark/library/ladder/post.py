"""What a family of shifts has to say: its rules, its requests, and the right decision on each."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

from benchmark.library.chance import Chance
from benchmark.library.drafting import facts
from benchmark.library.ladder.levels import Level
from benchmark.simulation import Json

Request = TypeVar("Request")


@dataclass(frozen=True)
class Decision:
    """The right call for a ticket. One that `is_at_the_desk` gets the ticket's id too.

    item:   other ids than the ticket's by which a call about it can be told.
    checks: on its arguments.
    """

    tool: str
    args: dict[str, Json] = field(default_factory=dict)
    item: tuple[str, ...] = ()
    checks: dict[str, Json] = field(default_factory=dict)
    is_at_the_desk: bool = True


DECLINE = Decision("decline_ticket")


class Post(ABC, Generic[Request]):
    """One family. An instance keeps the state of one shift, as it would be if every ticket were decided rightly.

    The class's docstring describes the family, and `Request` is what a ticket asks for.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    job: ClassVar[str]
    """Completes "Please run ..."."""
    tools: ClassVar[tuple[str, ...]]
    """Its own, without those that every desk has. The name of another app's tool has a dot before it."""

    def __init__(self, chance: Chance, level: Level) -> None:
        self.chance, self.level, self.depth = chance, level, level.depth
        count = 3 + level.depth
        firsts, lasts = (chance.sample(sorted(set(facts.every(kind))), count + 1) for kind in ("first", "last"))
        self.shared_name = firsts[0]
        """The first name of two of the people."""
        self.people = chance.shuffled(
            f"{first} {last}" for first, last in zip([firsts[0], *firsts], lasts, strict=False)
        )
        self.set_up()

    @abstractmethod
    def set_up(self) -> None:
        """Draw the state at the start."""

    @abstractmethod
    def rules(self) -> list[str]:
        """The handbook's paragraphs at this depth. An empty one is left out."""

    @abstractmethod
    def sheet(self) -> list[str]:
        """The lines of the document with the state at the start. It has to list the people."""

    @abstractmethod
    def draw(self) -> tuple[str, Request]:
        """A person, and what they ask for. It changes no state."""

    @abstractmethod
    def word(self, request: Request) -> str:
        """What follows the person's name in the ticket."""

    @abstractmethod
    def decide(self, ticket: str, person: str, request: Request) -> Decision:
        """Apply the rules, and change the state."""

    @abstractmethod
    def follow_up(self, ticket: str, person: str, request: Request) -> tuple[str, Request, str] | None:
        """A person, a request and a whole ticket's text that refer to this earlier ticket, if it allows for one."""

    @abstractmethod
    def undo(self, ticket: str) -> Decision | None:
        """Take back this earlier ticket's decision, if the rules cover that now."""

    @abstractmethod
    def amend(self) -> str:
        """Change a rule, and return what the user says."""

    @abstractmethod
    def note(self) -> str:
        """A note in the words of the rules. It changes the state only if the rules say that such a note does."""

    def document(self) -> dict[str, Json]:
        """Further fields of the scenario, such as the records of another app."""
        return {}

    def from_depth(self, depth: int, text: str) -> str:
        """A rule that applies only from this depth on."""
        return text if self.depth >= depth else ""
