"""Which names promise a secret. No pattern is compiled until something that may be a value follows one."""

from collections.abc import Iterator

from sg_ide.masking import KEY_PURPOSES, Span, word_set

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_REACH = 100
_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "pwd", "secret")
_SHORT_PASSWORDS = word_set("pass pw requirepass storepass keypass dbpass sshpass rootpw bindpw passwort")
_TOKEN_PURPOSES = (*KEY_PURPOSES, "bot", "refresh", "bearer", "github", "slack", "vault", "npm")
# A name may go on with these and still be the secret's own.
_SUFFIXES = word_set("""
    value val string str text plain plaintext raw base b hex default prod production dev staging test local
    live old new confirmation confirm""")
# With these it is only about a secret.
_ATTRIBUTES = word_set("""
    id ids url uri name names file path dir hash hasher encoder algorithm regex pattern policy length len min
    max field label header version arn ref type format chars expiry ttl timeout lifetime reset prefix sha""")
# After these the name is an action, a switch or a message.
_ACTIONS = word_set("""
    reset forgot forgotten change show hide invalid incorrect wrong missing enter has is use allow require
    enable generate no ask toggle label error err msg edit update check verify render first second next page
    cancellation csrf public must run tls""")
_UNRELATED = (
    "proxypass",
    "cgipass",
    "uwsgipass",
    "grpcpass",
    "existingsecret",
    "pullsecret",
    "publickeytoken",
)
# Whose password a sentence must speak of before a plain word counts as one.
OWNERS = word_set("my our db database admin root wifi staging prod production")


def named_secrets(text: str, positions: list[int], path: str) -> Iterator[Span]:
    done, settings = 0, None
    for at in positions:
        if at < done:
            continue
        before, after = text[max(0, at - _REACH) : at], text[at : at + _REACH]
        start = at - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        name = text[start : at + len(after) - len(after.lstrip(_NAME_CHARACTERS))].rstrip(".")
        done = start + len(name)
        before = text[max(0, start - 30) : start]
        is_folder = name in ("PWD", "OLDPWD") and not before.endswith(";")
        is_in_a_path = before.endswith("/") and before[-2:-1] not in ("/", " ", ":")
        kind = kind_of(before[-14:] + name if name.lower() == "key" else name)
        if not kind or is_folder or is_in_a_path:
            continue
        if path or _may_have_a_value(before, name, text[done : done + _REACH], kind):
            from sg_ide.masking.forms import secrets_beside
            from sg_ide.masking.mention import Mention
            from sg_ide.masking.settings import Settings

            settings = settings or Settings(text, path)
            for span in secrets_beside(Mention(text, start, name, kind, settings.at(start))):
                done = max(done, span[1])
                yield span


def _may_have_a_value(before: str, name: str, after: str, kind: str) -> bool:
    """False where a prompt merely mentions a token or a password."""
    if after.lstrip("`() \t").startswith((*":=\"'\\<>[]|*",)) or name.startswith("-") or name.isupper():
        return True
    words = [word.strip(".,?!()`") for word in after.lower().split()[:6]]
    if "=" in words or words[:1] == ["value:"] or any(word.startswith(("'", '"', "“")) for word in words):
        return True
    if kind == "password" and {"is", "was"} & {*words} and OWNERS & {*before.lower().split()[-3:]}:
        return True
    shortest = 4 if kind == "password" else 8
    return any(len(word) >= shortest and not _is_plain(word) for word in after.split()[:6])


def _is_plain(word: str) -> bool:
    letters = "".join(letter for letter in word.rstrip("?!") if letter not in "_-./'`(),:;")
    return letters.isalpha() and sum(map(str.isupper, letters)) < 4


def words_of(name: str) -> list[str]:
    """In lower case and without digits."""
    marked = (
        " " if not letter.isalpha() else f" {letter}" if letter.isupper() and previous.islower() else letter
        for previous, letter in zip(f" {name}", name, strict=False)
    )
    return "".join(marked).lower().split()


def kind_of(name: str) -> str:
    """A `password` may be any word, a `key` is seldom one, and a `token` is often something else.

    `part` is for a name such as `PASSWORD_ADMIN`, which goes on after the telling word.
    """
    words = words_of(name)
    while len(words) > 1 and words[-1] in _SUFFIXES:
        words.pop()
    joined = "".join(words)
    if not words or joined.endswith(_UNRELATED) or joined == "nopasswd":
        return ""
    last = words[-1]
    if last.endswith(_PASSWORDS) or last in _SHORT_PASSWORDS or joined.endswith("secretkey"):
        kind = "password"
    elif last.endswith("key") and joined[:-3].endswith(KEY_PURPOSES):
        kind = "key"
    elif last.endswith("token"):
        kind = "key" if joined[:-5].endswith(_TOKEN_PURPOSES) or name.isupper() else "token"
    elif last in ("credential", "credentials", "authorization"):
        kind = "token"
    else:
        is_part = "password" in words or "secret" in words or "apikey" in joined
        return "part" if is_part and _ATTRIBUTES.isdisjoint(words) else ""
    return kind if _ACTIONS.isdisjoint(words[-3:-1]) else "token"
