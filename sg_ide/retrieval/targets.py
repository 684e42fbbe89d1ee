"""Resolve what a user or an agent typed: `path::Symbol`, a bare name, a file, `path:10-40` or a URL."""

import json
import os
import posixpath
import re
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index.file_types import noted
from sg_ide.index.store import Index, Symbol
from sg_ide.multi_root import on_disk, path_from
from sg_ide.plurals import heading, part_of
from sg_ide.retrieval.parts import parts_called
from sg_ide.retrieval.routes import handlers_at
from sg_ide.spelling import folded, real_path

MAX_LISTED_CANDIDATES = 12
MAX_TARGET_CHARACTERS = 2_000
_ROLE_ORDER = ("source", "generated", "test", "example", "config", "doc")


class Target(NamedTuple):
    """Symbols, or a file, or a file with a range of lines."""

    symbols: list[Symbol]
    path: str | None = None
    lines: tuple[int, int] | None = None


def resolve_target(index: Index, text: str) -> Target:
    """Only what is indexed resolves, so ignored, secret and outside files cannot be reached."""
    text = text.strip().strip("`").encode("utf-8", "replace").decode()
    if not text or len(text) > MAX_TARGET_CHARACTERS:
        raise SgError("Give a target: `path::Symbol`, a name, a file or `path:10-40`.")
    file_part, separator, name = text.partition("::")
    if separator and (path := find_file(index, file_part)):
        return Target(_matching(index.symbols_in(path), name) or _refuse(index, text, name))
    ranged = re.fullmatch(r"(.+?)(?::|#L)(\d{1,9})(?:[-–:]L?(\d{1,9}))?", text)
    if ranged and (path := find_file(index, ranged[1])):
        start, end = int(ranged[2]), int(ranged[3] or ranged[2])
        if not 1 <= start <= end:
            raise SgError(f"{start}-{end} is not a range of lines; they count up from 1.")
        return Target([], path, (start, end))
    if path := find_file(index, text):
        return Target([], path)
    if handlers := handlers_at(index, text):
        return Target(handlers)
    last_word = _dotted(text).rpartition(".")[2]
    found = _matching(index.symbols_named(last_word), text) or index.symbols_named(text)
    found = [symbol for symbol in found if _is_askers_own(index, symbol.path)] or found
    # `.header` is a class, though the code has a `header`, and `users` is a table only if it has no `users`.
    if parts := parts_called(index, text) if not found or text[0] in ".#" else []:
        return Target([], parts[0].path) if len(parts) == 1 and parts[0].kind == "block" else Target(parts)
    return Target(
        sorted(found, key=lambda symbol: _ROLE_ORDER.index(symbol.role)) or _refuse(index, text, text)
    )


def one_symbol(index: Index, text: str) -> Symbol:
    """The symbol that `text` names or points into. Of namesakes, one alone in the source wins."""
    target = resolve_target(index, text)
    if target.path:
        symbol = index.symbol_at(target.path, target.lines[0]) if target.lines else None
        if symbol is None:
            raise SgError(f"{text} is not a symbol.", f"Name one as {target.path}::Name.")
        return symbol
    symbols = preferred(target.symbols)
    if len({symbol.target for symbol in symbols}) > 1:
        raise SgError(f"{text} is ambiguous.", f"Choose one:\n{candidate_lines(symbols)}")
    return symbols[0]


def preferred(symbols: list[Symbol]) -> list[Symbol]:
    by_role = ([symbol for symbol in symbols if symbol.role == role] for role in ("source", "generated"))
    return next(filter(None, by_role), symbols)


def candidate_lines(symbols: list[Symbol]) -> str:
    lines = [noted(f"  {symbol.target}", symbol.caveats) for symbol in symbols[:MAX_LISTED_CANDIDATES]]
    if len(symbols) > len(lines):
        lines.append(f"  ({part_of(len(lines), len(symbols))})")
    return "\n".join(lines)


def find_file(index: Index, text: str) -> str | None:
    """The indexed file at this path from the root, or the only one whose path ends with it."""
    path = _from_root(index.root, text)
    if index.asked_from and not os.path.isabs(text):
        nearby = path_from(index.root, on_disk(on_disk(index.root, index.asked_from), path))
        if nearby and index.has_file(nearby):
            return nearby
    # From a subfolder, the way to another member starts with more steps up than we can know.
    while index.members and path.startswith("../"):
        path = path[3:]
    if index.has_file(path):
        return path
    if "." not in path and "/" not in path:
        return None
    rows = index.db.execute(
        "SELECT path FROM files WHERE substr(path, -length(?1)) = ?1 ORDER BY path", (f"/{path}",)
    ).fetchall() or _in_another_spelling(index, path)
    rows = [row for row in rows if _is_askers_own(index, row[0])] or rows
    if len(rows) > 1:
        listed = "\n".join(f"  {found}" for (found,) in rows[:MAX_LISTED_CANDIDATES])
        choose = heading("Choose one", MAX_LISTED_CANDIDATES, len(rows))
        raise SgError(f"{len(rows)} files end with {text}.", f"{choose}\n{listed}")
    return rows[0][0] if rows else None


def _is_askers_own(index: Index, path: str) -> bool:
    return bool(index.asked_from) and index.member_of(path) == index.asked_from


def _in_another_spelling(index: Index, path: str) -> list[tuple[str]]:
    """Another letter case counts only for a whole path, since `Cart.total` may be a method."""
    wanted = folded(path)
    return [(each,) for each in index.paths() if folded(each) == wanted]


def _from_root(root: str, text: str) -> str:
    if os.path.isabs(text) and "\0" not in text:
        text = path_from(root, real_path(text)) or text
    return posixpath.normpath(text.replace("\\", "/"))


def _dotted(name: str) -> str:
    return name.removesuffix("()").replace("::", ".").replace("#", ".")


def _matching(symbols: list[Symbol], name: str) -> list[Symbol]:
    """The closest reading that finds any: the whole name, its end, or that after the file's own path."""
    dotted = _dotted(name)
    is_one_file = len({symbol.path for symbol in symbols}) == 1
    return (
        [symbol for symbol in symbols if is_one_file and symbol.qualified in (name, dotted)]
        or [symbol for symbol in symbols if f".{symbol.qualified}".endswith(f".{dotted}")]
        or [symbol for symbol in symbols if _with_module(symbol).lower().endswith(f".{dotted.lower()}")]
    )


def _with_module(symbol: Symbol) -> str:
    module = posixpath.splitext(symbol.path)[0].removesuffix("/__init__").replace("/", ".")
    return f".{module}.{symbol.qualified}"


def _refuse(index: Index, text: str, name: str) -> list[Symbol]:
    path = _from_root(index.root, text.partition(":")[0])
    folders = ["/".join(path.split("/")[:depth]) for depth in range(1, path.count("/") + 2)]
    skipped = index.db.execute(
        "SELECT path, skip_reason FROM entries WHERE skip_reason IS NOT NULL "
        "AND path IN (SELECT value FROM json_each(?))",
        (json.dumps(folders),),
    ).fetchone()
    if skipped:
        raise SgError(f"{skipped[0]} is not indexed: {skipped[1]}.")
    namesakes = index.symbols_named(_dotted(name).rpartition(".")[2])
    hint = f" Did you mean:\n{candidate_lines(namesakes)}" if namesakes else " Search for it by its words."
    raise SgError(f"No indexed symbol or file is called {text}.{hint}")
