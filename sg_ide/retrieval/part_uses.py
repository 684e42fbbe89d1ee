"""The lines that use a part: a package's imports, and for the other kinds the lines that spell the name."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from sg_ide.index.parsing.languages import LANGUAGES, row_of
from sg_ide.index.schema import FILE_POSITION, symbol_id
from sg_ide.index.store import Index, Symbol
from sg_ide.quoting import single_line
from sg_ide.records import NamedTuple
from sg_ide.retrieval.graph import files_with_name

MAX_LINE = 1_000
MAX_SIGNATURE = 200

# Their places in a stored outline.
_BINDINGS, _IMPORTS = "$[7]", "$[8]"
_IMPORT_LINE = r'(?:[\w.]+ )?"|(?![#/*]).*\b(?:import|from|require|use|using|alias)\b'
_NEEDS_NO_IMPORT = ("ruby", "elixir", "rust")
_SEPARATORS = str.maketrans("", "", "-_./\\:")
_FAMILIES = {
    **{name: row.family for row in LANGUAGES.values() for name in row.manifests.lower().split()},
    "*.txt": "python",
    "pipfile": "python",
    "*.gradle": "jvm",
    "*.kts": "jvm",
    "*.sbt": "jvm",
    "*.props": "csharp",
}
_PYTHON_MODULES = {
    "pillow": "pil",
    "beautifulsoup4": "bs4",
    "scikit-learn": "sklearn",
    "scikit-image": "skimage",
    "djangorestframework": "rest_framework",
    "opencv-python": "cv2",
    "protobuf": "google.protobuf",
    "grpcio": "grpc",
    "attrs": "attr",
    "mysqlclient": "mysqldb",
    "gitpython": "git",
}
_PYTHON_AFFIXES = r"^(?:python-|py-?|django-)|-(?:python|py|binary|cffi)$"
_SPELLINGS = {
    "selector": r"""(?:["'`.#]|(?:class|className|id)\b.*\s)%s(?![\w-])""",
    "table": r"""(?i)(?:\b(?:from|join|into|update|table|references)\s+(?:\w+\.)?|["'`])%s\b(?! import)""",
}
# Not in an import, nor alone on a line, as in a list of imports.
_BOUND_NAME = r"""^(?!\s*(?:import|from|use) |\s*\w+,?$).*(?<![\w.'"/-])(?:%s)\b(?![\w'"/-])"""
_ANY_SPELLING = r"(?<![\w-])%s(?![\w-])"


class Imports(NamedTuple):
    lines: list[Symbol]
    """One for each file, the source first."""
    files: int


class _Importer(NamedTuple):
    id: int
    path: str
    role: str
    modules: list[str]


def import_lines(index: Index, packages: Sequence[Symbol], limit: int | None = None) -> Imports:
    distinct = {(each.qualified, _family(each.path)): each for each in packages}
    files = {file.path: file for package in distinct.values() for file in _importers(index, package)}
    ordered = sorted(
        files.values(), key=lambda file: (file.role != "source", file.path.count("/"), file.path)
    )
    return Imports([line for file in ordered[:limit] if (line := _import_line(index, file))], len(files))


def _import_line(index: Index, file: _Importer) -> Symbol | None:
    """The index keeps what a file imports, but not where."""
    if (whole := index.whole_file(file.path)) is None:
        return None
    spelled = re.compile(rf"(?<![\w/-]){re.escape(file.modules[0].partition('::')[0])}(?![\w-])")
    lines = enumerate(index.lines(file.path) or (), 1)
    holding = [(number, line.strip()) for number, line in lines if spelled.search(line)]
    imports = (each for each in holding if re.match(_IMPORT_LINE, each[1]))
    number, line = next(imports, holding[0] if holding else (1, ""))
    own_id = symbol_id(file.id, FILE_POSITION)
    return whole._replace(
        id=own_id, start_line=number, end_line=number, signature=single_line(line, MAX_SIGNATURE)
    )


def spelling_lines(index: Index, part: Symbol) -> Iterator[tuple[str, int]]:
    """The path and number of each, outside the part itself."""
    patterns = _package_spellings(index, part) if part.kind == "dependency" else _spellings(index, part)
    for path, pattern in patterns:
        spelled = re.compile(pattern)
        for number, line in enumerate(index.lines(path) or (), 1):
            is_own = path == part.path and part.start_line <= number <= part.end_line
            if not is_own and spelled.search(line[:MAX_LINE]):
                yield path, number


def _spellings(index: Index, part: Symbol) -> Iterator[tuple[str, str]]:
    """The files to look in, each with the pattern to look for."""
    name, form = part.qualified.rpartition(", ")[2], _SPELLINGS.get(part.kind, _ANY_SPELLING)
    if part.qualified.startswith("@"):
        name, form = name.partition(" ")[2], _ANY_SPELLING
    elif part.kind == "selector":
        name = "".join(re.findall(r"[.#]([A-Za-z_][\w-]*)", part.qualified.partition(" @")[0])[-1:])
    for word in sorted(re.findall(r"\w+", name), key=len)[-1:]:
        yield from (
            (path, form % re.escape(name)) for path in files_with_name(index, word) if _may_use(path, part)
        )


def _package_spellings(index: Index, package: Symbol) -> Iterator[tuple[str, str]]:
    """What each import binds or, where a package needs no import, its name as a module's."""
    if (family := _family(package.path)) in _NEEDS_NO_IMPORT:
        words = re.findall(r"[^\W_]+", package.qualified)
        name = "(?:::|[._])?".join(words)
        pattern = rf"\b{name}::" if family == "rust" else rf"\b(?=[A-Z])(?i:{name})\b"
        paths = files_with_name(index, max(words, key=len, default=package.qualified))
        yield from ((path, pattern) for path in paths if row_of(path).family == family)
    for file in _importers(index, package):
        query = f"SELECT json_extract(outline, '{_BINDINGS}') FROM outlines WHERE file_id = ?"
        bindings = json.loads(index.db.execute(query, (file.id,)).fetchone()[0])
        names = [
            name
            for name, sources in bindings.items()
            if name.isidentifier() and sources[0][0] in file.modules
        ]
        if names:
            yield file.path, _BOUND_NAME % "|".join(names)


def _may_use(path: str, part: Symbol) -> bool:
    """A template's block is used by other templates, and a service or a job from its own folder."""
    is_alike = path.rpartition(".")[2] == part.path.rpartition(".")[2]
    if part.kind in ("service", "job"):
        return is_alike and path.rpartition("/")[0] == part.path.rpartition("/")[0]
    return is_alike or part.kind != "template"


def _family(manifest: str) -> str:
    name = manifest.rpartition("/")[2].lower()
    return _FAMILIES.get(name) or _FAMILIES.get(f"*.{name.rpartition('.')[2]}", "")


def _importers(index: Index, package: Symbol) -> Iterator[_Importer]:
    family = _family(package.path)
    names = _module_names(package.qualified.lower(), family)
    languages = [row.name for row in LANGUAGES.values() if row.family == family]
    rows = index.db.execute(
        f"""SELECT f.id, f.path, f.role, json_extract(o.outline, '{_IMPORTS}')
            FROM files f JOIN outlines o ON o.file_id = f.id
            WHERE f.language IN (SELECT value FROM json_each(?))""",
        (json.dumps(languages),),
    )
    for file_id, path, role, imports in rows.fetchall():
        squashed = _squashed(imports)
        if any(name in squashed for name in names):
            modules = [each for each, _ in json.loads(imports) if not names.isdisjoint(_starts(each, family))]
            if modules:
                yield _Importer(file_id, path, role, modules)


def _starts(module: str, family: str) -> list[str]:
    """`a`, `ab` and `abc` for `a.b.c`. A relative module is no package's."""
    parts = re.split("/" if family in ("js", "go", "dart") else r"[./\\]|::", module.removeprefix("package:"))
    return [] if module.startswith(".") else list(accumulate(map(_squashed, parts)))


def _module_names(package: str, family: str) -> set[str]:
    """What an import of it may start with. A package does not say, so this follows custom."""
    names = {package}
    if family == "python":
        names |= {re.sub(_PYTHON_AFFIXES, "", package), _PYTHON_MODULES.get(package, package)}
    elif family == "jvm":
        names = {package.partition(":")[0]}
    elif family == "php":
        vendor, _, name = package.partition("/")
        names |= {
            f"{vendor}/component/{name}",
            vendor if vendor.startswith(name) or vendor in name else package,
        }
    return set(filter(None, map(_squashed, names)))


def _squashed(name: str) -> str:
    return name.lower().translate(_SEPARATORS)
