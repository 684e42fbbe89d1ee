"""Settings and rules files as people write them, for the property tests."""

import json

from hypothesis import strategies as st

from tests.wiring.support import BEGIN, END

AWKWARD = ["a", "é", "😀", "//", "/*", "*/", "#", '"', "'", "\\", "{", "}", "[", "]", ",", "=", " ", "\u2028"]
words = st.lists(st.sampled_from(AWKWARD), max_size=4).map("".join)
newlines = st.sampled_from(["\n", "\r\n"])

scalars = st.one_of(st.none(), st.booleans(), st.integers(), st.just(1.5e30), words)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)
handlers = st.just({"type": "command", "command": "./lint.sh --url http://example.invalid"})
groups = handlers | st.builds(lambda each: {"matcher": "*", "hooks": each}, st.lists(handlers, max_size=2))
EVENTS = ["UserPromptSubmit", "PostToolUse", "Stop", "beforeSubmitPrompt", "BeforeAgent", "SessionStart"]
servers = st.dictionaries(st.sampled_from(["db", "docs"]), st.just({"command": "node", "args": []}))
settings = st.fixed_dictionaries(
    {},
    optional={
        "other": values,
        "mcpServers": servers,
        "version": st.sampled_from([1, 2]),
        "hooks": st.dictionaries(st.sampled_from(EVENTS), st.lists(groups, max_size=2), max_size=2),
        "context_servers": servers,
        "last": values,
    },
)


@st.composite
def jsonc_files(draw):
    newline, indent = draw(newlines), draw(st.sampled_from(["  ", "    ", "\t", ""]))
    layout = draw(st.sampled_from(["lines", "one line", "wild"]))
    oddities = ["", "", " ", newline, "\n", f' // "a": {{ note {newline}', "/* } */", f"/*{newline}*/"]

    def gap(usual):
        if layout == "wild":
            return draw(st.sampled_from(oddities)) + draw(st.sampled_from(["", usual]))
        return usual if layout == "lines" else ""

    def render(value, depth):
        if not isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False)
        inner = newline + indent * (depth + 1)
        if isinstance(value, dict):
            parts = [
                f"{gap(inner)}{json.dumps(key)}{gap('')}:{gap(' ')}{render(item, depth + 1)}"
                for key, item in value.items()
            ]
        else:
            parts = [gap(inner) + render(item, depth + 1) for item in value]
        body = ",".join(part + gap("") for part in parts) + ("," if parts and draw(st.booleans()) else "")
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        return opening + body + gap(newline + indent * depth) + closing

    body = render(draw(settings), 0) if draw(st.integers(0, 9)) else ""
    ending = draw(st.sampled_from(["", newline, newline * 2, " // end"]))
    return draw(st.sampled_from(["", "\ufeff"])) + gap("") + body + ending


TOML_TOP = [
    'model = "o3" # [mcp_servers.sg]',
    "# a comment",
    "",
    "mcp_optional_startup_grace_ms = 8000",
    "mcp_optional_startup_grace_ms=20",
    'notes = """\n[mcp_servers.sg]\ncommand = "x" \\""" """"',
    "raw = '''\n# it's ]\n'''",
    "list = [\n  1, # one ]\n  [2],\n]",
    "when = 1979-05-27 07:32:00",
    "ratio = nan",
    '"a.b" . c = { d = "}" }',
    "mcp_servers = {}",
    'mcp_servers = { db = { command = "db" } } # inline',
    'mcp_servers.db.command = "db"',
]
TOML_TABLES = [
    "[mcp_servers]",
    '[mcp_servers]\nfiles = { command = "f" }',
    '[mcp_servers.docs]\ncommand = "docs"\n\n# about the next table',
    '  [ mcp_servers . "docs" . env ] # spaced\n  A = "1"',
    '[projects."/home/a ]b"]\ntrust_level = "trusted"\n',
    '[[hooks.Stop]]\nname = "a"\n[[hooks.Stop]]\nname = "b"',
]


@st.composite
def toml_files(draw):
    """Nearly always valid; the tests discard the rest."""
    lines = draw(st.lists(st.sampled_from(TOML_TOP), unique_by=lambda line: line[:9], max_size=5))
    lines += draw(st.lists(st.sampled_from(TOML_TABLES), unique_by=lambda line: line[:13], max_size=3))
    return _joined(draw, lines)


MARKDOWN_LINES = [
    "# Rules",
    "",
    " ",
    "Use tabs.",
    "---",
    "```",
    "````md",
    "~~~",
    "``` `x` ```",
    "\f",
    "caf\udce9",
]
QUOTED_MARKERS = [f"Text around {BEGIN} and {END}.", f"    {BEGIN}", f"> {END}", f"`{BEGIN}`", BEGIN, END]


@st.composite
def markdown_files(draw):
    return _joined(draw, draw(st.lists(st.sampled_from(MARKDOWN_LINES + QUOTED_MARKERS), max_size=8)))


def _joined(draw, lines):
    text = "\n".join(lines) + draw(st.sampled_from(["", "\n", "\n\n"]))
    return draw(st.sampled_from(["", "\ufeff"])) + text.replace("\n", draw(newlines))


@st.composite
def damaged(draw, files):
    """A file with a piece cut out, doubled or replaced, as after a bad merge or a slip of the hand."""
    text = draw(files)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = min(len(text), start + draw(st.integers(0, 12)))
        piece = draw(st.sampled_from(["", text[start:end] * 2, "\r", "\n", *AWKWARD]))
        text = text[:start] + piece + text[end:]
    return text
