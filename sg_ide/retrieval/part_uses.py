"""The lines that use a part: a package's imports, and for the other kinds the lines that spell the name."""

import json
import re
from collections.abc import Iterator, Sequence

from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.schema import FILE_POSITION, symbol_id
from sg_ide.index.store import Index, Symbol
from sg_ide.records import NamedTuple
from sg_ide.retrieval.graph import files_with_name

# The place of `imports` in a stored outline.
_IMPORTS = "$[8]"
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
_ANY_SPELLING = r"(?<![\w-])%s(?![\w-])"


class Imports(NamedTuple):
    lines: list[Symbol]
    """One for each file, the source first."""
    files: int


def import_lines(index: Index, packages: Sequence[Symbol], limit: int | None = None) -> Imports:
    found = {
        path: (file_id, module, role)
        for package in {(each.qualified, _family(each.path)): each for each in packages}.values()
        for file_id, path, role, module in _importers(index, package)
    }
    lines = []
    for path in sorted(found, key=lambda path: (found[path][2] != "source", path))[:limit]:
        file_id, module, _ = found[path]
        whole, text = index.whole_file(path), index.lines(path) or []
        spelled = re.compile(rf"(?<![\w/-]){re.escape(module.partition('::')[0])}(?![\w-])")
        holding = [(number, line.strip()) for number, line in enumerate(text, 1) if spelled.search(line)]
        imports = (
            each
            for each in holding
            if re.search(r'^(?:\w+ |_ |\. )?"|\b(?:import|from|require|use|using|alias)\b', each[1])
            and not each[1].startswith(("#", "/", "*"))
        )
        if whole:
            number, line = next(imports, holding[0] if holding else (1, ""))
            at = symbol_id(file_id, FILE_POSITION)
            lines.append(whole._replace(id=at, start_line=number, end_line=number, signature=line[:200]))
    return Imports(lines, len(found))


def spelling_lines(index: Index, part: Symbol) -> Iterator[tuple[str, int]]:
    """Outside the part itself. A service or a job is used only from the files of its own folder."""
    names = re.findall(
        r"(?<=[.#])[A-Za-z_][\w-]*|(?<=^@mixin ).+|(?<=^@keyframes ).+", part.qualified.partition(" @")[0]
    )[-1:]
    for name in names if part.kind == "selector" else part.qualified.split(", ")[-1:]:
        form = _ANY_SPELLING if part.qualified.startswith("@") else _SPELLINGS.get(part.kind, _ANY_SPELLING)
        spelled = re.compile(form % re.escape(name))
        for path in files_with_name(index, max(re.findall(r"\w+", name), key=len, default=name)):
            if _may_use(path, part):
                for number, line in enumerate(index.lines(path) or (), 1):
                    is_own = path == part.path and part.start_line <= number <= part.end_line
                    if not is_own and spelled.search(line[:1000]):
                        yield path, number


def _may_use(path: str, part: Symbol) -> bool:
    is_alike = path.rpartition(".")[2] == part.path.rpartition(".")[2]
    if part.kind in ("service", "job"):
        return is_alike and path.rpartition("/")[0] == part.path.rpartition("/")[0]
    return is_alike or part.kind != "template"


def _family(manifest: str) -> str:
    name = manifest.rpartition("/")[2].lower()
    return _FAMILIES.get(name) or _FAMILIES.get(f"*.{name.rpartition('.')[2]}", "")


def _importers(index: Index, package: Symbol) -> Iterator[tuple[int, str, str, str]]:
    """The id, path and role of each file, and the module that it imports."""
    family = _family(package.path)
    names = _module_names(package.qualified.lower(), family)
    languages = [row.name for row in LANGUAGES.values() if row.family == family]
    rows = index.db.execute(
        f"""SELECT f.id, f.path, f.role, json_extract(o.outline, '{_IMPORTS}')
            FROM files f JOIN outlines o ON o.file_id = f.id
            WHERE f.language IN (SELECT value FROM json_each(?))""",
        (json.dumps(languages),),
    )
    is_path = family in ("js", "go", "dart")
    for file_id, path, role, imports in rows.fetchall():
        squashed = _squashed(imports)
        for module, _ in json.loads(imports) if any(name in squashed for name in names) else ():
            parts = re.split("/" if is_path else r"[./\\]|::", module.removeprefix("package:"))
            starts = {_squashed("".join(parts[:length])) for length in range(1, len(parts) + 1)}
            if not module.startswith(".") and not starts.isdisjoint(names):
                yield file_id, path, role, module
                break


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


_SEPARATORS = str.maketrans("", "", "-_./\\:")
