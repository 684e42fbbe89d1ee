"""What the arguments of a route say: its methods, its handler, and the routes that it includes."""

from tree_sitter import Node

from sg_ide.index.meaning.shapes import text_of
from sg_ide.index.routes.calls import CLOSURES, LISTS, SUMS, Call, call_at, dotted_name
from sg_ide.index.routes.frameworks import METHODS, Framework

MAX_HINT_BYTES = 200
MAX_WRAPPERS = 12


def start_of(node: Node) -> str:
    is_short = node.end_byte - node.start_byte <= MAX_HINT_BYTES
    return text_of(node if is_short or not node.child_count else node.children[0])[:MAX_HINT_BYTES]


def after_receiver(call: Call) -> bytes:
    """What stands between a receiver and its method, where a chain may go on to the next line."""
    start = call.receiver.end_byte - call.node.start_byte if call.receiver else 0
    return (call.node.text or b"")[start : start + MAX_HINT_BYTES].partition(b"(")[0]


def operands(node: Node) -> list[Node]:
    """The variables that are added to a list of routes."""
    if node.type in SUMS or node.type in LISTS or node.type == "list_splat":
        return [each for child in node.named_children for each in operands(child)]
    return [node] if dotted_name(node) else []


def included_by(call: Call, framework: Framework) -> list[Node]:
    if not framework.root_list:
        return call.arguments[-1:]
    first = call.arguments[:1]
    return first[0].named_children[:1] if first and first[0].type == "tuple" else first


def methods_in(nodes: list[Node]) -> list[str]:
    """From `"post"`, `RequestMethod.POST` or `http.MethodPost`."""
    return [
        method for node in nodes for method in METHODS if text_of(node).strip("\"'").upper().endswith(method)
    ]


def handler_names(node: Node | None, depth: int) -> list[str]:
    """In `guard(views.cart)` and `CartView.as_view()`, what is wrapped comes before the wrapper."""
    call = call_at(node) if node and depth < MAX_WRAPPERS else None
    if call is None:
        return list(filter(None, [dotted_name(node)]))
    if any(each.type in CLOSURES for each in call.arguments):
        return []
    wrapped = [
        name for each in (*call.inner, *call.arguments[::-1]) for name in handler_names(each, depth + 1)
    ]
    receiver = handler_names(call.receiver, depth + 1)
    own = [f"{dotted_name(call.receiver)}.{call.name}".lstrip(".")]
    return [*receiver, *wrapped] if call.name in ("as_view", "bind") else [*wrapped, *own]
