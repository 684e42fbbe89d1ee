"""Tell a file that a formatter or a checkout has rewritten from one that says something else."""

import contextlib
import hashlib
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sg_ide.errors import SgError
from sg_ide.policy.front_matter import read_page

_MARKDOWN = (".md", ".mdc")
# What Prettier and its like rewrite, in files and in Markdown's code blocks.
_FORMATTED = (
    *(
        "md",
        "mdc",
        "mdx",
        "markdown",
        "toml",
        "yaml",
        "yml",
        "json",
        "jsonc",
        "json5",
        "html",
        "vue",
        "graphql",
    ),
    *("js", "mjs", "cjs", "jsx", "javascript", "ts", "tsx", "typescript", "css", "scss", "less"),
)
_LAYOUT = re.compile(r"""[\s"'`;,()\\]+""")
_NOT_WORDS = re.compile(r"(?m)^[\s>]*\d+[.)] |[\W_]")


def with_plain_line_ends(content: bytes) -> bytes:
    return content if b"\0" in content else content.replace(b"\r\n", b"\n")


def says_the_same(name: str, one: bytes, other: bytes) -> bool:
    return with_plain_line_ends(one) == with_plain_line_ends(other) or meaning(name, one) == meaning(
        name, other
    )


@lru_cache(maxsize=256)
def meaning(name: str, content: bytes) -> str:
    """A digest that ignores the layout of Markdown and TOML, and the line ends of any text."""
    text = _text(content)
    with contextlib.suppress(SgError, tomllib.TOMLDecodeError, RecursionError):
        if name.endswith(_MARKDOWN) or (
            name.endswith(".yaml") and text.startswith("---\n# Written by sg-ide")
        ):
            page = read_page(name, text)
            body = re.sub(r"(?m)\A\|\n|^  ", "", page.body) if name.endswith(".yaml") else page.body
            return _digest(repr([*map(without_layout, page.fields.values()), *markdown_outline(body)]))
        if name.endswith(".toml"):
            return _digest(repr(_outlined(tomllib.loads(text))))
    return _digest(text)


def fingerprint(name: str, content: bytes) -> str:
    """Shows that nobody has edited a file. Where a formatter may come, only letters and digits count."""
    text = _text(content)
    return _digest(_NOT_WORDS.sub("", text).lower() if name.rpartition(".")[2] in _FORMATTED else text)


def without_layout(code: str) -> str:
    return _LAYOUT.sub("", code)


def markdown_outline(text: str) -> list[str]:
    """The structure and the words, whatever the bullets, emphasis marks, wrapping and blank lines."""
    from markdown_it import MarkdownIt

    return list(_outline(MarkdownIt("commonmark").enable("table").parse(text)))


def _outline(tokens: Any) -> Iterator[str]:
    for token in tokens:
        if token.type == "inline":
            pieces = (
                " "
                if each.type == "softbreak"
                else f"{each.tag and f'<{each.tag}{each.attrs}>'}{each.content}"
                for each in token.children or ()
            )
            yield " ".join("".join(pieces).split())
        elif token.type in ("fence", "code_block"):
            code = "\n".join(map(str.rstrip, token.content.strip("\n").split("\n")))
            is_formatted = token.info.strip().partition(" ")[0].lower() in _FORMATTED
            yield f"{token.info.strip()}:{without_layout(code) if is_formatted else code}"
        else:
            yield f"{token.type} {token.tag} {' '.join(token.content.split())}"


def _outlined(table: dict[str, Any]) -> dict[str, Any]:
    """A string of several lines is the Markdown of a source, which a formatter may have changed there."""
    return {
        key: markdown_outline(value) if isinstance(value, str) and "\n" in value else value
        for key, value in table.items()
    }


def _text(content: bytes) -> str:
    return with_plain_line_ends(content).decode("utf-8", "surrogateescape").removeprefix("\ufeff")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogateescape")).hexdigest()[:16]
