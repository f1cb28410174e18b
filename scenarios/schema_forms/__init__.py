"""Forms made from the JSON Schemas of tools and records."""

from scenarios.schema_forms.form import SchemaForm, action_in
from scenarios.schema_forms.pickers import Choice, Pickers

__all__ = ["Choice", "Pickers", "SchemaForm", "action_in"]
