"""One place where a secret's name is written, with the means to read and judge what stands beside it."""

import re

from sg_ide.masking.basics import Span
from sg_ide.masking.values import ANY, MIXED, RANDOM, WORD, is_secret

LOOK_BEHIND = 300
_JUDGED_CHARACTERS = 200
_STRINGS = {
    '"""': r'"""\s{0,40}([^"\r\n]{1,8000}+)\s{0,40}"""',
    "'''": r"'''\s{0,40}([^'\r\n]{1,8000}+)\s{0,40}'''",
    '\\"': r'\\"([^"\\\n]{0,8000}+)\\"',
    '"': r'"((?:[^"\\\n]|\\.){0,8000}+)"',
    "'": r"'((?:[^'\n]|''){0,8000}+)'",
    "`": r"`([^`\n]{0,8000}+)`",
    "“": r"“([^”\n]{0,200})”",
    "&quot;": r"&quot;([^&\n]{0,200})&quot;",
}
_STRING_PREFIXES = (
    *("", "b", "r", "u", "N", "@", "String::from(", "Secret(", "SecretStr(", "Field(", "Field(default="),
    "ConvertTo-SecureString ",
)
_WHOLE_STRING = r"""\\.|"(?:[^"\\]|\\.){0,300}+"|(?:(?<!\w)|(?<=\b[bfr]))'[^']{0,300}+'|(?<=\w)'"""
_DEFAULT = r"\$\{[\w.-]{1,80}:[-=]?+(?![?+])([^{}\n]{1,200})\}"


class Mention:
    def __init__(self, text: str, start: int, name: str, kind: str, setting: str) -> None:
        self.text, self.name, self.kind, self.setting = text, name, kind, setting
        self.start, self.end = start, start + len(name)
        self.before = text[max(0, start - LOOK_BEHIND) : start].rpartition("\n")[2].lstrip("\ufeff")
        self.is_config = setting in ("config", "shell", "data")
        self.literal_needs = ANY if self.is_config else WORD

    def match(self, pattern: str, at: int) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, at)

    def string_at(self, at: int) -> re.Match[str] | None:
        head = self.text[at : at + 40]
        for prefix in filter(head.startswith, _STRING_PREFIXES):
            for quote, pattern in _STRINGS.items():
                if head.startswith(quote, len(prefix)):
                    return self.match(pattern, at + len(prefix))
        return None

    def open_quote(self) -> str:
        """The quote of the string that the name is inside."""
        if not any(quote in self.before for quote in "\"'`"):
            return ""
        rest = re.sub(_WHOLE_STRING, "", self.before)
        return next((quote for quote in "\"'" if quote in rest), "`" if rest.count("`") % 2 else "")

    def secret_in(self, match: re.Match[str] | None, needs: int) -> list[Span]:
        return self.secret_between(*match.span(match.lastindex or 0), needs) if match else []

    def secret_between(self, start: int, end: int, needs: int) -> list[Span]:
        value = self.text[start : min(end, start + _JUDGED_CHARACTERS)]
        if value.startswith("${") and (default := re.match(_DEFAULT, value)):
            return self.secret_between(start + default.start(1), start + default.end(1), needs)
        scheme, _, rest = value.partition(" ")
        if rest and scheme.isalpha() and self.name.lower().endswith("authorization"):
            is_basic = scheme == "Basic" and re.fullmatch(r"(?=.{1,9}[A-Z])[A-Za-z\d+/]{8,200}={0,2}", rest)
            is_found = is_basic or is_secret(rest, self.name, "key", MIXED)
            return [(start + len(scheme) + 1, end)] if is_found else []
        if self.kind == "part":
            needs = MIXED if needs == ANY else RANDOM
        elif self.setting == "translation":
            needs = max(needs, MIXED) if value.isascii() else RANDOM
        return [(start, end)] if is_secret(value, self.name, self.kind, needs) else []
