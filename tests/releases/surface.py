"""What programs may rely on: the routes, commands, settings and client calls that the manual shows.

Each entry lists what it `takes`, what it `requires` of that, and what it `gives`.
"""

import inspect
import re

from pydantic import BaseModel
from typer.main import get_command

import evidesk.client
from evidesk.settings import Settings
from evidesk_cli.main import app


def public_surface(openapi):
    entries = [*_routes(openapi), *_commands("evidesk", get_command(app)), *_client()]
    entries.append(_entry("settings", takes=[f"EVIDESK_{name.upper()}" for name in Settings.model_fields]))
    return dict(sorted(entries))


def shown_in(manual, surface):
    """Leaves out the fields and options that the manual's code never names, which may change freely."""
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", manual, re.DOTALL))
    words = set(re.findall(r"\w+", code))

    def is_shown(name):
        parts = re.findall(r"[a-zA-Z]\w*", re.sub(r"^(query|header):", "", name))
        return words.issuperset(parts)

    return {
        name: entry | {part: list(filter(is_shown, entry[part])) for part in ("takes", "gives")}
        for name, entry in surface.items()
    }


def breaks(released, current):
    for name, old in released.items():
        if name not in current:
            yield f"{name} is gone"
            continue
        new = current[name]
        for part in ("takes", "gives"):
            yield from (f"{name} no longer {part} {each}" for each in old[part] if each not in new[part])
        for each in new["requires"]:
            # A field inside a new, optional one binds only those who send that.
            parent = each.rpartition(".")[0]
            if each not in old["requires"] and (not parent or parent in old["takes"]):
                yield f"{name} now requires {each}"


def _entry(name, takes=(), requires=(), gives=()):
    return name, {"takes": sorted({*takes}), "requires": sorted({*requires}), "gives": sorted({*gives})}


def _routes(openapi):
    def fields(schema, prefix=""):
        """Gives (dotted name, whether it is required), and each choice of an enumeration."""
        if "$ref" in schema:
            schema = openapi["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        for choice in schema.get("enum", ()):
            yield f"{prefix[:-1]}={choice}", False
        for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
            yield from fields(inner, prefix)
        for name, inner in schema.get("properties", {}).items():
            yield prefix + name, name in schema.get("required", ())
            yield from fields(inner, f"{prefix}{name}.")

    def content(message):
        return [
            field for body in message.get("content", {}).values() for field in fields(body.get("schema", {}))
        ]

    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            inputs = content(operation.get("requestBody", {}))
            for parameter in operation.get("parameters", ()):
                if parameter["in"] != "path":
                    name = f"{parameter['in']}:{parameter['name']}"
                    inputs += [(name, parameter["required"]), *fields(parameter["schema"], f"{name}.")]
            answers = {code: answer for code, answer in operation["responses"].items() if code[0] == "2"}
            yield _entry(
                f"{method.upper()} {path}",
                takes=[name for name, _ in inputs],
                requires=[name for name, required in inputs if required],
                gives=[*answers, *(name for answer in answers.values() for name, _ in content(answer))],
            )


def _commands(name, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]

    def spellings(parameter):
        if parameter in arguments:
            return [f"{arguments.index(parameter)}:{parameter.name}"]
        return [*parameter.opts, *parameter.secondary_opts]

    yield _entry(
        name,
        takes=[spelling for each in command.params for spelling in spellings(each)],
        requires=[spellings(each)[0] for each in command.params if each.required],
    )
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)


def _client():
    for name in evidesk.client.__all__:
        kind = getattr(evidesk.client, name)
        if issubclass(kind, BaseModel):
            yield _entry(f"client.{name}", gives=kind.model_fields)
        elif issubclass(kind, Exception):
            yield _entry(f"client.{name}", gives=[parent.__name__ for parent in kind.__mro__[1:-2]])
        else:
            yield _function(f"client.{name}", kind.__init__)
            for method, function in inspect.getmembers(kind, inspect.isfunction):
                if not method.startswith("_"):
                    yield _function(f"client.{name}.{method}", function)


def _function(name, function):
    parameters = list(inspect.signature(function).parameters.values())[1:]
    positional = [each for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
    return _entry(
        name,
        takes=[
            *(each.name for each in parameters),
            *(f"{place}:{each.name}" for place, each in enumerate(positional)),
        ],
        requires=[each.name for each in parameters if each.default is each.empty],
    )
