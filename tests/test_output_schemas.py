"""The schemas follow from the types, and keep every key that a release has promised."""

import json

import pytest

from tests.support.sandbox import CHECKOUT
from tools.output_schemas import FOLDER, OUTPUTS, schema_text

# For each command, the keys that 0.1.0 printed and described. One that ends in `!` was required.
RELEASED = json.loads((CHECKOUT / "tests/fixtures/released_output_keys.json").read_text(encoding="utf-8"))


def test_every_schema_is_generated():
    assert {path.name for path in FOLDER.iterdir()} == {f"{command}.schema.json" for command in OUTPUTS}


def keys_of(schema, definitions, prefix=""):
    if "$ref" in schema:
        yield from keys_of(definitions[schema["$ref"].rpartition("/")[2]], definitions, prefix)
    inner = [*schema.get("oneOf", ()), *schema.get("anyOf", ()), *schema.get("allOf", ())]
    for each in (*inner, schema.get("items"), schema.get("additionalProperties")):
        if isinstance(each, dict):
            yield from keys_of(each, definitions, prefix)
    yield from (f"{prefix}{name}!" for name in schema.get("required", ()))
    for name, each in schema.get("properties", {}).items():
        yield prefix + name
        yield from keys_of(each, definitions, f"{prefix}{name}.")


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_schema_is_current(command):
    written = (FOLDER / f"{command}.schema.json").read_text(encoding="utf-8")
    assert written == schema_text(command), "Run `python tools/output_schemas.py`."


@pytest.mark.parametrize("command", RELEASED)
def test_no_released_key_is_removed_or_made_optional(command):
    schema = json.loads((FOLDER / f"{command}.schema.json").read_text(encoding="utf-8"))
    assert set(RELEASED[command].split()) - set(keys_of(schema, schema.get("$defs"))) == set()
