"""The JSON Schema of `assignment.toml`, for editors."""

import json
from typing import Any

from grader.assignment.config import Config
from grader.interfaces import presets

FILE = "assignment.schema.json"


def schema_text() -> str:
    schema = Config.model_json_schema()
    schema["properties"]["interface"]["enum"] = presets.names()
    # It may be a date alone or lack an offset, and JSON Schema's `date-time` allows neither.
    del schema["$defs"]["Deadline"]["properties"]["due"]["format"]
    schema["allOf"] = [_parameters_of(name, schema["$defs"]) for name in presets.names()]
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | schema | {"title": "assignment.toml"}, indent=1) + "\n"


def _parameters_of(name: str, definitions: dict[str, Any]) -> dict[str, Any]:
    """The rule that holds `parameters` to this interface's keys. Adds to `definitions`."""
    model = presets.find(name).Parameters
    own = model.model_json_schema(ref_template=f"#/$defs/{name}.{{model}}")
    own.pop("required", None)  # A key may be given for the assignment or for each case.
    definitions |= {f"{name}.{key}": value for key, value in own.pop("$defs", {}).items()}
    definitions[name] = own
    parameters = {"parameters": {"$ref": f"#/$defs/{name}"}}
    return {
        "if": {"properties": {"interface": {"const": name}}, "required": ["interface"]},
        "then": {"properties": {**parameters, "maze": {"items": {"properties": parameters}}}},
    }
