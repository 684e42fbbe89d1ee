"""A value that follows its name after `=`, `:` or the like."""

import re
from collections.abc import Iterator

from sg_ide.masking.basics import Span
from sg_ide.masking.mention import Mention
from sg_ide.masking.values import ANY, MIXED, RANDOM, WORD, is_placeholder

BARE_WORD = r"""[^\s"'`;\\]{1,8000}"""
_CLOSE = r"""(?:\\?["'`]|\*\*)?\]?"""
_TYPE = r"(?:: ?[&\w][\w\[\]<>|&'?. ]{0,30}?(?= =)| string|\[\d{0,4}\]| \{ get;[a-z; ]{0,20}\})?"
OPERATOR = rf"{_CLOSE}{_TYPE}[ \t]{{0,40}}+(===?|!==?|=>|[:?]?=|\|\|=|:(?!:))(?:\*\*(?= ))?[ \t]{{0,40}}+"
_BLOCK_LINE = r"(?:\r?\n){0,9}( {1,200})(\S[^\r\n]{0,8000})\r?\n?"


def assigned_secrets(mention: Mention, operator: re.Match[str]) -> list[Span]:
    at, sign, text = operator.end(), operator[1], mention.text
    name_is_closed = operator[0].startswith(("'", '"', "`", "\\"))
    quote = "" if name_is_closed else mention.open_quote()
    if quote and text.startswith(quote, at):
        return []
    if mention.setting == "config":
        tag = mention.match(r"(?:&[\w-]{1,60}|!!\w{1,9}|!unsafe) ", at)
        at = tag.end() if tag else at
    elif gap := mention.match(r"""\(?\r?\n[ \t]{1,40}(?=["'])""", at):
        return mention.secret_in(mention.string_at(gap.end()), ANY if mention.is_config else RANDOM)
    is_comparison = sign.startswith(("==", "!"))
    if string := mention.string_at(at):
        is_choice = sign == ":" and (
            mention.before.rstrip("\"'").endswith(("? ", "case ")) or text.startswith(" | ", string.end())
        )
        return mention.secret_in(string, MIXED if is_comparison or is_choice else mention.literal_needs)
    if is_comparison or sign == "=>":
        return []
    starts_line = not mention.before.strip(" \t-#;\"'>") and not quote
    if starts_line and mention.setting in ("config", "prose", "translation"):
        return _rest_of_line(mention, at, sign)
    return _bare_word(mention, at, quote)


def _rest_of_line(mention: Mention, at: int, sign: str) -> list[Span]:
    line = mention.text[at : at + 8000].partition("\n")[0]
    value = line.partition(" #")[0].partition(" ;")[0].rstrip()
    if sign == ":" and not value.strip("|>+-"):
        return list(_lines_below(mention, at + len(line) + 1, is_block=bool(value)))
    is_tag = value.startswith("!") and not value[-1].isdigit()
    if sign == ":" and (is_tag or value.startswith(("*", "{", "[", "#"))):
        return []
    if mention.setting == "config" and "#" not in mention.before:
        if sign == "=" and (next_setting := re.search(r"[; ][A-Za-z][\w ]{0,30}=| \\$", value[:200])):
            value = value[: next_setting.start()]
        return mention.secret_between(at, at + len(value), ANY)
    if " " in value or ";" in value or value.endswith((",", ".", ")")):
        return _bare_word(mention, at, "")
    is_setting = mention.is_config or (mention.name.isupper() and mention.text[mention.end : at] == "=")
    return mention.secret_between(at, at + len(value), ANY if is_setting else WORD)


def _lines_below(mention: Mention, at: int, *, is_block: bool) -> Iterator[Span]:
    """A YAML value on the lines below its key."""
    depth = len(mention.before.rstrip("\"'"))
    is_known = is_block and mention.is_config and mention.kind == "password"
    while (line := mention.match(_BLOCK_LINE, at)) and len(line[1]) > depth:
        value = line[2].rstrip()
        span = line.start(2), line.start(2) + len(value)
        if not is_block and (": " in value or value.endswith(":") or value.startswith(("- ", "#"))):
            return
        needs = ANY if mention.is_config or is_block else MIXED
        if not ((is_known and not is_placeholder(value[:200])) or mention.secret_between(*span, needs)):
            return
        yield span
        at = line.end()


def _bare_word(mention: Mention, at: int, quote: str) -> list[Span]:
    """A value without quotes that need not reach the end of its line."""
    if mention.before.endswith(";") and (braced := mention.match(r"\{([^{}\n]{0,99};[^{}\n]{0,99})\}", at)):
        return [braced.span(1)]
    scheme = "(?:[A-Za-z]{1,12} )?" if mention.name.lower().endswith("authorization") else ""
    word = mention.match(scheme + BARE_WORD, at)
    if not word or word[0].startswith("**"):
        return []
    value = word[0].partition("</")[0]
    if mention.before.endswith(("?", "&", "&amp;")):
        value = value.partition("&")[0]
    if not value.endswith("..."):
        value = value.rstrip(",.:?" if any(opening in value for opening in "([{") else ",.:?)]}")
    needs = _bare_needs(mention, at, word.end(), quote)
    is_expression = (
        value.endswith(("(", "[", "{"))
        or (needs > ANY and "(" in value)
        or (needs == RANDOM and not re.fullmatch(r"[A-Za-z\d/+=-]{1,200}", value[:200]))
    )
    return [] if is_expression else mention.secret_between(at, at + len(value), needs)


def _bare_needs(mention: Mention, at: int, end: int, quote: str) -> int:
    operator, lead, setting = mention.text[mention.end : at], mention.before.strip(), mention.setting
    is_text = (
        bool(quote) or lead.startswith(("#", "//", "* ", "--")) or setting in ("prose", "config", "shell")
    )
    is_listed = lead.endswith((";", "?", "&")) or bool(mention.match(r";[A-Za-z][\w ]{0,30}=|;\"", end))
    if operator == "=" and setting in ("config", "shell"):
        return ANY
    if setting == "shell" and not lead and operator.endswith("= "):
        return ANY
    if mention.is_config and lead.endswith(("{", ",", '"')) and ":" in operator and not quote:
        return ANY if setting == "config" or mention.text[at:end].rstrip(",}").isdigit() else RANDOM
    if is_listed and (operator == "=" or (quote and operator == " = ")) and (is_text or not lead):
        return WORD if setting == "code" else ANY
    if operator == "=" and is_text and (mention.name.isupper() or mention.name[0] == "-" or "host=" in lead):
        return WORD if setting == "code" else ANY
    if (
        operator == "="
        and setting == "prose"
        and not quote
        and mention.before.endswith(" ")
        and "(" not in lead
    ):
        return WORD
    return MIXED if is_text else RANDOM
