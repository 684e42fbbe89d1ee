"""One spelling for all URL patterns: `{id}`, the optional `{id?}`, and `{rest*}` for any depth."""

import re

UNKNOWN_PREFIX = "…"

_BRACED = r"\{[^{}]*+(?:\{[^{}]*+\}[^{}]*+)*+\}"
_PARAMETER = re.compile(
    rf"(?P<braced>{_BRACED})|<(?:(?P<converter>\w+)(?:\([^<>]*\))?:)?(?P<angled>\w+)>"
    rf"|(?<![\w}}]):(?P<colon>\w+)(?P<rule>{_BRACED}|\([^()/]*\))?(?P<mark>[?*+]?)|\*+(?P<star>\w*)"
)
_BRACKETED = re.compile(r"(\[?)\[(\.\.\.)?([\w-]*)(?:=\w+)?\]\]?|\$(\w*)")
_INNERMOST_GROUP = re.compile(r"\((\?P<(\w+)>|\?:)?((?:\\.|\[[^\]]*\]|[^()\\\[])*+)\)(\??)")


def joined(*parts: str) -> str:
    return "/" + "/".join(segment for part in parts for segment in part.split("/") if segment)


def from_code(pattern: str) -> str:
    return _PARAMETER.sub(_parameter, pattern)


def from_regex(pattern: str) -> str:
    for _ in range(pattern.count("(")):
        pattern = _INNERMOST_GROUP.sub(_group, pattern)
    pattern = re.sub(
        r"\.[*+]|\[[^\]]*\][*+]|\\[dw][*+]", lambda m: "{rest*}" if m[0][0] == "." else "{_}", pattern
    )
    return (
        pattern.removeprefix("^").removesuffix("$").removesuffix("\\Z").replace("/?", "/").replace("\\", "")
    )


def from_file_path(url: str, separator: str) -> str:
    """Folders in round brackets, slots and layouts are no part of the URL."""
    segments = re.split(r"[./]" if separator == "." else "/", url)
    kept = [each.removesuffix("_") for each in segments if not re.fullmatch(r"\(.*\)|@.*|_.*|", each)]
    return _BRACKETED.sub(_bracketed, joined(*(kept[:-1] if kept[-1:] == ["index"] else kept)))


def _parameter(found: re.Match[str]) -> str:
    if braced := found["braced"]:
        name, _, rule = braced[1:-1].partition(":")
        is_rest = rule in ("path", ".*", ".+") or name.endswith(("...", "*")) or name.startswith("*")
        return "" if name == "$" else _braces(name.strip(".*/"), "*" * is_rest)
    if found["angled"]:
        return _braces(found["angled"], "*" * (found["converter"] == "path"))
    if found["colon"]:
        is_rest = found["mark"] in ("*", "+") or (found["rule"] or "")[1:-1] in (".*", ".+")
        return _braces(found["colon"], "*" if is_rest else found["mark"])
    return _braces(found["star"], "*")


def _group(found: re.Match[str]) -> str:
    opening, name, inside, mark = found.groups()
    if opening == "?:" and ("{" in inside or inside.startswith("/")):
        return inside.replace("}", "?}") if mark else inside
    return _braces(name or "_", "*" if inside in (".*", ".+") else mark)


def _bracketed(found: re.Match[str]) -> str:
    is_optional, dots, name, dollar = found.groups()
    if dollar is not None:
        return _braces(dollar, "" if dollar else "*")
    return _braces(name, "*" if dots else "?" * bool(is_optional))


def _braces(name: str, mark: str) -> str:
    return f"{{{name or 'rest'}{mark}}}"
