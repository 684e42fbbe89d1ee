"""What a name is doing where it stands, told from the node types and fields that the grammars share."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from tree_sitter import Node

Position = Literal["member", "import", "declaration", "key", "bare", "other"]
"""After a dot; in an import; being declared; naming an argument or an entry; alone; or no name of code."""

LISTS = frozenset(("expression_list", "pattern_list", "tuple_pattern", "list_pattern", "array_pattern"))
LOOPS = frozenset(("for_statement", "for_in_clause", "for_in_statement", "range_clause"))
SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")

_ACCESSORS = frozenset((".", "?.", "optional_chain", "::", "->", "?->", "&.", "\\"))
_PATTERNS = {
    "name": r"identifier|^(?:name|variable_name|constant|alias|this|self|super)$",
    "import": r"^(?:import_\w+|use_declaration|using_directive|namespace_use_declaration|export_clause)$",
    "path": r"identifier$|name$|_list$|^(?:aliased_import|use_as_clause|namespace_use_clause"
    r"|export_specifier)$",
    "declares": r"declara|definition|signature|parameter|_item$|_spec$|_elem$|_specifier$|^(?:enum_\w+"
    r"|type_alias|named_expression|catch_clause|\w*function\w*|(?:singleton_)?method|class|\w*module)$",
    "holds names": r"parameters$|^(?:(?!case|class|.*assignment|pair|keyword|union)\w+_pattern|infer_type"
    r"|pattern_list|as_pattern_target|parameter|(?:class|function|variable|object)_declaration)$",
    "function": r"^(?!\w*(?:call|invocation|declarator|reference|modifier))\w*(?:func|method|lambda"
    r"|closure_e|constructor_d|comprehension|generator_expression)|^(?:call|construct|index)_signature",
    "block": r"block$|^(?:compound_statement|statements|for_\w*statement|if_statement|\w*switch_statement"
    r"|catch_clause|conditional_type|\w+_case)$",
    "type body": r"^(?:(?:class|interface|enum|enum_class|protocol)_body|class_definition|class|object_type"
    r"|object|interface_type|(?:field_)?declaration_list|enum_variant_list)$",
    "arguments": r"^(?:arguments|argument_list|value_arguments|call_suffix|generator_expression)$",
}
_REBINDING = ("short_var_declaration", "receive_statement", "type_switch_statement", *LOOPS)


@cache
def is_a(kind: str, node_type: str) -> bool:
    return re.search(_PATTERNS[kind], node_type) is not None


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def child(node: Node, *fields: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, fields)), None)


def parts(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra] if node else []


def first_part(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def last_part(node: Node | None) -> Node | None:
    return next(reversed(parts(node)), None)


def parts_before(node: Node, holder: Node | None) -> int:
    return sum(each.end_byte <= node.start_byte for each in parts(holder))


def ancestors(node: Node) -> Iterator[Node]:
    outer = node.parent
    while outer is not None:
        yield outer
        outer = outer.parent


def holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def receiver_of(name: Node) -> Node | None:
    """`a.b` for the `c` of `a.b.c`."""
    accessor = name.prev_sibling
    if accessor is None or accessor.type not in _ACCESSORS:
        return None
    receiver = accessor.prev_named_sibling or (name.parent and name.parent.prev_named_sibling)
    while receiver is not None and receiver.is_extra:
        receiver = receiver.prev_named_sibling
    return receiver


def last_name(node: Node) -> Node | None:
    """The node itself if it is a name, or the `c` of `a.b.c`."""
    if not node.named_child_count:
        return node if is_a("name", node.type) else None
    last = node.named_child(node.named_child_count - 1)
    if last and last.type == "navigation_suffix":
        return last_name(last)
    return (
        last
        if last and last.end_byte == node.end_byte and is_a("name", last.type) and receiver_of(last)
        else None
    )


def is_called(name: Node) -> bool:
    whole = name.parent if name.parent and receiver_of(name) and not name.next_named_sibling else name
    whole = whole.parent if whole.parent and whole.type == "navigation_suffix" else whole
    if whole.parent and whole.parent.type in ("decorator", "jsx_opening_element", "jsx_self_closing_element"):
        return True
    after = whole.next_sibling
    while after and after.type in ("type_arguments", "?.", "optional_chain"):
        after = after.next_sibling
    return after is not None and (is_a("arguments", after.type) or after.type == "literal_value")


def position_of(name: Node, assignment_declares: bool) -> Position:
    parent = name.parent
    if parent is None or name.type == "statement_identifier":
        return "other"
    outer = parent
    while is_a("path", outer.type) and outer.parent:
        outer = outer.parent
    if is_a("import", outer.type):
        return "import"
    if "jsx_closing_element" in (parent.type, parent.parent and parent.parent.type):
        return "other"
    if receiver_of(name):
        return "member"
    if _is_key(name, parent):
        return "key"
    if _is_declared(name, parent, assignment_declares):
        return "declaration"
    is_tag = parent.type.endswith(("_opening_element", "_closing_element")) and text_of(name)[:1].islower()
    return "other" if is_tag or parent.type in ("variable_name", "package_clause") else "bare"


def _is_key(name: Node, parent: Node) -> bool:
    if parent.type in ("keyword_argument", "pair_pattern", "jsx_attribute", "keyword_pattern"):
        return parent.start_byte == name.start_byte
    return parent.type == "pair" and name.type == "property_identifier"


def _is_declared(name: Node, parent: Node, assignment_declares: bool) -> bool:
    kind = parent.type
    if is_a("declares", kind):
        fields = ("name", "pattern", "declarator", "parameter", "property")
        if any(name in parent.children_by_field_name(field) for field in fields):
            return True
    if kind == "pair_pattern" or (kind == "typed_parameter" and parent.start_byte == name.start_byte):
        return True
    if is_a("holds names", kind) and kind != "as_pattern":
        return name != parent.child_by_field_name("type") and not parent.child_by_field_name("name")
    side = parent if kind == "expression_list" else name
    holder = side.parent
    if holder is None or side != child(holder, "left", "alias"):
        return False
    is_assigned = assignment_declares and holder.type == "assignment"
    return is_assigned or holder.type in _REBINDING or holder.type.endswith("assignment_pattern")


def scope_of(declared: Node, assignment_declares: bool) -> Node | None:
    """The node within which a declared name holds. None for the whole file."""
    for depth, outer in enumerate(ancestors(declared)):
        kind = outer.type
        if kind == "type_parameters" or kind == "type_parameter_list":
            return outer.parent
        if depth == 0 and declared == outer.child_by_field_name("name") and kind != "enum_body":
            continue
        if is_a("function", kind) or is_a("type body", kind):
            return outer
        if not assignment_declares and is_a("block", kind):
            return outer
    return None
