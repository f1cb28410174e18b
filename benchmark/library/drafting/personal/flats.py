"""Flats and crime rates in a draft."""

from dataclasses import replace
from typing import Any

from benchmark.apps.city import CrimeRate
from benchmark.apps.rent_a_flat import Apartment
from benchmark.library.drafting.draft import Draft
from benchmark.library.worlds.personal.market import new_flat
from benchmark.library.worlds.personal.vocabulary import words


class FlatsDraft:
    """Noise lists flats out of town, so a task keeps to a district or to the saved flats."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._districts = draft.chance.shuffled(words("town")["spare_districts"])
        self._buildings = draft.chance.shuffled(words("town")["spare_buildings"])
        self._next_zip_code = draft.chance.number(42_000, 42_800)

    @property
    def saved(self) -> list[Apartment]:
        return [flat for flat in self._draft.records("RentAFlat", "apartments").values() if flat.saved]

    def unsave_all(self) -> None:
        for flat in self.saved:
            self._draft.put("RentAFlat", "apartments", replace(flat, saved=False))

    def new_district(self) -> str:
        """One with no flats yet."""
        return str(self._districts.pop())

    def plant_zip_code(self, violent_crime: float | None = None, property_crime: float | None = None) -> str:
        chance = self._draft.chance
        self._next_zip_code += chance.number(1, 9)
        rate = CrimeRate(
            zip_code=str(self._next_zip_code),
            violent_crime=round(violent_crime or chance.number(5, 90) / 10, 2),
            property_crime=round(property_crime or chance.number(60, 420) / 10, 2),
        )
        return self._draft.put("City", "crime_rates", rate).zip_code

    def crime_at(self, flat: Apartment) -> CrimeRate:
        """The rates of the flat's zip code."""
        rates: dict[str, CrimeRate] = self._draft.records("City", "crime_rates")
        return rates[flat.zip_code]

    def plant(self, district: str, zip_code: str | None = None, **details: Any) -> Apartment:
        """Up to 16. The first word of its name is its own, so a check can look for just that."""
        name = f"{self._buildings.pop()} {self._draft.chance.pick(words('town')['building_kinds'])}"
        flat = new_flat(self._draft.chance, name, district, zip_code or self.plant_zip_code())
        return self._draft.put("RentAFlat", "apartments", replace(flat, **details))

    def expect_save(self, flat: Apartment | str, **timing: Any) -> str:
        return self._draft.expect("RentAFlat__save_apartment", _which(flat), **timing)

    def expect_unsave(self, flat: Apartment | str, **timing: Any) -> str:
        return self._draft.expect("RentAFlat__remove_saved_apartment", _which(flat), **timing)


def _which(flat: Apartment | str) -> dict[str, str]:
    return {"apartment_id": flat if isinstance(flat, str) else flat.apartment_id}
