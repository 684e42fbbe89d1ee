"""Precision and recall of `graph references`, averaged per symbol, against a compiler or a language server.

It needs `go`, `pyright-langserver`, or `node` with `typescript` on NODE_PATH.
"""

import argparse
import ast
import json
import random
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from sg_ide.errors import SgError
from sg_ide.index.current import current_index
from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval.usage import find_usage, symbol_or_field

COMPILERS = Path(__file__).resolve().parent / "compilers"
COMMANDS = {
    "python": [sys.executable, COMPILERS / "python_uses.py"],
    "typescript": ["node", COMPILERS / "typescript_uses.js"],
    "go": ["env", "GO111MODULE=off", "go", "run", COMPILERS / "go_uses.go"],
}
ENDINGS = {"python": (".py",), "typescript": (".ts", ".tsx"), "go": (".go",)}

Line = tuple[str, int]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=COMMANDS)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--sample", type=int, default=200, help="symbols; half as many fields are added")
    parser.add_argument("--keep", type=Path, help="a file in which to keep the compiler's answer")
    parser.add_argument("--misses", action="store_true", help="print the lines on which the two differ")
    args = parser.parse_args()
    with current_index(str(args.tree.resolve())) as index:
        paths = [path for path in index.paths() if path.endswith(ENDINGS[args.language])]
        source = [s for path in paths for s in index.symbols_in(path) if s.role == "source"]
        symbols = _sample([s for s in source if _has_uses_by_name(s)], args.sample)
        fields = _sample(_python_fields(index, source), args.sample // 2) if args.language == "python" else []
        rows = _compiler_rows(args, [s.name for s in symbols] + [name for *_, name in fields])
        checked = {row[0] for row in rows if len(row) == 1} & set(paths)
        truth: dict[tuple[str, str], list[tuple[int, Line]]] = defaultdict(list)
        for path, line, name, _, *use in (row for row in rows if len(row) > 1):
            truth[path, name].append((line, tuple(use)))
        if args.language != "python":
            declared = {tuple(row[:3]) for row in rows if len(row) > 1 and row[3] and row[0] in checked}
            fields = _sample(
                [field for field in sorted(declared) if _holder(index, *field)], args.sample // 2
            )
        for title, targets in (("symbols", symbols), ("fields", [_field(index, *each) for each in fields])):
            scores = [_score(index, t, truth, checked, args.misses) for t in targets if t.path in checked]
            precision, recall, listed, judged = (
                [x for x in column if x is not None] for column in zip(*scores, strict=True)
            )
            figures = " | ".join(
                f"{statistics.mean(column):.3f}" for column in (precision, recall, listed, judged)
            )
            print(f"| {args.tree.name} | {len(recall)} {title} | {figures} |")


def _sample(items: list, size: int) -> list:
    return random.Random(0).sample(items, min(size, len(items)))


def _has_uses_by_name(symbol: Symbol) -> bool:
    """Constructors and operators are used without their names, so the compilers list no uses of them."""
    is_implicit = symbol.name in ("constructor", "default") or symbol.name.startswith("__")
    return symbol.kind not in ("block", "test") and not is_implicit


def _python_fields(index: Index, symbols: list[Symbol]) -> list[tuple[str, int, str]]:
    """What a class body assigns, and what its methods assign to `self`."""
    fields: dict[tuple[str, str, str], int] = {}
    for path in dict.fromkeys(symbol.path for symbol in symbols if symbol.kind == "class"):
        for holder in ast.parse("\n".join(index.lines(path))).body:
            for statement in holder.body if isinstance(holder, ast.ClassDef) else ():
                for node in ast.walk(statement):
                    is_own = isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"
                    is_plain = isinstance(node, ast.Name) and isinstance(
                        statement, ast.Assign | ast.AnnAssign
                    )
                    if (is_own or is_plain) and isinstance(node.ctx, ast.Store):
                        fields.setdefault((path, holder.name, node.attr if is_own else node.id), node.lineno)
    return [(path, line, name) for (path, _, name), line in fields.items() if not name.startswith("__")]


def _compiler_rows(args: argparse.Namespace, names: list[str]) -> list[list]:
    """A row is a checked file, or a definition (path, line, name, is a field) with a use (path, line)."""
    if args.keep and args.keep.exists():
        text = args.keep.read_text()
    else:
        options = {"cwd": args.tree, "input": json.dumps(names), "text": True, "stdout": subprocess.PIPE}
        text = subprocess.run(COMMANDS[args.language], check=True, **options).stdout
        if args.keep:
            args.keep.write_text(text)
    return list(map(json.loads, text.splitlines()))


def _holder(index: Index, path: str, line: int, name: str) -> Symbol | None:
    """The type in the source that a field is directly in. A field that holds a function is a symbol."""
    around = [s for s in index.symbols_in(path) if s.start_line <= line <= s.end_line and s.role == "source"]
    types = [s for s in around if s.kind in TYPE_KINDS]
    if not types or around[-1].name == name or path.endswith(".py"):
        return types[-1] if types and path.endswith(".py") else None
    above = "\n".join(index.lines(path)[types[-1].start_line - 1 : line - 1])
    return types[-1] if above.count("{") - above.count("}") == 1 else None


def _field(index: Index, path: str, line: int, name: str) -> Symbol:
    """With the lines of its type, in which the compiler may see several declarations of it."""
    holder = _holder(index, path, line, name)
    return holder._replace(kind="field", name=name, qualified=f"{holder.qualified}.{name}")


def _score(index: Index, target: Symbol, truth: dict, checked: set[str], show: bool) -> tuple:
    """Precision, recall, recall with the unresolved places, and precision on the lines that were traced."""
    true = {
        use for line, use in truth[target.path, target.name] if target.start_line <= line <= target.end_line
    }
    declaring = {(target.path, line) for line, _ in truth[target.path, target.name]}
    try:
        usage = find_usage(index, symbol_or_field(index, target.target))
    except SgError:
        usage = None
    # Neither side counts imports and declarations, nor a call that reaches a method only through its base.
    uses = (
        [use for use in usage.uses if use.relation != "import" and use.grade != "override"] if usage else []
    )
    declaring = declaring if target.language == "python" else set()
    found = {use[:2] for use in uses if use.path in checked} - declaring
    true = {use for use in true if use[0] in checked} - declaring
    traced = {use for (_, name), rows in truth.items() if name == target.name for _, use in rows} | true
    shown = {use[:2] for use in (*usage.uses, *usage.unresolved)} if usage else set()
    for sign, lines in (("+", found - true), ("-", true - found)) if show else ():
        for path, line in sorted(lines)[:2]:
            code = re.sub(r"\s+", " ", index.lines(path)[line - 1])[:110]
            doubt = "?" * ((path, line) in shown - found)
            print(f"{sign}{len(lines)}/{len(true)}{doubt} {target.qualified} {path}:{line} {code}")
    shares = (
        (found & true, found),
        (found & true, true),
        (shown & true, true),
        (found & true, found & traced),
    )
    return tuple(len(part) / len(whole) if whole else None for part, whole in shares)


if __name__ == "__main__":
    main()
