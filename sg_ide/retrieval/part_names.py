"""Look up the parts of one kind by a name, as loosely as people spell names of that kind."""

import re
from typing import TYPE_CHECKING

from sg_ide.index.parsing.languages import TEMPLATE_EXTENSIONS
from sg_ide.index.store import Index, Symbol, stem_of
from sg_ide.index.terms import whole_term

if TYPE_CHECKING:
    from sg_ide.index.facts import PartKind

MAX_FOUND = 200
# What the name of a package shares with many others.
_FILLERS = (
    "com org io net github golang js go py python node java php ruby rs api core sdk client types plugin"
)
_MODEL_FILE = r"(?i)model|entit"
_CREATES = (
    r"(?i)\bcreate_?(?:table|model)?\b(?! +(?:unique[ _])?(?:index|policy))|^model |(?:pg|sql|sqlite)Table\("
)


def parts_named(index: Index, kind: "PartKind", name: str) -> list[Symbol]:
    """Only those that fit the name best: the source before the rest, and a definition before its changes."""
    start = re.search(r"[A-Za-z0-9]{1,3}", name)
    rows = index.db.execute(
        """SELECT id, substr(name, length(?1) + 2) FROM symbols
           WHERE name > ?1 || ' ' COLLATE NOCASE AND name < ?1 || '!' COLLATE NOCASE
               AND instr(lower(name), ?2) AND kind = ?1""",
        (kind, start[0].lower() if start else name),
    )
    fit = _selector_fit if kind == "selector" else _fit
    fits = {symbol: own for symbol, spelled in rows if (own := fit(kind, spelled, name))}
    # A package's relatives, and a class's states, belong to the answer.
    least = 1 if kind in ("selector", "dependency") else max(fits.values(), default=0)
    parts = index.symbols(
        sorted((each for each in fits if fits[each] >= least), key=lambda each: -fits[each])[:MAX_FOUND]
    )
    # The latest migration says most about a table.
    parts.sort(key=lambda part: part.path, reverse=kind == "table")
    parts.sort(key=lambda part: (part.role in ("test", "example"), -fits[part.id], _lateness(part)))
    return [*(_template_files(index, name) if kind == "template" else ()), *parts]


def model_of(index: Index, table: str) -> Symbol | None:
    """The one class in a file of models that has the table's name, which is where a change to it starts."""
    name = table.replace("_", "")
    spellings = {name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name)}
    models = [
        each
        for spelling in spellings
        for each in index.symbols_named(spelling.capitalize())
        if each.kind in ("class", "struct") and each.role == "source" and re.search(_MODEL_FILE, each.path)
    ]
    return models[0] if len(models) == 1 else None


def _lateness(part: Symbol) -> tuple[int, ...]:
    if part.kind == "table":
        return not re.search(_CREATES, part.signature), "migrat" in part.path
    return (len(part.qualified),) if part.kind == "selector" else (part.path.count("/"), len(part.path))


def _selector_fit(_kind: str, selectors: str, name: str) -> int:
    """3 for the rule of just that, 2 where it is what the rule styles, and 1 anywhere else."""
    spelled = (
        re.escape(name) if name[0] in ".#" else rf"(?:[.#]|^@\w+ ){re.escape(name).replace('_', '[_-]')}"
    )
    found = re.search(rf"(?i)(^|, )?{spelled}(?![\w-])(?:($|,| @)|(\S*(?:$|,| @)))?", selectors)
    if not found:
        return 0
    return 3 if found[1] is not None and found[2] is not None else 1 if found.lastindex in (None, 1) else 2


def _fit(kind: str, spelled: str, name: str) -> int:
    """2 for the same name in any case or number, and 1 for a telling word of it."""
    wanted = whole_term(name)
    if kind == "dependency":
        if _plain(name) in (_plain(spelled), _plain(spelled.partition(":")[2])):
            return 2
        words = re.split(r"[/:]|\.(?=.*:)|^@", spelled.lower())
        words += [
            re.sub(rf"^(?:{_FILLERS.replace(' ', '|')})-|[-.](?:{_FILLERS.replace(' ', '|')})$", "", each)
            for each in words
        ]
        return name.lower() in words and name.lower() not in _FILLERS.split()
    if wanted in map(whole_term, spelled.split(", ")):
        return 2
    # Django puts the app before a table's name, and a job is `test-backend`.
    words = (
        spelled.split("_", 1)[1:] if kind == "table" else re.split(r"[\W_]", spelled) if kind == "job" else []
    )
    return wanted in map(whole_term, words)


def _plain(package: str) -> str:
    return package.lower().replace("_", "-")


def _template_files(index: Index, name: str) -> list[Symbol]:
    """By the end of the path, as in `cart` and `shop/cart`."""
    rows = index.db.execute(
        "SELECT path FROM files WHERE stem = ? ORDER BY role != 'source', path", (stem_of(name),)
    )
    folder, endings = (
        name.rpartition("/")[0],
        (*(f".{each}" for each in TEMPLATE_EXTENSIONS.split()), ".blade.php"),
    )
    paths = [path for (path,) in rows if path.endswith(endings) and path.rpartition("/")[0].endswith(folder)]
    return [whole for path in paths[:12] if (whole := index.whole_file(path))]
