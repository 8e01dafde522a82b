"""Writes the page's types of the API's answers from the OpenAPI spec: `python -m scripts.api_types`.

openapi-typescript would do this, but it doesn't run on the TypeScript that checks the page.
"""

import json
import re
import tempfile
from pathlib import Path
from typing import Any

import evidesk_gateway.desk
from evidesk.settings import Settings
from evidesk_gateway.app import create_app

TYPES = Path(evidesk_gateway.desk.__file__).with_name("types") / "api.d.ts"

_API = "/api/v1"
_PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}

Schema = dict[str, Any]


def declarations(spec: Schema) -> str:
    records: dict[str, str] = {}

    def type_of(schema: Schema) -> str:
        if "$ref" in schema:
            return named(schema["$ref"].rpartition("/")[2])
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return " | ".join(map(type_of, options))
        if "enum" in schema or "const" in schema:
            return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
        if "prefixItems" in schema:
            return f"[{', '.join(map(type_of, schema['prefixItems']))}]"
        if schema.get("type") == "array":
            return f"Array<{type_of(schema['items'])}>"
        if "properties" in schema:
            # An answer has every field, also those with a default.
            fields = (f"    {name}: {type_of(field)};\n" for name, field in schema["properties"].items())
            return f"{{\n{''.join(fields)}  }}"
        if schema.get("type") == "object":
            values = schema.get("additionalProperties")
            return f"Record<string, {type_of(values) if isinstance(values, dict) else 'any'}>"
        return _PLAIN.get(schema.get("type", ""), "any")

    def named(schema_name: str) -> str:
        name = re.sub(r"\W", "_", schema_name)
        if name not in records:
            records[name] = ""  # A record may refer to itself.
            records[name] = type_of(spec["components"]["schemas"][schema_name])
        return name

    def answers(method: str) -> str:
        lines = []
        for path, methods in sorted(spec["paths"].items()):
            responses = methods.get(method, {}).get("responses", {})
            bodies = (each.get("content", {}) for status, each in responses.items() if status[0] == "2")
            schema = next((body.get("application/json", {}).get("schema") for body in bodies), None)
            if schema and path.startswith(_API):
                pattern = re.sub(r"\{\w+\}", "${number}", path.removeprefix(_API))
                lines.append(f"    Path extends `{pattern}` ? {type_of(schema)} :\n")
        return f"  type {method.title()}Answer<Path> =\n{''.join(lines)}    unknown;\n"

    parts = [answers(method) for method in ("get", "post", "put", "patch", "delete")]
    parts += [f"  type {name} = {body};\n" for name, body in sorted(records.items())]
    head = "// Written by `python -m scripts.api_types` from the OpenAPI spec. Don't edit it.\n"
    return f"{head}\ndeclare namespace Api {{\n" + "\n".join(parts) + "}\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Settings(data_dir=Path(folder), predictor_url="http://127.0.0.1:9"))
        TYPES.write_text(declarations(app.openapi()))


if __name__ == "__main__":
    main()
