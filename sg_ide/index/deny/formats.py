"""Read each editor's rules against reading, as patterns over absolute paths."""

import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from sg_ide.index.loose_json import parse_loose_json
from sg_ide.index.patterns import Pattern, glob_regex, ignore_patterns, wildcard_regex

MAX_RULE_FILE_BYTES = 20_000_000
MAX_RULES = 5_000
MAX_BRACE_CHOICES = 256

_STRING = r'"(?:[^"\\\n]|\\.)*+"'


class Scope(NamedTuple):
    """What the paths in one file are relative to."""

    file: str
    project: str
    home: str
    is_for_every_project: bool


class Reading(NamedTuple):
    patterns: list[Pattern]
    includes: list[str]
    """Further files of the same format."""
    problem: str = ""


def read_rules(kind: str, scope: Scope) -> Reading:
    text = ""
    try:
        if not os.path.isfile(scope.file):
            return Reading([], [])
        if os.path.getsize(scope.file) > MAX_RULE_FILE_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_RULE_FILE_BYTES:,} bytes")
        with open(scope.file, "rb") as file:
            content = file.read()
        # PowerShell's `>` writes UTF-16.
        is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = content.decode("utf-16" if is_wide else "utf-8-sig", "replace")
        patterns = list(READERS[kind](text, scope))
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        return Reading(list(READERS[kind](_salvaged(text), scope)) if kind in _LISTS else [], [], str(cause))
    if len(patterns) > MAX_RULES:
        everything = _below(scope.project, "/*", f"more than {MAX_RULES:,} rules")
        return Reading(list(everything), [], f"it has more than {MAX_RULES:,} rules")
    included = re.findall(r"(?m)^!include +(.*\S)", text) if scope.file.endswith(".clineignore") else []
    return Reading(patterns, [os.path.normpath(os.path.join(scope.project, name)) for name in included[:20]])


def posix_form(path: str) -> str:
    """`C:\\code` is `/C/code`, as Claude Code's rules spell it. The top folder is empty."""
    path = path.replace(os.sep, "/").rstrip("/")
    return f"/{path[0]}{path[2:]}" if path[1:2] == ":" else path


def _ignore_file(text: str, scope: Scope) -> Iterator[Pattern]:
    for line in text.splitlines():
        # Git would keep the indent, but some editors trim it, and whoever typed it meant the path.
        yield from _below(scope.project, re.sub(r"^(!?)\./", r"\1/", line.strip()), line.strip())


def _aiexclude(text: str, scope: Scope) -> Iterator[Pattern]:
    """An empty file blocks its whole folder, and some readers know no exceptions."""
    if not text.strip():
        yield from _below(scope.project, "*", "the lack of any line")
    yield from (pattern for pattern in _ignore_file(text, scope) if not pattern.is_exception)


def _claude(text: str, scope: Scope) -> Iterator[Pattern]:
    """`//x` is absolute, `~/x` is from home, `/x` from the settings' source, the rest from where it runs."""
    for rule, path in _denied_reads(text):
        sign, path = ("!", path[1:]) if path.startswith("!") else ("", path)
        if path.startswith("//") or path[1:3] in (":/", ":\\"):
            base, glob = "", posix_form(path.removeprefix("/"))
        elif path.startswith("~/"):
            base, glob = scope.home, path[1:]
        elif path.startswith("/"):
            base, glob = os.path.dirname(scope.file) if scope.is_for_every_project else scope.project, path
        else:
            base, glob = scope.project, path.removeprefix("./")
            # It may be started in any folder, and a single name matches at any depth.
            if scope.is_for_every_project or "/" not in glob.removesuffix("/**").rstrip("/"):
                glob = glob if glob.startswith("../") else f"**/{glob}"
        yield from _below(base, sign + (glob.removesuffix("/**") or "/*"), rule)


def _permissions(text: str, scope: Scope) -> Iterator[Pattern]:
    """Cursor's and Devin's command lines: a glob from the project, or an absolute one."""
    for rule, path in _denied_reads(text):
        for glob in _without_braces(path):
            yield from _anywhere(glob, scope, rule)


def _zed(text: str, scope: Scope) -> Iterator[Pattern]:
    """Its agent refuses both lists. A glob is tried on each ending of a path."""
    settings = parse_loose_json(text)
    for name in ("private_files", "file_scan_exclusions"):
        for rule in _strings(_table(settings).get(name)):
            for glob in _without_braces(rule):
                floating = glob if glob.startswith(("/", "~")) else f"**/{glob.removeprefix('./')}"
                yield from _anywhere(floating, scope, f"{name} {rule}")


def _opencode(text: str, scope: Scope) -> Iterator[Pattern]:
    """The last match wins, file by file, and `*` crosses folders."""
    permission = _table(parse_loose_json(text)).get("permission")
    for tool, rules in ({"*": permission} if isinstance(permission, str) else _table(permission)).items():
        if tool not in ("*", "read"):
            continue
        for rule, action in ({"*": rules} if isinstance(rules, str) else _table(rules)).items():
            glob = re.sub(r"^(~|\$HOME)(?=/|$)", lambda _: posix_form(scope.home), rule.replace("\\", "/"))
            regex = wildcard_regex(posix_form(glob.removeprefix("./")), ".")
            either = f"(?:{re.escape(posix_form(scope.project))}/)?{regex}(?<!/)"
            yield Pattern(either, action != "deny", f'"{tool}": "{rule}"')


def _codex(text: str, scope: Scope) -> Iterator[Pattern]:
    """The default profile with those it extends or, where this file names none, all that it defines."""
    if "permissions" not in text:
        return
    import tomllib

    config = tomllib.loads(text)
    profiles = _table(config.get("permissions"))
    for glob in _strings(_table(profiles.get("filesystem")).get("deny_read")):
        yield from _anywhere(glob, scope, glob)
    names = _strings([config.get("default_permissions")]) or list(profiles)
    for name in names:
        profile = _table(profiles.get(name))
        names += [parent for parent in _strings([profile.get("extends")]) if parent not in names]
        for folder, value in _table(profile.get("filesystem")).items():
            start = "." if folder in (":workspace_roots", ":project_roots") else folder
            for below, access in (value if isinstance(value, dict) else {".": value}).items():
                glob = f"{start}/{below}".removesuffix("/.")
                # The workspace is opened again inside a denied folder that holds it.
                whole = posix_form(re.sub(r"^~", lambda _: scope.home, glob))
                holds_project = f"{posix_form(scope.project)}/".startswith(f"{whole}/")
                if access in ("deny", "none") and not glob.startswith(":") and not holds_project:
                    yield from _anywhere(glob, scope, f'"{glob}" = "{access}"')


def _anywhere(glob: str, scope: Scope, rule: str) -> Iterator[Pattern]:
    """A glob that may be absolute. One such as `/secrets` may as well have been meant from the project."""
    if glob.startswith("~/"):
        yield from _below(scope.home, glob[1:], rule)
        return
    if glob.startswith("/") or glob[1:2] == ":":
        yield from _below("", "/" + posix_form(glob).lstrip("/"), rule)
    yield from _below(scope.project, "/*" if glob == "." else re.sub(r"^\./", "/", glob), rule)


def _below(folder: str, line: str, rule: str) -> Iterator[Pattern]:
    """Also by the real path of the line's start, since a file is indexed under that and not under a link."""
    for pattern in ignore_patterns([line], f"{posix_form(folder)}/"):
        yield pattern._replace(text=rule)
        glob = line.removeprefix("!")
        start = re.match(r"(?:[^*?\[\\\0/]*+(?:/|\Z))*", glob.removeprefix("**/").lstrip("/"))
        if start and start[0]:
            given = f"{folder}/{start[0]}".rstrip("/")
            if os.name == "nt" and not folder:
                given = re.sub(r"^/(\w)(?=/|$)", r"\1:", given)
            real, rest = posix_form(os.path.realpath(given)), start.string[start.end() :]
            if real != posix_form(given):
                end = "/" + glob_regex(f"/{rest}") if rest else "/?"
                yield Pattern(re.escape(real) + end, pattern.is_exception, rule)


def _denied_reads(text: str) -> Iterator[tuple[str, str]]:
    for rule in _strings(_table(_table(parse_loose_json(text)).get("permissions")).get("deny")):
        if match := re.fullmatch(r"(?is)\s*Read\s*(?:\((.*)\))?\s*", rule):
            yield rule, re.sub(r"\\([()])", r"\1", (match[1] or "").strip()) or "*"


def _salvaged(text: str) -> str:
    """Sound settings with the deny lists of broken ones, such as both sides of a merge conflict."""
    lists = re.findall(rf'"deny"\s*:\s*\[((?:{_STRING}|[^\]])*+)', text)
    rules = [found[1:-1].replace("\\\\", "\\") for body in lists for found in re.findall(_STRING, body)]
    return json.dumps({"permissions": {"deny": rules[:MAX_RULES]}})


def _without_braces(glob: str) -> list[str]:
    globs = [glob]
    for each in globs:
        if len(globs) < MAX_BRACE_CHOICES and (match := re.search(r"\{([^{}]*)\}", each)):
            globs += [each[: match.start()] + choice + each[match.end() :] for choice in match[1].split(",")]
    return globs


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


READERS: dict[str, Callable[[str, Scope], Iterator[Pattern]]] = {
    "ignore": _ignore_file,
    "aiexclude": _aiexclude,
    "claude": _claude,
    "permissions": _permissions,
    "zed": _zed,
    "opencode": _opencode,
    "codex": _codex,
}
_LISTS = ("claude", "permissions")
