"""Cab rides: quotations, one booking at a time, and the user's past rides."""

from dataclasses import replace
from math import floor
from typing import Annotated, Literal

from benchmark.apps.dates import Timestamp, date_time, seconds_of
from benchmark.apps.paging import Limit, Offset, page_range
from benchmark.apps.record import record
from benchmark.simulation import App, Arg, Json, Notice, Setting, Table, ToolError, tool

_KM_PER_MINUTE = 50 / 60
_CANCELLED = Notice("medium", "{app}: the ride was cancelled.")

Pickup = Annotated[str, Arg("Where the ride starts.", compare="judged")]
Destination = Annotated[str, Arg("Where the ride ends.", compare="judged")]
ServiceType = Annotated[str, Arg("The kind of cab: Default, Premium or Van.", refers="services", example="Default")]
RideTime = Annotated[str | None, date_time("When to be picked up; now if left out.")]
Remark = Annotated[str | None, Arg("What the driver says.", compare="judged")]


@record
class Delay:
    delay: float | None = None
    time_stamp: Timestamp | None = None


@record
class Ride:
    ride_id: str
    status: str | None = None
    service_type: str | None = None
    start_location: str | None = None
    end_location: str | None = None
    price: float | None = None
    duration: Annotated[float | None, Arg("Minutes on the road.")] = None
    time_stamp: Timestamp | None = None
    distance_km: float | None = None
    delay: Annotated[float | None, Arg("Minutes until the cab comes.")] = None
    delay_history: tuple[Delay, ...] = ()


@record
class Service:
    name: str
    nb_seats: int = 4
    price_per_km: float = 1.0
    base_delay_min: float = 5.0
    max_distance_km: float = 25.0


@record
class Booking:
    ride_id: Annotated[str | None, Arg("The ride that is under way, if any.", refers="rides")] = None


USUAL_SERVICES = {
    "Default": Service(name="Default"),
    "Premium": Service(name="Premium", price_per_km=2.0, base_delay_min=3),
    "Van": Service(name="Van", nb_seats=6, price_per_km=1.5, base_delay_min=7),
}


def _route(ride: Ride) -> str:
    return f"{ride.start_location} to {ride.end_location}"


class Cabs(App):
    """Cab quotations and bookings. A world that lists no services has Default, Premium and Van."""

    rides = Table(Ride, key="ride_id", noun="ride", label=_route)
    quotations = Table(Ride, key="ride_id", noun="quotation", label=_route)
    services = Table(Service, key="name", noun="service", label=lambda service: service.name)
    booking = Setting(Booking)

    def choices(self, table: str) -> list[tuple[str, str]]:
        return [(name, name) for name in self._offered] if table == "services" else list(super().choices(table))

    @tool("read")
    def get_quotation(
        self, start_location: Pickup, end_location: Destination, service_type: ServiceType, ride_time: RideTime = None
    ) -> Ride:
        """Get the price, distance, duration and wait of a ride, without booking it. Prices move between quotations."""
        pickup = float(floor(self.now)) if ride_time is None else seconds_of(ride_time, "ride_time")
        service, chance = self._service(service_type), self.random()
        earlier = [
            quote
            for quote in self.quotations.values()
            if quote.start_location == start_location and quote.end_location == end_location
        ]
        distance = (earlier[0].distance_km if earlier else None) or round(chance.uniform(5, 20), 2)
        if distance > service.max_distance_km:
            raise ToolError(
                "validation_error",
                f"The route is {distance:.1f} km, and {service.name} cabs go at most {service.max_distance_km:g} km.",
                remediation="Choose another service or a nearer destination.",
            )
        first_price = next((quote.price for quote in earlier if quote.service_type == service_type), None)
        price = first_price * chance.uniform(0.5, 1.5) if first_price else distance * service.price_per_km
        quotation = Ride(
            ride_id=self.new_id(),
            service_type=service_type,
            start_location=start_location,
            end_location=end_location,
            price=round(price, 2),
            duration=round(distance / _KM_PER_MINUTE + chance.uniform(0, 10), 1),
            time_stamp=pickup,
            distance_km=distance,
            delay=float(service.base_delay_min + chance.randint(1, 5)),
        )
        return self.quotations.put(quotation)

    @tool("read")
    def list_rides(self, start_location: Pickup, end_location: Destination, ride_time: RideTime = None) -> list[Ride]:
        """Get a quotation for a route from every kind of cab, without booking any."""
        return [self.get_quotation(start_location, end_location, name, ride_time) for name in self._offered]

    @tool("write", sentence="orders a {service_type} cab from {start_location} to {end_location}")
    def order_ride(
        self, start_location: Pickup, end_location: Destination, service_type: ServiceType, ride_time: RideTime = None
    ) -> Ride:
        """Book a cab and return the ride. The user can have only one ride booked at a time."""
        if self.booking.ride_id in self.rides:
            raise ToolError(
                "conflict",
                "The user already has a ride booked.",
                remediation="Look at it with get_current_ride_status; user_cancel_ride cancels it.",
            )
        quote = self.get_quotation(start_location, end_location, service_type, ride_time)
        ride = replace(quote, status="BOOKED", delay_history=(Delay(delay=quote.delay, time_stamp=quote.time_stamp),))
        self.booking = Booking(ride_id=ride.ride_id)
        return self.rides.put(ride)

    @tool("write", by="both", notice=_CANCELLED, sentence="cancels the ride")
    def user_cancel_ride(self) -> str:
        """Cancel the ride that the user has booked."""
        self._finish("CANCELLED")
        return "Cancelled the ride."

    @tool("read")
    def get_current_ride_status(self) -> Ride:
        """Show the ride that is booked or under way, with the minutes left until the cab comes."""
        ride = self._current()
        waited = max(0.0, self.now - (ride.time_stamp or self.now)) / 60
        left = max(0.0, (ride.delay or 0.0) - waited)
        return replace(ride, delay=left, delay_history=(*ride.delay_history, Delay(delay=left, time_stamp=self.now)))

    @tool("read")
    def get_ride(self, idx: Annotated[int, Arg("The ride's place in the history, from 0.")]) -> Ride:
        """Show one ride of the user's history."""
        if not 0 <= idx < len(self.rides):
            raise ToolError(
                "not_found",
                f"There is no ride at {idx}: the history has {len(self.rides)}.",
                remediation="List the rides and their places with get_ride_history.",
            )
        return list(self.rides.values())[idx]

    @tool("read")
    def get_ride_history(self, offset: Offset = 0, limit: Limit = 10) -> dict[str, Json]:
        """List a page of the user's rides by their place in the history, oldest first, with their total."""
        start, stop = page_range(offset, limit, len(self.rides))
        page = enumerate(list(self.rides.values())[start:stop], start)
        return {"rides": {str(place): ride for place, ride in page}, "range": (start, stop), "total": len(self.rides)}

    @tool("read")
    def get_ride_history_length(self) -> int:
        """How many rides the user's history holds."""
        return len(self.rides)

    @tool("write", by="world", notice=_CANCELLED, sentence="has the {who_cancel} cancel the ride")
    def cancel_ride(
        self,
        who_cancel: Annotated[Literal["driver", "user"], Arg("Who calls it off.")] = "driver",
        message: Remark = None,
    ) -> str:
        """The booked ride is called off."""
        self._finish("CANCELLED")
        return message or f"The {who_cancel} cancelled the ride."

    @tool("write", by="world", notice=Notice("medium", "{app}: the ride is completed."), sentence="ends the ride")
    def end_ride(self) -> str:
        """The booked ride reaches its destination."""
        self._finish("COMPLETED")
        return "The ride is over."

    @tool(
        "write",
        by="world",
        notice=Notice("high", "{app}: the ride's status changed."),
        sentence="marks the ride {status}",
    )
    def update_ride_status(
        self,
        status: Annotated[Literal["DELAYED", "IN_PROGRESS", "ARRIVED_AT_PICKUP"], Arg("The ride's new status.")],
        message: Remark = None,
    ) -> str:
        """The booked ride is held up, arrives or sets off."""
        self.rides.put(replace(self._current(), status=status))
        return f"The ride is now {status}." + (f" The driver says: {message}" if message else "")

    @property
    def _offered(self) -> dict[str, Service]:
        return dict(self.services.items()) or USUAL_SERVICES

    def _service(self, name: str) -> Service:
        if name not in (offered := self._offered):
            raise ToolError(
                "validation_error",
                f"There is no service called {name!r}.",
                details={"field": "service_type"},
                remediation=f"Use one of {', '.join(offered)}.",
            )
        return offered[name]

    def _current(self) -> Ride:
        if (ride := self.rides.get(self.booking.ride_id or "")) is None:
            raise ToolError(
                "not_found", "No ride is booked or under way.", remediation="Past rides are in get_ride_history."
            )
        return ride

    def _finish(self, status: str) -> None:
        self.rides.put(replace(self._current(), status=status))
        self.booking = Booking()
