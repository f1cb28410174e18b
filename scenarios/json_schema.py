"""The JSON Schema of a scenario's file, for completion and checks in a text editor."""

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from benchmark.scenario import Check, ScenarioDocument


def file_schema() -> JsonSchemaValue:
    return {"$schema": _AsWritten.schema_dialect, **ScenarioDocument.model_json_schema(schema_generator=_AsWritten)}


class _AsWritten(GenerateJsonSchema):
    """With the shorthands, which the document's validators spell out before its types see them."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        in_full = super().function_before_schema(schema)
        if in_full.get("type") == "array":
            return {"anyOf": [in_full, {"type": "string"}]}
        if self.resolve_ref_schema(in_full).get("title") == Check.__name__:
            return {"anyOf": [in_full, {"not": {"type": "object"}}]}
        return in_full

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> JsonSchemaValue:
        """JSON Schema's own format demands an offset, where a start usually takes the scenario's time zone."""
        return {"type": "string"}
