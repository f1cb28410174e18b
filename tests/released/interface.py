"""What programs can call, as plain lines. A release may add lines, and may drop none."""

import json

from benchmark.apps import app_types

_FROM_DJANGO = """
    import json
    from django.conf import settings
    from django.core.management import BaseCommand, get_commands, load_command_class
    from drf_spectacular.generators import SchemaGenerator

    def options(command):
        return {option for action in command.create_parser("", "")._actions for option in action.option_strings}

    ours = {name: load_command_class(app, name) for name, app in get_commands().items() if app in settings.OWN_APPS}
    commands = {name: sorted(options(command) - options(BaseCommand())) for name, command in ours.items()}
    print(json.dumps([commands, SchemaGenerator().get_schema(public=True)], default=str))
"""


def interface(installation):
    commands, schema = json.loads(installation.python(_FROM_DJANGO))
    return sorted({*_commands(commands), *_routes(schema), *_tools()})


def _commands(commands):
    for name, options in commands.items():
        yield from (f"rehearsal {name} {option}".strip() for option in ["", *options])


def _routes(schema):
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            yield route
            yield from (
                f"{route} ?{given['name']}" for given in operation.get("parameters", ()) if given["in"] == "query"
            )
            for body in operation.get("requestBody", {}).get("content", {}).values():
                yield from (f"{route} takes {name}" for name in _fields(body["schema"], schema))


def _fields(body, schema):
    if "$ref" in body:
        body = schema["components"]["schemas"][body["$ref"].rpartition("/")[2]]
    return [name for name, field in body.get("properties", {}).items() if not field.get("readOnly")]


def _tools():
    for app in app_types().values():
        for tool in app.tools.values():
            required = tool.schema.get("required", ())
            yield f"{app.__name__}.{tool.name} needs {', '.join(sorted(required)) or 'nothing'}"
            yield from (f"{app.__name__}.{tool.name} takes {name}" for name in tool.schema["properties"])
