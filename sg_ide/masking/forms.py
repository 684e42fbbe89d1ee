"""The ways in which a value is written beside its name."""

import re
from collections.abc import Iterator

from sg_ide.masking import Span
from sg_ide.masking.values import ANY, MIXED, RANDOM, WORD, is_secret

_BEFORE, _AFTER = 300, 600
_CLOSE = r"""(?:\\?["'`]|\*\*)?\]?"""
_TYPE = r"(?:: ?[&\w][\w\[\]<>|&'?. ]{0,30}?(?= ?=)| string|\[\d{0,4}\])?"
_OPERATOR = rf"{_CLOSE}{_TYPE}[ \t]{{0,40}}+(===?|!==?|=>|[:?]?=|\|\|=|:(?!:))(?:\*\*(?= ))?[ \t]{{0,40}}+"
_QUOTED = (
    r"(?:[bruN@]|String::from\(|Secret(?:Str)?\()?"
    r"""(?:"{3}\s{0,40}([^"\n]{1,8000}?)\s{0,40}"{3}|'{3}\s{0,40}([^'\n]{1,8000}?)\s{0,40}'{3}|\\"([^"\\\n]{0,8000}+)\\"|"""
    r""""((?:[^"\\\n]|\\.){0,8000}+)"|'((?:[^'\n]|''){0,8000}+)'|`([^`\n]{0,8000}+)`|“([^”\n]{0,200})”)"""
)
_DEFAULT = r"\$\{[\w.-]{1,80}:[-=]?+(?![?+])([^{}\n]{1,200})\}"
_WORD = r"""[^\s"'`;\\]{1,8000}"""
_WHOLE_STRING = r"""\\.|"(?:[^"\\]|\\.){0,300}+"|(?<!\w)'[^']{0,300}+'|(?<=\b[bfr])'[^']{0,300}+'|(?<=\w)'"""
_PAIRED_VALUE = (
    r"""(?:["']?,?\s{1,80}["']?(?i:value|default|defaultValue)["']? ?[:=] ?|["'],["']value["']:"""
    r"""|(?:["'] ?>|</[\w-]{1,20}>)\s{0,80}<(?:[\w-]{0,10}[vV]alue|string)>)"""
)
_VALUE_FIRST = r"""\bvalue(?:="([^"\n]{1,200})"|: ["']?([^\r\n"']{1,200})["']?)\s{1,40}(?:name|key)(?:="|: )$"""
_ELEMENT = r"""["']?(?: [^<>\n]{0,100})?>\s{0,80}(?:<!\[CDATA\[)?([^<>\n]{1,500}?)(?:\]\]>)?\s{0,80}</"""
_FALLBACK = r"""["']?[\])]? ?(?:\|\||\?\?|\?:|or|\{|\)\.unwrap_or\(|\| ?default\() ?"""
_SETTER = (
    r"(?i:env|environ\.get|fetch|define|property|put|set|setdefault|default|variable|header|add)\( ?[\"']$"
)
_SENTENCE = r"(?: (?:for|of|on|to) (?:[\w@.'-]{1,40} ){1,3}?| )(?:(is|was|to|=|should be)(?: now| set to| still)?:? )|(?= ) "
_STATES = (
    "ed",
    "ing",
    "ble",
    "ly",
    "ect",
    "ong",
    "ort",
    "lid",
    "weak",
    "blank",
    "fine",
    "same",
    "ure",
    "ent",
)


class Mention:
    """One place where a secret's name is written."""

    def __init__(self, text: str, start: int, name: str, kind: str, setting: str) -> None:
        self._text, self._name, self._kind, self._setting = text, name, kind, setting
        self._start, self._end = start, start + len(name)
        self._before = text[max(0, start - _BEFORE) : start].rpartition("\n")[2].lstrip("\ufeff")
        self._is_config = setting in ("config", "shell", "data")
        self._literal = RANDOM if setting == "translation" else ANY if self._is_config else WORD

    def secrets(self) -> Iterator[Span]:
        following = self._text[self._end : self._end + 50].lstrip("\"'`\\]*").lstrip(" \t")[:1]
        if self._before.endswith("${"):
            default = self._match(r":[-=]?+(?![?+\d]{1,2}[:}]|[?+ ])([^{}\n]{1,200})\}", self._end)
            yield from self._judged(default, ANY)
            return
        if following in (":", "=", "?", "|", "!", "[", "s") and (
            operator := self._match(_OPERATOR, self._end)
        ):
            yield from self._assigned(operator)
            return
        if self._text[self._end : self._end + 1] == " " and not self._before.endswith("<"):
            yield from self._after_a_space()
        yield from self._in_markup()
        yield from self._in_a_call()

    def _match(self, pattern: str, at: int) -> re.Match[str] | None:
        return re.compile(pattern).match(self._text, at)

    def _judged(self, match: re.Match[str] | None, needs: int) -> list[Span]:
        return self._checked(*match.span(match.lastindex or 0), needs) if match else []

    def _checked(self, start: int, end: int, needs: int) -> list[Span]:
        value = self._text[start : min(end, start + _AFTER)]
        if value.startswith("${") and (default := re.match(_DEFAULT, value)):
            return self._checked(start + default.start(1), start + default.end(1), needs)
        if self._name.lower().endswith("authorization"):
            scheme, space, rest = value.partition(" ")
            if space and scheme.isalpha():
                is_basic = scheme.lower() == "basic" and rest.endswith("=") and " " not in rest
                is_found = is_basic or is_secret(rest, self._name, "key", MIXED)
                return [(start + len(scheme) + 1, end)] if is_found else []
        needs = RANDOM if self._setting == "translation" else needs
        return [(start, end)] if is_secret(value, self._name, self._kind, needs) else []

    def _open_quote(self) -> str:
        """The quote of the string that the name is inside."""
        if not any(quote in self._before for quote in "\"'`"):
            return ""
        rest = re.sub(_WHOLE_STRING, "", self._before)
        return next((each for each in rest if each in "\"'"), "`" if rest.count("`") % 2 else "")

    def _assigned(self, operator: re.Match[str]) -> list[Span]:
        at, sign = operator.end(), operator[1]
        name_is_closed = operator[0].startswith(("'", '"', "`", "\\"))
        quote = "" if name_is_closed else self._open_quote()
        if quote and self._text.startswith(quote, at):
            return []
        if self._setting == "config" and (tag := self._match(r"(?:&[\w-]{1,60}|!!\w{1,9}|!unsafe) ", at)):
            at = tag.end()
        if self._setting != "config" and (gap := self._match(r"""\(?\r?\n[ \t]{1,40}(?=["'][^"'])""", at)):
            return self._judged(self._match(_QUOTED, gap.end()), RANDOM)
        if quoted := self._match(_QUOTED, at):
            is_test = sign.startswith(("==", "!")) or (
                sign == ":" and self._before.rstrip("\"'").endswith(("? ", "case "))
            )
            return self._judged(quoted, MIXED if is_test else self._literal)
        if sign.startswith(("==", "!", "=>")):
            return []
        starts_line = not self._before.strip(" \t-#;\"'>") and not quote
        if starts_line and self._setting in ("config", "prose"):
            return self._rest_of_line(at, sign)
        return self._bare(at, operator[0], quote)

    def _rest_of_line(self, at: int, sign: str) -> list[Span]:
        line = self._text[at : at + 8000].partition("\n")[0]
        value = line.partition(" #")[0].partition(" ;")[0].rstrip()
        if sign == ":" and not value.strip("|>+-12"):
            return list(self._block(at + len(line) + 1, is_scalar=bool(value)))
        if sign == ":" and value.startswith(("*", "!", "{", "[", "#")):
            return []
        if self._setting == "config" and "#" not in self._before:
            if sign == "=" and (setting := re.search(r"[; ][A-Za-z][\w ]{0,30}=| \\$", value)):
                value = value[: setting.start()]
            return self._checked(at, at + len(value), ANY)
        if " " in value or value.endswith((",", ";", ".", ")")):
            return self._bare(at, self._text[self._end : at], "")
        is_setting = self._is_config or (self._name.isupper() and self._text[self._end : at] == "=")
        return self._checked(at, at + len(value), ANY if is_setting else WORD)

    def _block(self, at: int, *, is_scalar: bool) -> Iterator[Span]:
        """A YAML value on the lines below its key."""
        depth = len(self._before.rstrip("\"'"))
        while (line := self._match(r"(?:\r?\n){0,9}( {1,200})(\S[^\r\n]{0,8000})\r?\n?", at)) and len(
            line[1]
        ) > depth:
            value = line[2].rstrip()
            if not is_scalar and (": " in value or value.endswith(":") or value.startswith(("- ", "#"))):
                return
            needs = ANY if self._is_config or is_scalar else MIXED
            if not (found := self._checked(line.start(2), line.start(2) + len(value), needs)):
                return
            yield from found
            at = line.end()

    def _bare(self, at: int, operator: str, quote: str) -> list[Span]:
        """A value without quotes, in the middle of a line."""
        is_header = self._name.lower().endswith("authorization")
        word = self._match(rf"(?:[A-Za-z]{{1,12}} )?{_WORD}" if is_header else _WORD, at)
        if not word:
            return []
        value = word[0]
        if self._before.endswith(("?", "&", "&amp;")):
            value = value.partition("&")[0]
        value = value.partition("</")[0].rstrip(",.:?") if not value.endswith("...") else value
        if not any(opening in value for opening in "([{"):
            value = value.rstrip(")]},")
        is_tight = operator == "="
        in_text = bool(quote) or self._before.lstrip().startswith(("#", "//", "* ", "--"))
        in_list = self._before.rstrip().endswith((";", "?", "&")) or self._name.startswith("-")
        if is_header or "-api-" in self._name.lower():
            needs = MIXED if in_text or self._setting != "code" else RANDOM
        elif is_tight and self._setting in ("config", "shell"):
            needs = ANY
        elif is_tight and (in_text or self._setting == "prose" or (in_list and self._is_config)):
            is_setting = in_list or self._name.isupper() or "host=" in self._before
            needs = ANY if is_setting and self._setting != "code" else WORD if is_setting else MIXED
        elif self._setting == "config" and self._before.rstrip().endswith(("{", ",")):
            needs = ANY
        else:
            needs = MIXED if in_text or self._setting in ("prose", "config", "shell") else RANDOM
        if value.startswith("**"):
            return []
        if (
            needs == RANDOM
            and not value.replace("/", "").replace("-", "").strip("=").replace("+", "").isalnum()
        ):
            return []
        if ("(" in value and not (is_tight and self._is_config)) or value.endswith(("(", "[", "{")):
            return []
        return self._checked(at, at + len(value), needs)

    def _in_markup(self) -> list[Span]:
        """An element's text, or the value of a pair whose name is the secret's."""
        lead = self._before.rstrip("\"' ").lower()
        is_pair = lead.endswith(
            ("name=", "key=", "name:", "key:", 'name":', 'key":', "name>", "key>", "name =")
        )
        if is_pair and (paired := self._match(_PAIRED_VALUE, self._end)):
            at = paired.end()
            value = self._match(_QUOTED, at) or self._match(r"[^\s<|>*!](?:(?! #)[^\r\n<}]){0,500}(?<! )", at)
            if block := self._match(r"[|>][+-]?\r?\n", at):
                value = self._match(r" {1,200}(\S{1,8000})", block.end())
            return self._judged(value, ANY if self._setting == "prose" else self._literal)
        if is_pair:
            earlier = re.compile(_VALUE_FIRST).search(self._text, max(0, self._start - _BEFORE), self._start)
            is_item = earlier and (earlier[1] or self._text.endswith("- ", 0, earlier.start()))
            if is_item:
                return self._judged(earlier, self._literal)
        is_tag = self._before.endswith("<") or (self._before.endswith(":") and "<" in self._before[-12:])
        if is_tag or (is_pair and self._is_config):
            needs = ANY if self._setting == "prose" else self._literal
            return self._judged(self._match(_ELEMENT, self._end), needs)
        return []

    def _in_a_call(self) -> list[Span]:
        """A setter's argument, or the default of a look-up."""
        after = self._text[self._end : self._end + 3]
        if after.startswith("("):
            is_setter = self._name.rpartition(".")[2].lower().startswith(("set", "with", "password"))
            return self._judged(self._match(_QUOTED, self._end + 1), WORD if is_setter else RANDOM)
        if after.startswith(('",', "',")):
            gap = self._match(r"""["'],\s{0,40}(?:default ?[=:] ?)?""", self._end)
            is_setting = self._name.startswith("-") or re.search(_SETTER, self._before)
            needs = WORD if is_setting else RANDOM
            return self._judged(gap and self._match(_QUOTED, gap.end()), needs)
        if self._setting != "prose" or self._name.isupper():
            gap = self._match(_FALLBACK, self._end)
            return self._judged(gap and self._match(_QUOTED, gap.end()), WORD)
        return []

    def _after_a_space(self) -> list[Span]:
        """An option, a directive, an SQL clause or a sentence."""
        at, lead = self._end + 1, self._before.strip()
        is_option = self._name.startswith("-") and not self._name.startswith(("--no-", "--ask-", "--with-"))
        is_directive = lead in ("ENV", "ARG", "#define") or (
            self._is_config and (not lead or self._name == "requirepass") and self._setting != "data"
        )
        if is_directive and (gap := self._match(r"[ \t]{1,40}", self._end)):
            at = gap.end()
        if self._text[at : at + 1] in ("'", '"') and self._text[at] != self._open_quote():
            is_sure = is_option or is_directive or self._name == "PASSWORD" or self._is_config
            return self._judged(self._match(_QUOTED, at), self._literal if is_sure else MIXED)
        if is_option or (is_directive and lead != "#define"):
            word = self._match(
                rf"(?![-<|>&\[(]){_WORD}" + ("" if is_option else r"(?=;?[ \t]{0,9}(?:\r?\n|$)|[\"'])"), at
            )
            return self._judged(word, ANY if self._is_config and "#" not in lead else MIXED)
        if self._setting == "prose" or lead.startswith(("#", "//")):
            return self._in_a_sentence()
        return []

    def _in_a_sentence(self) -> list[Span]:
        link = self._match(_SENTENCE, self._end)
        word = link and self._match(r"\S{1,8000}", link.end())
        if not link or not word:
            return []
        value = word[0].lstrip("\"'`“*(")
        at = word.end() - len(value)
        value = value.rstrip(".,;:?)").rstrip("\"'`”*")
        is_told = link[1] in ("is", "was") and self._kind == "password" and self._setting == "prose"
        if is_told and word[0][0] in "\"'“" and not value.lower().endswith(_STATES):
            return self._judged(self._match(_QUOTED, word.start()), WORD)
        ends_clause = word[0][-1] in ".,;" or self._text[word.end() : word.end() + 1] in ("", "\n", "\r")
        is_own = any(each in ("my", "our") for each in self._before.lower().split()[-3:])
        if is_told and is_own and ends_clause and not value.lower().endswith(_STATES):
            return self._checked(at, at + len(value), WORD)
        if is_told and value.isdigit():
            return self._checked(at, at + len(value), WORD)
        if any(mark in value for mark in "()[]`") or re.match(
            r"\d{1,4}-?[a-z]{1,12}$|[A-Z]{2,9}-?\d{1,4}$|#\d", value
        ):
            return []
        is_likely = self._kind == "password" and (link[1] or self._name.lower().endswith("password"))
        is_name = any(mark in value for mark in "_/") or value.count("-") > 1 or "." in value
        return self._checked(at, at + len(value), MIXED if is_likely and (is_told or not is_name) else RANDOM)
