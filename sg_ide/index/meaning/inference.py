"""The type of an expression, as far as annotations, constructors and plain assignments tell it."""

from typing import TYPE_CHECKING

from tree_sitter import Node

from sg_ide.index.facts import CALLABLE_KINDS, TYPE_KINDS
from sg_ide.index.linking.catalog import Entity
from sg_ide.index.linking.import_lookup import OUTSIDE
from sg_ide.index.meaning import standard_types as standard
from sg_ide.index.meaning.shapes import (
    LISTS,
    LOOPS,
    ancestors,
    child,
    first_part,
    is_a,
    last_name,
    last_part,
    parts,
    parts_before,
    receiver_of,
    text_of,
)
from sg_ide.index.meaning.source_tree import SourceTree
from sg_ide.index.meaning.values import (
    FOREIGN,
    Collection,
    Declared,
    Literal,
    Named,
    Several,
    Value,
    element_of,
    item_of,
    one_of,
)

if TYPE_CHECKING:
    from sg_ide.index.meaning.names import Names

MAX_DEPTH = 40


class Inference:
    """Types and expressions go through one function, since a type stands for its instances."""

    def __init__(self, names: "Names") -> None:
        self._names = names
        self._known: dict[tuple[str, Node], Value] = {}
        self._depth = 0

    def value(self, tree: SourceTree, node: Node | None) -> Value:
        if node is None or self._depth > MAX_DEPTH:
            return None
        key = tree.path, node
        if key not in self._known:
            self._known[key] = None
            self._depth += 1
            try:
                self._known[key] = self._value(tree, node)
            finally:
                self._depth -= 1
        return self._known[key]

    def of_named(self, named: Named) -> Value:
        if isinstance(named, Declared):
            is_embedded = named.name.type == "type_identifier" and named.tree.row.family == "go"
            return self._instance(*named) if is_embedded else self.bound_value(*named)
        if isinstance(named, Entity) and named.kind in ("constant", "method"):
            declared = self._names.definition(named)
            if declared and named.kind == "constant":
                return self.bound_value(*declared) or named
            if declared and declared.name.parent and standard.is_property(declared.name.parent):
                return self.result(named)
        return named

    def underlying(self, value: Value) -> Value:
        """What an alias, or a Go type with methods of its own, is made of."""
        if not (isinstance(value, Entity) and value.kind == "type"):
            return value
        declared = self._names.definition(value)
        holder = declared and declared.name.parent
        return self._instance(declared.tree, child(holder, "value", "type")) if declared and holder else None

    def bound_value(self, tree: SourceTree, name: Node) -> Value:
        """What a declared name, or a pattern of names, is given."""
        name = (name.parent or name) if receiver_of(name) else name
        holder = name.parent
        if holder is None:
            return None
        kind = holder.type
        if name.type == "shorthand_property_identifier":
            return self.value(tree, name)
        if name.type == "shorthand_property_identifier_pattern" or kind == "pair_pattern":
            return self.of_named(self._names.key_meaning(tree, child(holder, "key") or name))
        if kind == "assignment_pattern":
            return self.bound_value(tree, holder)
        if kind in LISTS:
            return self._item(tree, holder, parts_before(name, holder))
        if kind in LOOPS:
            return self._element(tree, child(holder, "right"))
        if kind == "as_pattern_target":
            entered = self.value(tree, first_part(holder.parent))
            return entered.element if isinstance(entered, Collection) else entered
        if name == child(holder, "name") and (is_a("function", kind) or kind.startswith("class")):
            return Literal(holder, tree)
        if kind == "type_parameter":
            return self._instance(tree, child(holder, "constraint"))
        typed = (
            (holder.parent or holder) if kind == "variable_declarator" and tree.row.family != "js" else holder
        )
        annotation = child(typed, "type")
        if annotation and text_of(annotation) != "var":
            declared = self._instance(tree, annotation)
            return Collection(declared) if kind.startswith("variadic") else declared
        is_parameter = "parameter" in kind or kind == "arrow_function"
        return (
            self._callback_parameter(tree, name)
            if is_parameter
            else self.value(tree, child(holder, "value", "right"))
        )

    def result(self, callee: Value) -> Value:
        """What calling it gives."""
        if isinstance(callee, Several):
            return one_of(*map(self.result, callee.values))
        if isinstance(callee, Entity) and callee.kind in TYPE_KINDS:
            inner = self.underlying(callee)
            return (
                self.result(inner)
                if isinstance(inner, Literal) and is_a("function", inner.node.type)
                else callee
            )
        function = self._function(callee)
        if function is None:
            return None
        node, tree = function
        if declared := child(node, "return_type", "result", "returns", "type"):
            return self._instance(tree, declared)
        body = child(node, "body")
        if body is None or not is_a("block", body.type):
            return self.value(tree, body)
        returned = [each for each in parts(body) if each.type == "return_statement"]
        return self.value(tree, next(iter(parts(returned[-1])), None)) if returned else None

    def expected(self, tree: SourceTree, node: Node) -> Value:
        """The type that its place asks of an object, a list of arguments or a callback."""
        holder = node.parent
        if holder is None:
            return None
        kind = holder.type
        if node.type.startswith("jsx_") and node.type.endswith("element"):
            tag = child(node, "name")
            return FOREIGN if tag and text_of(tag).islower() else self._parameter(self.value(tree, tag), 0)
        if node.type == "argument_list":
            callee = self.value(tree, child(holder, "function"))
            return callee if isinstance(callee, Entity) and callee.kind in TYPE_KINDS else callee and FOREIGN
        if kind == "class_pattern":
            return self.value(tree, first_part(holder))
        if kind == "literal_element":
            whole = (
                holder.parent.parent
                if holder.parent and holder.parent.type == "keyed_element"
                else holder.parent
            )
            return element_of(self.underlying(self.expected(tree, whole))) if whole else None
        if kind in ("parenthesized_expression", "ternary_expression", "binary_expression", "jsx_expression"):
            return self.expected(tree, holder)
        if kind == "array":
            return element_of(self.underlying(self.expected(tree, holder)))
        if kind in ("pair", "jsx_attribute"):
            return self.of_named(self._names.key_meaning(tree, first_part(holder) or holder))
        if kind == "arguments" and holder.parent:
            return self._argument(
                tree, child(holder.parent, "function", "constructor"), parts_before(node, holder)
            )
        if kind in ("return_statement", "arrow_function"):
            function = next((each for each in ancestors(node) if is_a("function", each.type)), None)
            declared = function and self._instance(tree, child(function, "return_type"))
            return declared or (function and self.result(self.expected(tree, function)))
        if kind == "assignment_expression":
            return self.value(tree, child(holder, "left"))
        is_cast = kind in ("as_expression", "satisfies_expression")
        return self._instance(tree, last_part(holder) if is_cast else child(holder, "type"))

    def _value(self, tree: SourceTree, node: Node) -> Value:
        kind, inner = node.type, parts(node)
        if name := last_name(node):
            return self._name(tree, name)
        if kind == "variable_name":
            return self._names.own_type(tree, node) if text_of(node) == "$this" else None
        if kind in standard.WRAPPERS:
            return self.value(tree, first_part(node))
        if kind in standard.CALLS:
            return self._call(tree, node)
        if kind in standard.TYPED:
            return self._instance(tree, child(node, "constructor", "type") or last_part(node)) or (
                self.value(tree, first_part(node)) if kind == "as_expression" else None
            )
        if kind in standard.INDEXED:
            return self._indexed(tree, node)
        if kind in standard.COLLECTIONS:
            element = child(node, "element", "value", "body") or next(iter(inner), None)
            return Collection(self._instance(tree, element))
        if kind in standard.TUPLES:
            values = tuple(
                self._instance(tree, child(each, "type") or each)
                if each.type.endswith("declaration")
                else self._instance(tree, each)
                for each in inner
            )
            return values[0] if len(values) == 1 else Several(values, is_tuple=True)
        if kind in standard.CHOICES:
            options = (
                inner[1:]
                if kind == "ternary_expression"
                else inner[::2]
                if kind == "conditional_expression"
                else inner
            )
            return one_of(*(self.value(tree, each) for each in options))
        if kind == "string" and node.parent and node.parent.type == "type":
            return self.of_named(
                self._names.outer_meaning(
                    tree, node, text_of(node).strip("\"'").partition("[")[0].partition(" ")[0]
                )
            )
        if kind in standard.PLAIN:
            return None if text_of(node) in standard.VAGUE else FOREIGN
        return Literal(node, tree) if kind in standard.WRITTEN_OUT or is_a("function", kind) else None

    def _name(self, tree: SourceTree, name: Node) -> Value:
        spelled, receiver = text_of(name), receiver_of(name)
        word = "" if receiver else tree.row.receivers.get(spelled, spelled)
        if word in ("self", "Self", "super") and tree.row.family != "go":
            own = self._names.own_type(tree, name)
            return self._names.bases(own) if word == "super" else own
        if spelled == "__class__":
            return self.value(tree, receiver)
        named = self._names.meaning(tree, name)
        if named is OUTSIDE and spelled in standard.VAGUE:
            return None
        # A library's object can hold anything, but in Go its type would have to say so.
        if named is OUTSIDE and receiver and tree.row.family != "go":
            return OUTSIDE if self.value(tree, receiver) is OUTSIDE else None
        if isinstance(named, Declared) and (narrowed := standard.narrowed_type(named.name, name)):
            return self._instance(tree, narrowed) or self.of_named(named)
        return self.of_named(named)

    def _instance(self, tree: SourceTree, node: Node | None) -> Value:
        value = self.value(tree, node)
        return FOREIGN if value is OUTSIDE else value

    def _call(self, tree: SourceTree, call: Node) -> Value:
        function = child(call, "function", "name") or first_part(call) or call
        name, arguments = last_name(function), parts(child(call, "arguments"))
        spelled = text_of(name) if name else ""
        if items := self._collection_called(tree, function):
            return (
                items.element
                if spelled in standard.GIVE_ELEMENT
                else items
                if spelled in standard.GIVE_SAME
                else Collection(Several((None, items.element), is_tuple=True))
                if spelled in ("items", "entries")
                else None
            )
        callee = self.value(tree, function)
        if spelled == "super":
            return callee
        if callee is not None and callee is not OUTSIDE:
            return self.result(callee)
        if spelled in standard.GIVE_ARGUMENT and arguments:
            return (
                self.result(self.value(tree, arguments[0]))
                if spelled == "useMemo"
                else self._instance(tree, arguments[0])
            )
        if spelled == "useState" and (given := parts(child(call, "type_arguments"))):
            return Several((self._instance(tree, given[0]), FOREIGN), is_tuple=True)
        if callee is OUTSIDE and (
            tree.row.family == "go" or spelled[:1].isupper() or spelled in standard.PLAIN_MAKERS
        ):
            return None if "Mock" in spelled or spelled == "TypeVar" else FOREIGN
        return None

    def _collection_called(self, tree: SourceTree, function: Node | None) -> Collection | None:
        """The collection that the function is a standard method of."""
        name = function and last_name(function)
        receiver = name and tree.row.family != "go" and receiver_of(name)
        value = self.underlying(self.value(tree, receiver)) if receiver else None
        options = value.values if isinstance(value, Several) and not value.is_tuple else (value,)
        return next((each for each in options if isinstance(each, Collection)), None)

    def _indexed(self, tree: SourceTree, node: Node) -> Value:
        """`rows[0]`, `list[Row]` or `Promise<Row>`."""
        head, *given = parts(node) or [node]
        if given and given[0].type in ("type_arguments", "type_parameter"):
            given = parts(given[0])
        base, name = self.value(tree, head), last_name(head)
        spelled = text_of(name) if name and base in (None, OUTSIDE) else ""
        if not given:
            return base
        if spelled in standard.SAME_AS_FIRST:
            return self.value(tree, given[0])
        if spelled in standard.OF_FIRST or spelled in standard.OF_LAST:
            return Collection(self._instance(tree, given[0 if spelled in standard.OF_FIRST else -1]))
        if spelled in ("Union", "tuple", "Tuple"):
            return Several(tuple(self._instance(tree, each) for each in given), is_tuple=spelled != "Union")
        if spelled == "ReturnType":
            return self.result(self.value(tree, given[0]))
        is_type = node.type == "generic_type" or any(each.type == "type" for each in ancestors(node))
        if is_type or given[0].type == "slice" or (isinstance(base, Entity) and base.kind in CALLABLE_KINDS):
            return base
        base = self.underlying(base)
        return item_of(base, int(text_of(given[0]))) if text_of(given[0]).isdecimal() else element_of(base)

    def _element(self, tree: SourceTree, collection: Node | None) -> Value:
        if (
            collection
            and text_of(collection).startswith("enumerate(")
            and (given := parts(child(collection, "arguments")))
        ):
            return Several((FOREIGN, self._element(tree, given[0])), is_tuple=True)
        return element_of(self.underlying(self.value(tree, collection)))

    def _item(self, tree: SourceTree, names: Node, position: int) -> Value:
        holder = names.parent or names
        if tree.row.family != "go":
            return item_of(self.bound_value(tree, names), position)
        if holder.type == "range_clause":
            is_last = position == names.named_child_count - 1
            return self._element(tree, child(holder, "right")) if is_last else None
        right = child(holder, "right", "value")
        given = parts(right) if right and right.type in LISTS and parts(right) else [right]
        if len(given) > 1:
            return self.value(tree, given[position]) if position < len(given) else None
        value = self.value(tree, given[0])
        if isinstance(value, Several) and value.is_tuple:
            return item_of(value, position)
        return value if position == 0 or value is FOREIGN else None

    def _function(self, callee: Value) -> Literal | None:
        if isinstance(callee, Several):
            return next(filter(None, map(self._function, callee.values)), None)
        if isinstance(callee, Entity) and callee.kind == "type":
            callee = self.underlying(callee)
        if isinstance(callee, Entity) and callee.kind == "class":
            constructor = self._names.resolver.catalog.outline_of(callee).row.constructor
            callee = self._names.resolver.inheritance.member(callee, constructor)
        if isinstance(callee, Entity) and callee.kind in CALLABLE_KINDS:
            declared = self._names.definition(callee)
            node = declared and declared.name.parent
            if declared is None or node is None:
                return None
            if is_a("function", node.type):
                return Literal(node, declared.tree)
            callee = self.value(declared.tree, child(node, "value", "right"))
        return callee if isinstance(callee, Literal) and is_a("function", callee.node.type) else None

    def _argument(self, tree: SourceTree, callee: Node | None, position: int) -> Value:
        items = self._collection_called(tree, callee)
        return items.element if items else self._parameter(self.value(tree, callee), position)

    def _parameter(self, callee: Value, position: int) -> Value:
        function = self._function(callee)
        parameters = parts(child(function.node, "parameters")) if function else []
        if function is None or position >= len(parameters):
            return None
        return self._instance(function.tree, child(parameters[position], "type"))

    def _callback_parameter(self, tree: SourceTree, name: Node) -> Value:
        function = next((each for each in ancestors(name) if is_a("function", each.type)), None)
        if function is None or function.type not in (
            "arrow_function",
            "function_expression",
            "method_definition",
        ):
            return None
        position = parts_before(name, child(function, "parameters"))
        call = function.parent and function.parent.type == "arguments" and function.parent.parent
        callee = child(call, "function") if call else None
        if callee and (items := self._collection_called(tree, callee)):
            is_pair = text_of(callee).endswith(("sort", "toSorted"))
            return items.element if is_pair or position == text_of(callee).endswith("reduce") else None
        return self._parameter(self.expected(tree, function), position)
