"""Turn a plain function into an MCP tool with a schema small enough to ride on every request."""

import inspect
from collections.abc import Callable, Mapping
from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from sg_ide.errors import SgError

ToolFunction = Callable[..., str]
Schema = dict[str, Any]

MAX_ARGUMENT_CHARACTERS = 200_000

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}


class Tool(NamedTuple):
    answer: ToolFunction
    read_only: bool
    schema: Schema

    def checked(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        """`arguments` without the nulls that models send for what they leave out, or else refused."""
        from jsonschema import Draft202012Validator

        given = {name: value for name, value in arguments.items() if value is not None}
        if any(len(str(value)) > MAX_ARGUMENT_CHARACTERS for value in given.values()):
            raise SgError(f"An argument is longer than the limit of {MAX_ARGUMENT_CHARACTERS:,} characters.")
        validator = Draft202012Validator({**self.schema, "additionalProperties": False})
        for error in validator.iter_errors(given):
            place = "".join(f"{name}: " for name in error.path)
            raise SgError(
                f"{place}{error.message}.", f"The arguments are {', '.join(self.schema['properties'])}."
            )
        # JSON Schema counts 5.0 as an integer.
        return {name: int(value) if isinstance(value, float) else value for name, value in given.items()}


TOOLS: dict[str, Tool] = {}


def tool(*, read_only: bool) -> Callable[[ToolFunction], ToolFunction]:
    """Register `function(standpoint, ...) -> str` under its own name, described by its docstring.

    The other parameters are `str`, `int` (from 1), `bool` or a `Literal`; each may be `| None`, or
    `Annotated` with a hint.
    """

    def register(answer: ToolFunction) -> ToolFunction:
        TOOLS[answer.__name__] = Tool(answer, read_only, _input_schema(answer))
        return answer

    return register


def _input_schema(answer: ToolFunction) -> Schema:
    _standpoint, *parameters = inspect.signature(answer).parameters.values()
    properties = {parameter.name: _property(parameter.annotation) for parameter in parameters}
    schema: Schema = {"type": "object", "properties": {**properties, "root": {"type": "string"}}}
    if required := [parameter.name for parameter in parameters if parameter.default is parameter.empty]:
        schema["required"] = required
    return schema


def _property(annotation: Any) -> Schema:
    if NoneType in get_args(annotation):
        return _property(get_args(annotation)[0])
    if get_origin(annotation) is Annotated:
        kind, hint = get_args(annotation)
        return {**_property(kind), "description": hint}
    if get_origin(annotation) is Literal:
        return {"type": "string", "enum": list(get_args(annotation))}
    return {"type": _JSON_TYPES[annotation], **({"minimum": 1} if annotation is int else {})}
