"""The ways in which a value is written beside its name."""

import re

from sg_ide.masking.assignments import BARE_WORD, OPERATOR, assigned_secrets
from sg_ide.masking.basics import Span
from sg_ide.masking.mention import LOOK_BEHIND, Mention
from sg_ide.masking.sentences import told_secrets
from sg_ide.masking.values import ANY, MIXED, RANDOM, WORD

_PAIR_LEADS = ("name=", "key=", "name:", "key:", 'name":', 'key":', "name>", "key>", "name =", "variable")
_ATTRIBUTES = r'(?: (?!value)\w{1,20}="[^"\n]{0,60}"){0,3}'
_PAIRED_VALUE = (
    rf"""["']?{_ATTRIBUTES},?(?:\s{{1,80}}#[^\n]{{0,200}})?\s{{0,80}}+"""
    r"""["']?(?i:value|defaultValue)["']? ?[:=] ?"""
    rf"""|(?:["']{_ATTRIBUTES} ?>|</[\w-]{{1,20}}>)\s{{0,80}}<(?:[\w-]{{0,10}}[vV]alue|string)>"""
    r"""|" \{[^{}]{0,300}?\bdefault {1,20}= """
)
_PAIRED_TEXT = r"(?:[|>][+-]?\s{1,200})?([^\s<|>*!](?:(?! #)[^\r\n<}]){0,500}(?<! ))"
_VALUE_FIRST = (
    r"""(?:\bvalue="([^"\n]{1,200})" (?:name|key)="|- value: "?([^\r\n"]{1,200})"?\s{1,40}name: )$"""
)
_ELEMENT = r"""["']?(?: [^<>\n]{0,100})?>\s{0,80}+(?:<!\[CDATA\[)?([^<>\n]{1,500}?)(?:\]\]>)?\s{0,80}+</"""
_FALLBACK = r"""["']?[\])]? ?(?:\|\||\?\?|\?:|or|\{|\)\.unwrap_or\(|\| ?default\() ?"""
_SETTER = r"(?i:env|environ\.get|fetch|define|property|put|set|default|variable|header|add)\( ?[\"']$"


def secrets_beside(mention: Mention) -> list[Span]:
    if mention.before.endswith("${"):
        return mention.secret_in(
            mention.match(r":[-=]?+(?![?+ \d]\W|\?)([^{}\n]{1,200})\}", mention.end), ANY
        )
    after = mention.text[mention.end : mention.end + 80]
    if ("=" in after or ":" in after) and (operator := mention.match(OPERATOR, mention.end)):
        return assigned_secrets(mention, operator)
    return _in_markup(mention) or _after_a_space(mention) or _in_a_call(mention)


def _in_markup(mention: Mention) -> list[Span]:
    """An element's text, or the value of a pair whose name is the secret's."""
    needs = ANY if mention.setting == "prose" else mention.literal_needs
    is_pair = mention.before.rstrip("\"' ").lower().endswith(_PAIR_LEADS)
    if is_pair and (paired := mention.match(_PAIRED_VALUE, mention.end)):
        value = mention.string_at(paired.end())
        is_bare = mention.setting != "code" and not paired[0].endswith("= ")
        return mention.secret_in(
            value or (mention.match(_PAIRED_TEXT, paired.end()) if is_bare else None), needs
        )
    if is_pair:
        earlier = re.compile(_VALUE_FIRST).search(
            mention.text, max(0, mention.start - LOOK_BEHIND), mention.start
        )
        if earlier:
            return mention.secret_in(earlier, needs)
    is_tag = mention.before.endswith("<") or (mention.before.endswith(":") and "<" in mention.before[-12:])
    if is_tag or (is_pair and mention.is_config):
        return mention.secret_in(mention.match(_ELEMENT, mention.end), needs)
    return []


def _in_a_call(mention: Mention) -> list[Span]:
    """A setter's argument, or the default of a look-up."""
    after = mention.text[mention.end : mention.end + 2]
    if after.startswith("("):
        is_setter = mention.name.rpartition(".")[2].lower().startswith(("set", "with", "password"))
        return mention.secret_in(mention.string_at(mention.end + 1), WORD if is_setter else RANDOM)
    if after in ('",', "',"):
        gap = mention.match(r"""["'],\s{0,40}(?:default ?[=:] ?)?""", mention.end)
        is_setting = mention.name.startswith("-") or re.search(_SETTER, mention.before[-20:])
        return mention.secret_in(gap and mention.string_at(gap.end()), WORD if is_setting else RANDOM)
    if mention.setting != "prose" or mention.name.isupper():
        gap = mention.match(_FALLBACK, mention.end)
        return mention.secret_in(gap and mention.string_at(gap.end()), WORD)
    return []


def _after_a_space(mention: Mention) -> list[Span]:
    """An option, a directive, an SQL clause or a sentence."""
    name, lead = mention.name, mention.before.strip()
    is_option = name.startswith("-") and not name.startswith(("--no-", "--ask-", "--with-"))
    is_directive = lead in ("ENV", "ARG") or (mention.setting == "config" and not lead)
    is_sure = is_option or is_directive or mention.is_config or lead == "#define" or name == "PASSWORD"
    gap = mention.match(r" FOR [^\s=]{1,80} = |[ \t]{1,40}|\r?\n {0,40}- ", mention.end)
    if gap and "\n" in gap[0] and not (is_option and lead == "-"):
        return []
    at = gap.end() if gap else mention.end
    if gap and mention.text[at : at + 1] in ("'", '"') and mention.text[at] != mention.open_quote():
        return mention.secret_in(mention.string_at(at), mention.literal_needs if is_sure else MIXED)
    if gap and (is_option or is_directive or name == "requirepass"):
        line_end = "" if is_option else r"""(?=;?[ \t]{0,9}(?:\r?\n|$)|["'])"""
        word = mention.match(rf"(?![-<|>&\[(]){BARE_WORD}{line_end}", at)
        return mention.secret_in(word, ANY if mention.is_config and "#" not in lead else MIXED)
    return told_secrets(mention) if mention.setting == "prose" or lead.startswith(("#", "//")) else []
