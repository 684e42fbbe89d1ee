"""Whether the text that follows a secret's name is the secret."""

import re

from sg_ide.masking.basics import word_set
from sg_ide.masking.names import kind_of, words_of

# What a value must be to count: anything but a placeholder, a word that is no label, letters with digits or
# symbols, or random. The more doubt its place leaves, the more it needs.
ANY, WORD, MIXED, RANDOM = range(4)

_KEYWORDS = word_set("""
    true false yes off null nil none undefined empty unset default auto required optional nullable string str
    text int integer number bool boolean bytes char varchar object any hidden hashed encrypted read write
    inherit always never prompt ask enabled disabled include omit env file plain bcrypt scrypt argon2 argon2id
    hs256 hs512 rs256 es256
    md5 sha1 sha256 sha512 base64 utf8 oauth2 bearer basic changeme change_me change-me example placeholder
    redacted masked filtered todo tbd fixme dummy fake value sensitive unknown incorrect mismatch latest
    passwort kennwort contraseña senha wachtwoord hasło heslo lösenord salasana şifre jelszó""")
_SENTENCE_WORDS = word_set(
    "the a an your you to for is of in not be must or and with this please from if new"
)
_STAND_IN_WORDS = word_set("test foo bar mock fake dummy wrong bad invalid fixture some old new other abc")
_LABEL_WORDS = word_set("password passwd pass pwd passphrase secret token key")
_TEMPLATE_MARKS = ("${", "$(", "{{", "{%", "#{", "<%", "<?", "%(", "\\(", "...", "…", "***", "xxxx", "://")
_OTHER_SOURCES = (
    *("enc(", "{cipher}", "-----", "env:", "unix:", "file:", "arn:", "vault:", "ssm:", "classpath:"),
    *("workspace:", "var.", "local.", "data.", "module.", "secrets.", "env.", "process.", "os.", "self."),
    *("this.", "config.", "settings.", "replace", "insert_", "insert-"),
)
_REFERENCE = (
    r"\{[A-Za-z_][\w.]{0,60}\}|%s\b|<[\w -]{1,40}>|__\w{1,60}__|(?:^|[_-]|0x)(?i:your)(?![A-Za-z]{1,9}\d)"
    r"|^(?:\$(?:env:)?(?:[A-Z_][A-Z\d_]{0,60}|[A-Za-z_]{1,60}\d?|\d)(?!\w)|%[\w.():]{1,60}%|@[\w./-]{1,60}@$"
    r"|<[a-z]{1,20}$|[\[{<].{0,200}[\]}>]$|[~^><=v]{0,2}\d{1,4}\.[\d.x*]{1,12}(?:-[\w.]{1,20})?$"
    r"|(?:secret\.)?[A-Z]{1,20}\d?(?:_[A-Z]{1,20}\d?){1,9}$|(?:[.~]{0,2}/|@)[a-z_.-]{2,60}(?:/[a-z\d_.-]{0,60}){0,9}$)"
)
# A regular expression, a validation rule, a selector, a call or a path.
_SYNTAX = (
    r"[\[(]\?|\][+*{]|\\[wdsb]|\w\|\w{1,20}[|:]|^#[\w-]{0,60}$|^[.:]\w|^[\w.:]{1,60}[(\[].{0,200}[)\]]$"
    r"|==\w|/[\w-]{1,40}\.[a-z]{1,4}\b"
)


def is_placeholder(value: str) -> bool:
    lowered = value.lower()
    return (
        len(value) < 3
        or lowered in _KEYWORDS
        or lowered.endswith(("_here", "-here", "password here", "()"))
        or not any(map(str.isalnum, value))
        or set(lowered) == {"x"}
        or lowered.startswith(_OTHER_SOURCES)
        or any(mark in lowered for mark in _TEMPLATE_MARKS)
        or bool(re.search(_REFERENCE, value))
    )


def is_secret(value: str, name: str, kind: str, needs: int) -> bool:
    if kind == "password" and _is_generated(value):
        return True
    if is_placeholder(value):
        return False
    if kind == "token":
        needs = MIXED if needs <= WORD else RANDOM
    elif kind == "key" and needs == WORD:
        needs = MIXED
    if " " in value:
        return needs <= WORD and kind == "password" and _is_passphrase(value, needs)
    if needs > ANY and re.search(_SYNTAX, value):
        return False
    if _is_random(value):
        return True
    is_other_script = not value.isascii() and (needs > ANY or len(value.encode("ascii", "ignore")) < 4)
    if needs == RANDOM or (is_other_script and not any(map(str.isdigit, value))):
        return False
    if needs > ANY and _is_made_up(value, kind):
        return False
    if _is_mixed(value) and len(value) >= (6 if kind == "password" else 8):
        return True
    return needs <= WORD and _is_weak_secret(value, name, kind, needs)


def _is_generated(value: str) -> bool:
    """Long and random enough that what looks like syntax in it is there by chance."""
    is_template = (
        " " in value or value.startswith(("${", "$(", "{{", "ENC(", "{cipher}", "arn:")) or "://" in value
    )
    return len(value) >= 32 and not is_template and len(re.findall(r"\d[A-Za-z]", value)) >= 3


def _is_random(value: str) -> bool:
    """Digits among letters, or case that changes more often than in a name."""
    if len(value) < 8:
        return False
    letters_after_digits = len(re.findall(r"\d[A-Za-z]", value))
    humps = len(re.findall(r"[a-z][A-Z]", value))
    return letters_after_digits >= 3 or (len(value) >= 16 and humps + letters_after_digits > len(value) / 5)


def _is_made_up(value: str, kind: str) -> bool:
    """Words joined as in `test-key-123`. No service issues such a key, and a test depends on its text."""
    parts = re.split("[-_#,]", value)
    if len(parts) < 2 or not all(re.fullmatch(r"[a-z]{0,20}\d{0,10}[a-z]?", part) for part in parts):
        return False
    return kind != "password" or not _STAND_IN_WORDS.isdisjoint(parts)


def _is_mixed(value: str) -> bool:
    return any(map(str.isalpha, value)) and bool(re.search(r"[\d!@#$%^&*+]", value.rstrip("!")))


def _is_passphrase(value: str, needs: int) -> bool:
    words = words_of(value)
    if not _SENTENCE_WORDS.isdisjoint(words) or not _LABEL_WORDS.isdisjoint(words) or not value.isascii():
        return needs == ANY and value.startswith(("my ", "super "))
    if any(mark in value for mark in ("/", " -", "(", "|", ".", ",", ":", "=", "<", "{", "&")):
        return False
    if value[0].isupper():
        return needs == ANY and _is_mixed(value)
    return needs == ANY or len(words) >= 4


def _is_weak_secret(value: str, name: str, kind: str, needs: int) -> bool:
    """Whether plain words or digits are a poor secret, and not a label or the name of something else."""
    if value.isdigit():
        return len(value) >= (4 if kind == "password" else 6)
    words = words_of(value)
    if value.istitle() and not _LABEL_WORDS.isdisjoint(words) and value.isalpha():
        return False
    if not words:
        return False
    if needs == ANY:
        return not (words == words_of(name) and len(words) > 1)
    if len(value) < 5 or not value.replace("-", "").replace("!", "").isalnum():
        return False
    if words[-1] in ("field", "input", "type", "error"):
        return False
    if words[0] in ("my", "super", "dev", "top") and len(words) > 2:
        return True
    if value.lower().startswith(tuple(_STAND_IN_WORDS)) or not _LABEL_WORDS.isdisjoint(words):
        return False
    is_echo = "".join(words) in name.lower().replace("_", "") or (kind_of(value) and value[0].isupper())
    return not is_echo and name.lower() != "pass"
