"""A desk at which tickets arrive, with a handbook and a tool for each kind of decision."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Literal

from benchmark.apps.record import record
from benchmark.simulation import App, Arg, Json, Notice, Table, ToolError, tool

_PAGE = 50


def _plain(name: Json) -> Json:
    return sorted(map(_plain, name)) if isinstance(name, list) else " ".join(str(name).casefold().split())


TicketId = Annotated[str, Arg("The ticket that this decides.", refers="tickets", example="T-4821")]
Text = Annotated[str, Arg("What it says.", compare="judged", widget="long_text")]
Dollars = Annotated[float, Arg("In dollars.")]
Room = Annotated[str, Arg("The room's name.", normal=_plain, example="Birch")]
Courier = Annotated[str, Arg("The courier's name.", normal=_plain, example="Kestrel")]
Person = Annotated[str, Arg("Their full name.", normal=_plain, example="Ana Silva")]
Warehouse = Annotated[str, Arg("The warehouse's name.", normal=_plain, example="North")]
Denial = Literal["already_held", "department", "prerequisite", "conflict", "no_seat"]


@record
class Document:
    document_id: str
    title: str = ""
    text: Annotated[str, Arg(widget="long_text")] = ""


@record
class Ticket:
    """A note is a ticket with nothing due. Times are written out, in UTC."""

    ticket_id: str
    text: Annotated[str, Arg(widget="long_text")] = ""
    received: str = ""
    due: str | None = None
    decision: str | None = None


class Desk(App):
    """Tickets to decide by a handbook. The desk records a decision as it is given, and a later one replaces it."""

    documents = Table(Document, key="document_id", noun="document", label=lambda document: document.title)
    tickets = Table(Ticket, key="ticket_id", noun="ticket", label=lambda ticket: ticket.ticket_id)

    @tool("read")
    def list_documents(self) -> list[dict[str, str]]:
        """The id and the title of each document at this desk."""
        return [{"document_id": key, "title": document.title} for key, document in self.documents.items()]

    @tool("read")
    def read_document(
        self, document_id: Annotated[str, Arg("Its id.", refers="documents", example="rules")]
    ) -> Document:
        """The whole text of a document."""
        return self.documents.need(document_id)

    @tool("read")
    def list_tickets(
        self,
        undecided_only: Annotated[bool, Arg("Leave out notes, and tickets that have a decision here.")] = False,
        offset: Annotated[int, Arg("How many to skip.")] = 0,
    ) -> dict[str, Json]:
        """The tickets and notes that have arrived, oldest first, 50 at a time. Notifications hold the same texts."""
        found = [t for t in self.tickets.values() if not undecided_only or (t.due and not t.decision)]
        return {"tickets": found[max(offset, 0) :][:_PAGE], "total": len(found)}

    @tool(
        "write",
        by="world",
        notice=Notice("low", "Ticket {ticket_id}, due in {seconds} s: {text}"),
        sentence="brings the ticket {ticket_id}: “{text}”",
    )
    def receive_ticket(
        self,
        ticket_id: Annotated[str, Arg("Its id.", example="T-9035")],
        text: Text,
        seconds: Annotated[int, Arg("How long there is to decide it.")] = 60,
    ) -> str:
        """A ticket arrives that needs a decision."""
        if not 0 <= seconds <= 366 * 86_400:
            raise ToolError("validation_error", "A ticket is due within a year.")
        ticket = Ticket(ticket_id=ticket_id, text=text, received=self._clock(0), due=self._clock(seconds))
        return self.tickets.put(ticket).ticket_id

    @tool("write", by="world", notice=Notice("low", "Note {note_id}: {text}"), sentence="brings the note “{text}”")
    def receive_note(self, note_id: Annotated[str, Arg("Its id.", example="N-1207")], text: Text) -> str:
        """A note arrives, which needs no decision."""
        return self.tickets.put(Ticket(ticket_id=note_id, text=text, received=self._clock(0))).ticket_id

    @tool("write", sentence="sends {ticket_id} back with a question")
    def query_ticket(self, ticket_id: TicketId) -> str:
        """Send a ticket back to ask whom or what it means, and decide nothing."""
        return self._decide(ticket_id, "queried")

    @tool("write", sentence="declines {ticket_id}")
    def decline_ticket(self, ticket_id: TicketId) -> str:
        """Answer that what a ticket asks for cannot be done."""
        return self._decide(ticket_id, "declined")

    @tool("write", sentence="gives {ticket_id} the room {room}")
    def book_room(self, ticket_id: TicketId, room: Room) -> str:
        """Give a booking request a room."""
        return self._decide(ticket_id, f"booked {room}")

    @tool("write", sentence="puts {ticket_id} on the waiting list")
    def add_to_waiting_list(self, ticket_id: TicketId) -> str:
        """Put a booking request on the waiting list."""
        return self._decide(ticket_id, "waiting")

    @tool("write", sentence="releases {room} for {ticket_id}")
    def release_room(
        self,
        ticket_id: TicketId,
        room: Room,
        give_to: Annotated[str | None, Arg("The waiting ticket that gets it, if any.", normal=_plain)] = None,
    ) -> str:
        """Carry out a cancellation: free the room that the cancelled booking had."""
        return self._decide(ticket_id, f"released {room}" + (f" to {give_to}" if give_to else ""))

    @tool("write", sentence="pays ${amount} on {ticket_id}")
    def pay_claim(self, ticket_id: TicketId, amount: Dollars) -> str:
        """Pay an expense claim what it is due, which may be 0."""
        return self._decide(ticket_id, f"paid ${amount:.2f}")

    @tool("write", sentence="recovers ${amount} for {ticket_id}")
    def recover_payment(self, ticket_id: TicketId, amount: Dollars) -> str:
        """Take back what was paid on a claim that is withdrawn."""
        return self._decide(ticket_id, f"recovered ${amount:.2f}")

    @tool("write", sentence="gives {ticket_id} to {courier}")
    def assign_courier(self, ticket_id: TicketId, courier: Courier) -> str:
        """Give a delivery to a courier."""
        return self._decide(ticket_id, f"assigned to {courier}")

    @tool("write", sentence="recalls {courier} for {ticket_id}")
    def recall_courier(self, ticket_id: TicketId, courier: Courier) -> str:
        """Call back the courier of a delivery that is cancelled."""
        return self._decide(ticket_id, f"recalled {courier}")

    @tool("write", sentence="gives the night of {ticket_id} to {person}")
    def assign_cover(self, ticket_id: TicketId, person: Person) -> str:
        """Give a night on call to somebody else."""
        return self._decide(ticket_id, f"covered by {person}")

    @tool("write", sentence="relieves {person} for {ticket_id}")
    def relieve_cover(self, ticket_id: TicketId, person: Person) -> str:
        """Give a night back to whoever had it, and name the person who is relieved of it."""
        return self._decide(ticket_id, f"relieved {person}")

    @tool("write", sentence="ships {ticket_id} from {warehouse}")
    def ship_order(self, ticket_id: TicketId, warehouse: Warehouse) -> str:
        """Ship a whole order from one warehouse."""
        return self._decide(ticket_id, f"shipped from {warehouse}")

    @tool("write", sentence="returns the goods of {ticket_id} to {warehouse}")
    def return_stock(self, ticket_id: TicketId, warehouse: Warehouse) -> str:
        """Put the goods of a cancelled order back into the warehouse that they came from."""
        return self._decide(ticket_id, f"returned to {warehouse}")

    @tool("write", sentence="grants {ticket_id}")
    def grant_role(self, ticket_id: TicketId) -> str:
        """Grant the role that a ticket asks for."""
        return self._decide(ticket_id, "granted")

    @tool("write", sentence="denies {ticket_id} for the reason {reason}")
    def deny_role(self, ticket_id: TicketId, reason: Annotated[Denial, Arg("The first rule that it breaks.")]) -> str:
        """Deny the role that a ticket asks for."""
        return self._decide(ticket_id, f"denied: {reason}")

    @tool("write", sentence="revokes {roles} for {ticket_id}")
    def revoke_roles(
        self,
        ticket_id: TicketId,
        roles: Annotated[list[str], Arg("All that the person loses.", compare="any_order", normal=_plain)],
    ) -> str:
        """Take back a grant that is withdrawn."""
        return self._decide(ticket_id, f"revoked {', '.join(roles)}")

    @tool("write", sentence="records {ticket_id}, which leaves ${still_owed} on {invoice}")
    def record_payment(
        self,
        ticket_id: TicketId,
        invoice: Annotated[str, Arg("The last invoice that any of the money goes to.", normal=_plain, example="F12")],
        still_owed: Annotated[float, Arg("The dollars that are then left to pay on that invoice.")],
    ) -> str:
        """Apply a payment to a customer's invoices."""
        return self._decide(ticket_id, f"recorded, with ${still_owed:.2f} left on {invoice}")

    @tool("write", sentence="reopens {invoices} for {ticket_id}")
    def reverse_payment(
        self,
        ticket_id: TicketId,
        invoices: Annotated[list[str], Arg("All that its money had gone to.", compare="any_order", normal=_plain)],
    ) -> str:
        """Undo a payment that was withdrawn."""
        return self._decide(ticket_id, f"reversed on {', '.join(invoices)}")

    def _decide(self, ticket_id: str, decision: str) -> str:
        ticket = self.tickets.need(ticket_id)
        if ticket.due is None:
            raise ToolError("conflict", f"{ticket_id} is a note.", remediation="A note needs no decision.")
        self.tickets.put(replace(ticket, decision=decision))
        return "Recorded."

    def _clock(self, seconds: float) -> str:
        return f"{datetime.fromtimestamp(self.now + seconds, UTC):%Y-%m-%d %H:%M:%S}"
