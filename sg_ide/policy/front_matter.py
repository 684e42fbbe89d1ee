"""The fields at the top of a rule, skill or subagent.

Real files are often not valid YAML (`globs: **/x`, a colon in a description), so each field is read alone.
The hook imports this module, and loads YAML only if it asks for a `value`.
"""

import contextlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from sg_ide.errors import SgError
from sg_ide.memory.globs import split_globs

MAX_FIELD_CHARS = 20_000


class Page(NamedTuple):
    fields: dict[str, str]
    """By key in lower case, each field's lines as they were written."""
    body: str

    def value(self, key: str) -> Any:
        import yaml

        raw = self.fields.get(key.lower(), "")
        # An alias could multiply a small field into a huge value.
        with contextlib.suppress(yaml.YAMLError, RecursionError, ValueError, AttributeError):
            if not any(isinstance(token, yaml.AliasToken) for token in yaml.scan(raw)):
                return next(iter(yaml.safe_load(raw).values()))
        return " ".join(raw.partition(":")[2].split())

    def text(self, key: str) -> str:
        value = self.value(key)
        if not isinstance(value, str):
            value = "" if value is None else self.fields[key.lower()].partition(":")[2]
        return " ".join(value.split())

    def is_true(self, key: str) -> bool:
        return [word.lower() for word in self.items(key)] in (["true"], ["yes"])

    def items(self, key: str) -> tuple[str, ...]:
        """A list in either of YAML's forms, or one line with commas."""
        lines = self.fields.get(key.lower(), "").partition(":")[2].split("\n")
        lines = [f" {line}".partition(" #")[0].strip().removeprefix("- ") for line in lines]
        text = ",".join(line for line in lines if line not in ("", "|", ">", "|-", ">-", "-", "null", "~"))
        return split_globs(text[1:-1] if text.startswith("[") and text.endswith("]") else text)

    def without(self, *keys: str) -> str:
        """The file's text, less these fields."""
        kept = "".join(lines for key, lines in self.fields.items() if key not in keys)
        return f"---\n{kept}---\n\n{self.body}\n" if kept else f"{self.body}\n"


def read_page(name: str, text: str) -> Page:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").lstrip("\n")
    lines = text.split("\n")
    if lines[0].rstrip() != "---":
        return Page({}, text.rstrip())
    end = next((at for at, line in enumerate(lines) if at and line.rstrip() == "---"), None)
    if end is None:
        raise SgError(f"{name} opens its front matter with `---` and never closes it.", "Add a line `---`.")
    fields: dict[str, str] = {}
    key = ""
    for line in lines[1:end]:
        word, colon, _ = line.partition(":")
        if (
            colon
            and word.rstrip().strip("\"'").replace("-", "").replace("_", "").isalnum()
            and word[0] != "-"
        ):
            key = word.rstrip().strip("\"'").lower()
        if key and not line.startswith("#"):
            fields[key] = f"{fields.get(key, '')}{line}\n"
            if len(fields[key]) > MAX_FIELD_CHARS:
                raise SgError(
                    f"In {name}, `{key}` is longer than the limit of {MAX_FIELD_CHARS:,} characters."
                )
        elif line.strip() and not line.lstrip().startswith("#"):
            raise SgError(f"The front matter of {name} does not start with a key.", "Write `key: value`.")
    return Page(fields, "\n".join(lines[end + 1 :]).lstrip("\n").rstrip())


def field_lines(fields: Mapping[str, Any]) -> str:
    """YAML for the fields that have a value, laid out as Prettier would leave it."""
    import yaml

    class Indented(yaml.SafeDumper):
        def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
            super().increase_indent(flow, False)

        def choose_scalar_style(self) -> str:
            return str(super().choose_scalar_style()).replace("'", '"')

    filled = {key: value for key, value in fields.items() if value not in (None, "", [], {})}
    return (
        yaml.dump(filled, Dumper=Indented, sort_keys=False, allow_unicode=True, width=10**6) if filled else ""
    )


def page_text(fields: Mapping[str, Any], body: str) -> str:
    return Page({"": field_lines(fields)}, body).without()
