"""What the grammars' node types and the standard libraries' names do to a type."""

import re

from tree_sitter import Node

from sg_ide.index.meaning.shapes import (
    ancestors,
    child,
    first_part,
    holds,
    last_part,
    parts,
    text_of,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Node types.
WRAPPERS = _words("""
    await await_expression constraint non_null_expression nullable_type parenthesized_expression
    parenthesized_type pointer_type readonly_type reference_type satisfies_expression slice_expression type
    type_annotation type_elem type_query unary_expression user_type""")
CALLS = _words("call call_expression invocation_expression method_invocation")
TYPED = _words("""
    as_expression composite_literal new_expression object_creation_expression struct_expression
    type_assertion_expression type_conversion_expression""")
INDEXED = _words("generic_type index_expression subscript subscript_expression")
COLLECTIONS = _words("""
    array array_type channel_type implicit_length_array_type list list_comprehension map_type set
    slice_type""")
TUPLES = _words("expression_list parameter_list tuple tuple_type")
CHOICES = _words("""
    binary_expression binary_operator boolean_operator conditional_expression intersection_type
    ternary_expression union_type""")
PLAIN = _words("""
    concatenated_string dictionary dictionary_comprehension float integer interpreted_string_literal number
    predefined_type regex set_comprehension string string_literal template_string""")
WRITTEN_OUT = _words("class interface_type object object_type struct_type")

# Names.
VAGUE = _words("Any Callable any dynamic object unknown")
SAME_AS_FIRST = _words("""
    Annotated Arc Awaitable Awaited Box ClassVar Final Mapped NonNullable Omit Option Optional Partial Pick
    Promise Rc Readonly Required Type type""")
OF_FIRST = _words("""
    Array AsyncGenerator AsyncIterable AsyncIterator Collection Generator Iterable Iterator List ReadonlyArray
    Sequence Set Vec deque frozenset list set""")
OF_LAST = _words("Dict Map Mapping MutableMapping OrderedDict ReadonlyMap Record defaultdict dict")
GIVE_ELEMENT = _words("at find findLast get pop popleft setdefault shift")
GIVE_SAME = _words("concat copy filter reverse slice sort toReversed toSorted values")
GIVE_ARGUMENT = _words("""
    append cast copy deepcopy forwardRef freeze list make memo new reversed sorted structuredClone type
    useCallback useMemo""")
PLAIN_MAKERS = _words("bytes dict frozenset int list open set str tuple")

_PROPERTY = re.compile(r"@[\w.]*property\b")


def is_property(function: Node) -> bool:
    """Whether naming the method calls it."""
    if function.parent and function.parent.type == "decorated_definition":
        return any(_PROPERTY.match(text_of(each)) for each in parts(function.parent)[:-1])
    return any(each.type == "get" for each in function.children[:3])


def narrowed_type(declared: Node, use: Node) -> Node | None:
    """The type that a type switch, `isinstance` or `instanceof` around the use gives a variable."""
    name = text_of(declared)
    for outer in ancestors(use):
        if outer.type == "type_case" and outer.parent and declared.parent == child(outer.parent, "alias"):
            return child(outer, "type")
        test = child(outer, "condition") if outer.type in ("if_statement", "elif_clause") else None
        if test is not None and not any(
            holds(each, use) for each in outer.children_by_field_name("alternative")
        ):
            while test.type in ("parenthesized_expression", "boolean_operator") and (
                inner := first_part(test)
            ):
                test = inner
            if test.end_byte < use.start_byte and text_of(test).startswith(f"isinstance({name},"):
                return last_part(child(test, "arguments"))
            if test.end_byte < use.start_byte and text_of(test).startswith(f"{name} instanceof "):
                return last_part(test)
        if holds(outer, declared):
            return None
    return None
