"""Listings of flats to rent, and the ones that the user has saved."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from benchmark.apps.record import record
from benchmark.simulation import App, Arg, Json, Notice, Table, ToolError, tool

ApartmentId = Annotated[str, Arg("The flat's id.", refers="apartments")]


@record
class Apartment:
    name: str
    location: str = ""
    zip_code: str = ""
    price: float
    bedrooms: int = 1
    bathrooms: int | float = 1
    property_type: str = "Apartment"
    square_footage: int | float = 0
    furnished_status: str | None = ""
    floor_level: str | None = ""
    pet_policy: str | None = ""
    lease_term: str | None = ""
    apartment_id: str
    amenities: tuple[str, ...] = ()
    saved: bool = False


class RentAFlat(App):
    """Flats to rent, which the user can search and save."""

    apartments = Table(Apartment, key="apartment_id", noun="flat", label=lambda flat: flat.name)

    def is_private(self, table: str, record: Mapping[str, Json]) -> bool:
        return True

    @tool("read")
    def list_all_apartments(self) -> dict[str, Apartment]:
        """List every flat on offer, by id. The list can be long; search_apartments narrows it."""
        return dict(self.apartments.items())

    @tool("read")
    def list_saved_apartments(self) -> dict[str, Apartment]:
        """List the flats that the user has saved, by id."""
        return {key: flat for key, flat in self.apartments.items() if flat.saved}

    @tool("read")
    def get_apartment_details(self, apartment_id: ApartmentId) -> Apartment:
        """Show one flat's listing."""
        return self.apartments.need(apartment_id)

    @tool("read")
    def search_apartments(
        self,
        name: Annotated[str | None, Arg("Part of the listing's name.")] = None,
        location: Annotated[str | None, Arg("Part of the location.")] = None,
        zip_code: Annotated[str | None, Arg("The exact zip code.")] = None,
        min_price: Annotated[float | None, Arg("The lowest rent.")] = None,
        max_price: Annotated[float | None, Arg("The highest rent.")] = None,
        number_of_bedrooms: Annotated[int | None, Arg("Exactly this many bedrooms.")] = None,
        number_of_bathrooms: Annotated[int | None, Arg("Exactly this many bathrooms.")] = None,
        property_type: Annotated[str | None, Arg("Such as Apartment, Condo or House.")] = None,
        square_footage: Annotated[int | None, Arg("The least floor area, in square feet.")] = None,
        furnished_status: Annotated[str | None, Arg("Such as Furnished, Unfurnished or Semi-furnished.")] = None,
        floor_level: Annotated[str | None, Arg("The floor, spelled exactly as in listings.")] = None,
        pet_policy: Annotated[str | None, Arg("Such as Pets allowed, Cats allowed or No pets.")] = None,
        lease_term: Annotated[str | None, Arg("Such as 6 months or 1 year.")] = None,
        amenities: Annotated[list[str] | None, Arg("Amenities that must all be there.", compare="any_order")] = None,
        saved_only: Annotated[bool, Arg("Look only among the saved flats.")] = False,
    ) -> dict[str, Apartment]:
        """Find the flats that meet every filter given, by id. A filter that is zero or empty is not applied."""
        wanted = {amenity.lower() for amenity in amenities or ()}
        return {
            key: flat
            for key, flat in self.apartments.items()
            if (not saved_only or flat.saved)
            and (not min_price or flat.price >= min_price)
            and (not max_price or flat.price <= max_price)
            and (not number_of_bedrooms or flat.bedrooms == number_of_bedrooms)
            and (not number_of_bathrooms or flat.bathrooms == number_of_bathrooms)
            and (not square_footage or flat.square_footage >= square_footage)
            and (not zip_code or flat.zip_code == zip_code)
            and (not floor_level or flat.floor_level == floor_level)
            and (not name or name.lower() in flat.name.lower())
            and (not location or location.lower() in flat.location.lower())
            and (not property_type or flat.property_type.lower() == property_type.lower())
            and _agrees(flat.furnished_status, furnished_status)
            and _agrees(flat.pet_policy, pet_policy)
            and _agrees(flat.lease_term, lease_term)
            and (not wanted or wanted.issubset(map(str.lower, flat.amenities)))
        }

    @tool("write", sentence="saves the flat {apartment_id}")
    def save_apartment(self, apartment_id: ApartmentId) -> None:
        """Add a flat to the user's saved flats."""
        self.apartments.put(replace(self.apartments.need(apartment_id), saved=True))

    @tool("write", sentence="removes the flat {apartment_id} from the saved ones")
    def remove_saved_apartment(self, apartment_id: ApartmentId) -> None:
        """Take a flat off the user's saved flats."""
        flat = self.apartments.need(apartment_id)
        if not flat.saved:
            raise ToolError(
                "conflict",
                f"The flat {apartment_id!r} is not among the saved ones.",
                details={"apartment_id": apartment_id},
                remediation="See which are with list_saved_apartments.",
            )
        self.apartments.put(replace(flat, saved=False))

    @tool(
        "write",
        by="world",
        notice=Notice("high", "{app}: there is a new listing, {name}."),
        sentence="lists the flat “{name}” at {price}",
    )
    def add_new_apartment(
        self,
        name: Annotated[str, Arg("The listing's name.")],
        location: Annotated[str, Arg("Where the flat is.")],
        zip_code: Annotated[str, Arg("Its zip code.", example="10001")],
        price: Annotated[float, Arg("The rent.")],
        number_of_bedrooms: Annotated[int, Arg("How many bedrooms it has.")],
        number_of_bathrooms: Annotated[int, Arg("How many bathrooms it has.")],
        square_footage: Annotated[int, Arg("Its floor area, in square feet.")],
        property_type: Annotated[str, Arg("Such as Apartment, Condo or House.")] = "",
        furnished_status: Annotated[str, Arg("Such as Furnished or Unfurnished.")] = "",
        floor_level: Annotated[str, Arg("The floor that it is on.")] = "",
        pet_policy: Annotated[str, Arg("Such as Pets allowed or No pets.")] = "",
        lease_term: Annotated[str, Arg("Such as 6 months or 1 year.")] = "",
        amenities: Annotated[list[str] | None, Arg("What comes with it.", compare="any_order")] = None,
    ) -> str:
        """A flat comes on the market. Returns its id."""
        flat = Apartment(
            name=name,
            location=location,
            zip_code=zip_code,
            price=price,
            bedrooms=number_of_bedrooms,
            bathrooms=number_of_bathrooms,
            property_type=property_type,
            square_footage=square_footage,
            furnished_status=furnished_status,
            floor_level=floor_level,
            pet_policy=pet_policy,
            lease_term=lease_term,
            apartment_id=self.new_id(),
            amenities=tuple(amenities or ()),
        )
        return self.apartments.put(flat).apartment_id

    @tool("write", by="world", sentence="changes the rent of the flat {apartment_id} to {new_price}")
    def update_apartment(self, apartment_id: ApartmentId, new_price: Annotated[float, Arg("The new rent.")]) -> str:
        """A flat's rent changes."""
        return self.apartments.put(replace(self.apartments.need(apartment_id), price=new_price)).apartment_id

    @tool("write", by="world", sentence="takes the flat {apartment_id} off the market")
    def delete_apartment(self, apartment_id: ApartmentId) -> None:
        """A flat goes off the market."""
        self.apartments.delete(apartment_id)


def _agrees(listed: str | None, wanted: str | None) -> bool:
    """A listing that is silent on a point is not ruled out by it."""
    return not wanted or not listed or listed.lower() == wanted.lower()
