"""The code in a Vue, Svelte or Astro file: its scripts, and its markup's expressions as statements."""

import re
from collections.abc import Iterator

MAX_EXPRESSION = 4_000

Code = tuple[int, str]
"""A piece of code, after its place in the file."""

_OPENING = r"""(?im)^[ \t]*<script\b((?:"[^"]{0,500}"|'[^']{0,500}'|[^<>"']){0,1000}+)(?<!/)>"""
_FRONT_MATTER = r"(?s)\A\s*+---[ \t]*\n(.*?)\n---"
_NO_CODE = r"(?s)<!--.*?(?:-->|\Z)|<(style|script)\b.*?(?:</\1\s*>|\Z)"
_TAG = r"<(?P<tag>[A-Z][\w.]*+|[a-z]\w*+(?:-\w++)++)(?=[\s/>])"
_VUE = (
    _TAG + rf"|\{{\{{(?P<text>(?s:[^{{}}]|\{{[^{{}}]*+\}}){{1,{MAX_EXPRESSION}}}+)\}}\}}"
    rf"""|\s(?P<name>(?:v-|[:@])[\w:.\[\]-]++)=(?P<value>"[^"]{{0,{MAX_EXPRESSION}}}+"|'[^']{{0,{MAX_EXPRESSION}}}+')"""
)
_BRACES = _TAG + r"|\s(?:use|transition|in|out|animate):(?P<action>[\w.]+)|\{"
_BLOCK_START = r"\s*(?:#if|:else if|#each|#await|#key|@html|@render|@const|@attach|\.\.\.)"
_BLOCK_REST = r"(?s)\s(?:as|then|catch)\s.*"


def component_code(language: str, text: str) -> tuple[str, str]:
    """The language of the code, and the code alone, with each piece still on its own line."""
    pieces, grammar = [], "tsx" if language == "astro" else "javascript"
    markup = text
    if language == "astro" and (front := re.match(_FRONT_MATTER, text)):
        pieces.append((front.start(1), front[1]))
        markup = " " * front.end() + text[front.end() :]
    opening_tag, closing_tag = re.compile(_OPENING), re.compile(r"(?i)</script\s*>|\Z")
    position, kept = 0, []
    while (opening := opening_tag.search(markup, position)) and (
        closing := closing_tag.search(markup, opening.end())
    ):
        pieces.append((opening.end(), text[opening.end() : closing.start()]))
        kept += [markup[position : opening.start()], " " * (closing.end() - opening.start())]
        position = closing.end()
        if language != "astro" and (typed := re.search(r"""\blang=["']?(tsx|ts|typescript)\b""", opening[1])):
            grammar = "tsx" if typed[1] == "tsx" else "typescript"
    markup = re.sub(_NO_CODE, lambda found: " " * len(found[0]), "".join(kept) + markup[position:])
    pieces += _in_vue(markup) if language == "vue" else _in_braces(markup, language)
    code, line, position = [], 0, 0
    for start, piece in sorted(pieces):
        line += text.count("\n", position, start)
        code += ["\n" * line, piece]
        line, position = min(line, 0) - piece.count("\n"), start
    return grammar, "".join(code)


def _in_vue(markup: str) -> Iterator[Code]:
    for found in re.finditer(_VUE, markup):
        if found["tag"]:
            yield _component(found)
        elif found["text"]:
            yield from _statement(found.start("text"), found["text"])
        elif not found["name"].startswith("v-slot"):
            start, value = found.start("value") + 1, found["value"][1:-1]
            if found["name"] == "v-for" and (loop := re.search(r"\s(?:in|of)\s", value)):
                start, value = start + loop.end(), value[loop.end() :]
            if found["name"].startswith(("@", "v-on:")):
                yield start, f";{{{value}}};"
            else:
                yield from _statement(start, value)


def _in_braces(markup: str, language: str) -> Iterator[Code]:
    pattern, position = re.compile(_BRACES), 0
    while found := pattern.search(markup, position):
        position = found.end()
        if found["tag"]:
            yield _component(found)
        elif found["action"]:
            yield found.start("action"), f";{found['action']}();"
        elif end := _closing_brace(markup, position):
            start, code, position = position, markup[position:end], end
            if block := re.match(_BLOCK_START, code):
                start, code = start + block.end(), code[block.end() :]
                code = re.sub(_BLOCK_REST, "", code) if block[0].endswith(("each", "await")) else code
            if not code.lstrip().startswith(("/", ":", "#", "@")):
                # Svelte reads the store `cart` as `$cart`.
                yield from _statement(
                    start, re.sub(r"(?<![\w$])\$(?=\w)", "", code) if language == "svelte" else code
                )
        else:
            position += MAX_EXPRESSION


def _closing_brace(markup: str, start: int) -> int | None:
    depth = 1
    for brace in re.compile("[{}]").finditer(markup, start, start + MAX_EXPRESSION):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return None


def _statement(start: int, expression: str) -> Iterator[Code]:
    if expression.strip():
        yield start, f";({expression});"


def _component(found: re.Match[str]) -> Code:
    """A call, as in JSX. `<price-tag>` is `PriceTag`."""
    return found.start(
        "tag"
    ), f";{''.join(word[0].upper() + word[1:] for word in found['tag'].split('-'))}();"
