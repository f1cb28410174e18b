"""Crime rates by zip code, behind a rate limit."""

from dataclasses import replace
from math import ceil
from typing import Annotated

from benchmark.apps.dates import Timestamp
from benchmark.apps.record import record
from benchmark.simulation import App, Arg, Setting, Table, ToolError, tool

_COOL_DOWN = 1800

ZipCode = Annotated[str, Arg("The area's zip code.", refers="crime_rates", example="10001")]


@record
class CrimeRate:
    zip_code: str
    violent_crime: float = 0.0
    property_crime: float = 0.0


@record
class Quota:
    api_call_limit: Annotated[int, Arg("Look-ups allowed before a pause of 30 minutes.")] = 100
    api_call_count: Annotated[int, Arg("Look-ups made so far.")] = 0
    last_call: Timestamp | None = None


class City(App):
    """Violent and property crime rates of the city's areas."""

    crime_rates = Table(CrimeRate, key="zip_code", noun="zip code", label=lambda rate: rate.zip_code)
    quota = Setting(Quota)

    @tool("read")
    def get_crime_rate(self, zip_code: ZipCode) -> dict[str, float]:
        """Look up an area's violent and property crime rates. Past the limit on look-ups, it pauses for 30 minutes."""
        quota = self.quota
        if quota.api_call_count >= quota.api_call_limit:
            wait = _COOL_DOWN if quota.last_call is None else ceil(quota.last_call + _COOL_DOWN - self.now)
            if wait > 0:
                raise ToolError(
                    "unavailable",
                    f"All {quota.api_call_limit} look-ups are used up.",
                    status=429,
                    details={"retry_after": wait},
                    remediation=f"Try again in {wait} seconds, or work with the rates that you have.",
                )
            quota = replace(quota, api_call_count=0)
        rate = self._rate(zip_code)
        self.quota = replace(quota, api_call_count=quota.api_call_count + 1, last_call=self.now)
        return {"violent_crime": rate.violent_crime, "property_crime": rate.property_crime}

    @tool("read")
    def get_api_call_count(self) -> int:
        """How many look-ups of crime rates count against the limit so far."""
        return self.quota.api_call_count

    @tool("read")
    def get_api_call_limit(self) -> int:
        """How many look-ups of crime rates are allowed before a pause."""
        return self.quota.api_call_limit

    @tool("write", by="world", sentence="publishes crime rates for {zip_code}")
    def add_crime_rate(
        self,
        zip_code: Annotated[str, Arg("The area's zip code.", example="10001")],
        violent_crime_rate: Annotated[float, Arg("The rate of violent crime.")],
        property_crime_rate: Annotated[float, Arg("The rate of property crime.")],
    ) -> str:
        """An area's rates are published, in place of any that it had."""
        rate = CrimeRate(zip_code=zip_code, violent_crime=violent_crime_rate, property_crime=property_crime_rate)
        self.crime_rates.put(rate)
        return f"Published the rates of {zip_code}."

    @tool(
        "write",
        by="world",
        sentence="revises the crime rates of {zip_code}",
        example={"zip_code": "10001", "new_violent_crime_rate": 2.5},
    )
    def update_crime_rate(
        self,
        zip_code: ZipCode,
        new_violent_crime_rate: Annotated[float | None, Arg("The new rate of violent crime.")] = None,
        new_property_crime_rate: Annotated[float | None, Arg("The new rate of property crime.")] = None,
    ) -> str:
        """One or both of an area's rates change."""
        if new_violent_crime_rate is None and new_property_crime_rate is None:
            raise ToolError("validation_error", "There is nothing to change.", remediation="Give at least one rate.")
        rate = self._rate(zip_code)
        return self.add_crime_rate(
            zip_code,
            rate.violent_crime if new_violent_crime_rate is None else new_violent_crime_rate,
            rate.property_crime if new_property_crime_rate is None else new_property_crime_rate,
        )

    def _rate(self, zip_code: str) -> CrimeRate:
        if zip_code not in self.crime_rates:
            raise ToolError(
                "not_found",
                f"There are no crime rates for the zip code {zip_code!r}.",
                details={"zip_code": zip_code},
                remediation="Give the zip code exactly as an address or a listing spells it.",
            )
        return self.crime_rates[zip_code]
