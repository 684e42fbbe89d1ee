"""Calls, annotations and JSX elements of several grammars, read as one shape."""

import re
from typing import NamedTuple

from tree_sitter import Node

from sg_ide.index.meaning.shapes import text_of
from sg_ide.index.routes.frameworks import OBJECT

MAX_NAME_BYTES = 200

_CALLS = {"call", "call_expression", "new_expression"}
_ANNOTATIONS = {"annotation", "marker_annotation"}
_MEMBERS = {"attribute", "member_expression", "selector_expression"}
_PAIRS = {"keyword_argument", "pair", "element_value_pair", "jsx_attribute", "value_argument"}
_HOLDERS_OF_PAIRS = {"object", "hash"}
_STRINGS = {
    *("string", "template_string", "string_literal", "interpreted_string_literal", "raw_string_literal"),
    *("simple_symbol", "bare_symbol", "hash_key_symbol", "bare_string"),
}
_INSERTS = {"interpolation", "template_substitution", "interpolated_identifier", "interpolated_expression"}
LISTS = {
    *("list", "tuple", "set", "array", "symbol_array", "string_array"),
    *("element_value_array_initializer", "collection_literal"),
}
SUMS = {"binary_operator", "binary_expression", "additive_expression", "concatenated_string"}
CLOSURES = {"arrow_function", "function_expression", "func_literal", "lambda"}
_DOTTED = re.compile(r"[\w$]+(?:\.[\w$]+)*")


class Call(NamedTuple):
    node: Node
    receiver: Node | None
    name: str
    arguments: list[Node]
    keywords: dict[str, Node]
    """Those of an object or a hash among the arguments too."""
    inner: list[Node]
    """A block, or an element's children."""

    @property
    def is_decorator(self) -> bool:
        parent = self.node.parent
        return self.node.type in _ANNOTATIONS or (parent is not None and parent.type == "decorator")

    @property
    def is_element(self) -> bool:
        return self.node.type.startswith("jsx") or self.name == OBJECT

    def keyword(self, names: str) -> Node | None:
        return next((self.keywords[name] for name in names.split() if name in self.keywords), None)


def call_at(node: Node) -> Call | None:
    field = node.child_by_field_name
    if node.type in _CALLS:
        callee, receiver = field("function") or field("constructor") or field("method"), field("receiver")
        if callee and callee.type == "await_expression":  # TypeScript's grammar reads `await a.b<T>()` so.
            callee = callee.named_children[-1]
        if callee and callee.type in _MEMBERS:
            receiver, callee = callee.named_children[0], callee.named_children[-1]
        listed, block = field("arguments"), field("block")
        return _call(
            node, receiver, callee, listed.named_children if listed else [], [block] if block else []
        )
    if node.type in _ANNOTATIONS:
        parts = node.named_children[-1].named_children if text_of(node).endswith(")") else []
        name, listed = field("name") or (parts or node.named_children)[0], field("arguments")
        arguments = listed or (parts[-1] if parts else None)
        return _call(node, None, name, arguments.named_children if arguments else [], [])
    if node.type in ("jsx_element", "jsx_self_closing_element"):
        tag = field("open_tag") or node
        inner = [child for child in node.named_children if child.type.endswith("_element")][1:-1]
        return _call(node, None, tag.child_by_field_name("name"), tag.named_children[1:], inner)
    if node.type == "object" and "path" in (call := _call(node, None, None, [node], [])).keywords:
        return call._replace(name=OBJECT, inner=items(call.keywords.get("children")))
    return None


def _call(
    node: Node, receiver: Node | None, name: Node | None, listed: list[Node], inner: list[Node]
) -> Call:
    call = Call(node, receiver, dotted_name(name).rpartition(".")[2], [], {}, inner)
    for each in listed:
        for part in each.named_children if each.type in _HOLDERS_OF_PAIRS else [each]:
            sides = part.named_children if part.type in _PAIRS else [part]
            if len(sides) > 1:
                value = sides[-1].named_children[-1:] if sides[-1].type == "jsx_expression" else ()
                call.keywords[text_of(sides[0]).strip(":\"'")] = value[0] if value else sides[-1]
            elif sides and part is each and "comment" not in part.type:
                call.arguments.append(sides[0])
    return call


def dotted_name(node: Node | None) -> str:
    """Empty for anything else."""
    if node is None or node.end_byte - node.start_byte > MAX_NAME_BYTES or node.type in _STRINGS:
        return ""
    return text if _DOTTED.fullmatch(text := text_of(node).lstrip("&")) and not text[0].isdigit() else ""


def items(node: Node | None) -> list[Node]:
    """A list's items, or the value alone."""
    listed = [] if node is None else node.named_children if node.type in LISTS else [node]
    return [each for each in listed if "comment" not in each.type]


def literal(node: Node | None, constants: dict[str, str]) -> str | None:
    """The text of a string or a sum with one. A part that is not known becomes a parameter of any depth."""
    if node is None:
        return None
    if node.type in SUMS:
        parts = [(literal(part, constants), part) for part in node.named_children]
        is_text = any(text is not None for text, _ in parts)
        return "".join(unknown(part) if text is None else text for text, part in parts) if is_text else None
    if node.type not in _STRINGS:
        return constants.get(dotted_name(node))
    if not node.named_children:
        return text_of(node).strip(":\"'`")
    return "".join(
        (literal(part.named_children[0] if part.named_children else part, constants) or unknown(part))
        if part.type in _INSERTS
        else text_of(part)
        for part in node.named_children
        if part.type not in ("string_start", "string_end")
    )


def unknown(node: Node) -> str:
    words = re.findall(r"\w+", text_of(node)[:MAX_NAME_BYTES]) or ["rest"]
    return f"{{{words[-1]}*}}"
