"""What all parts of a document share."""

from typing import Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from benchmark.simulation import InputError, Json


class Input(BaseModel):
    """Read from what a user gives, so that its faults are an InputError."""

    @classmethod
    def from_json(cls, given: Json) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError.from_validation(error) from None


class Part(Input):
    """Immutable, with no unknown keys, and written without its defaults."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )

    def to_json(self) -> dict[str, Json]:
        return self.model_dump(mode="json", exclude_defaults=True)


ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
ONE_OR_MANY = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
