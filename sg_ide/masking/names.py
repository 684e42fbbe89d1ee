"""Which names promise a secret. No pattern is compiled until something that may be a value follows one."""

from collections.abc import Iterator

from sg_ide.masking import KEY_PURPOSES, Span

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_LONGEST_NAME = 100
_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "pwd", "secret")
_SHORT_PASSWORDS = (
    "pass",
    "pw",
    "requirepass",
    "storepass",
    "keypass",
    "dbpass",
    "sshpass",
    "rootpw",
    "bindpw",
)
_TOKEN_PURPOSES = (*KEY_PURPOSES, "bot", "refresh", "bearer", "github", "slack", "vault", "npm")
# A name may go on with these and still be the secret's own. `TOKEN_URL` is about one.
_SUFFIXES = """value val string str text plain plaintext raw base b hex default prod production dev staging
    test local live old new confirmation confirm"""
# After these the name is an action, a switch or a message.
_NOT_SECRET = """reset forgot forgotten change show hide invalid incorrect wrong missing enter has is use allow
    require enable generate existing pull tls no ask toggle label error err msg edit update check verify
    render first second next page cancellation csrf public must run"""
_UNRELATED = (
    "proxypass",
    "cgipass",
    "uwsgipass",
    "grpcpass",
    "existingsecret",
    "pullsecret",
    "publickeytoken",
)


def named_secrets(text: str, positions: list[int], path: str) -> Iterator[Span]:
    done, settings = 0, None
    for at in positions:
        if at < done:
            continue
        before, after = text[max(0, at - _LONGEST_NAME) : at], text[at : at + _LONGEST_NAME]
        start = at - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        name = text[start : at + len(after) - len(after.lstrip(_NAME_CHARACTERS))].rstrip(".")
        done = start + len(name)
        kind = kind_of(f"{before[-12:]}{name}" if name.lower() == "key" else name)
        is_path = text[start - 1 : start] == "/" and text[start - 2 : start - 1] not in ("/", " ", ":")
        if kind and not is_path and _may_have_a_value(text[done : done + _LONGEST_NAME], kind, name, path):
            from sg_ide.masking.forms import Mention
            from sg_ide.masking.settings import Settings

            settings = settings or Settings(text, path)
            for span in Mention(text, start, name, kind, settings.at(start)).secrets():
                done = max(done, span[1])
                yield span


def _may_have_a_value(after: str, kind: str, name: str, path: str) -> bool:
    """False where a prompt merely mentions a token."""
    words = [word.strip(".,?!()`") for word in after.split()[:6]]
    goes_on = after.lstrip("`() \t")[:1] not in (*":=\"'\\<>[]|*",) and not after.startswith(('("', "('"))
    if path or name.startswith("-") or name.isupper() or not goes_on or "=" in words:
        return True
    if kind == "password" and ("is" in words or "was" in words or "is:" in words):
        return True
    shortest = 6 if kind == "password" else 8
    return any(len(word) >= shortest and not _is_plain(word) for word in words)


def _is_plain(word: str) -> bool:
    letters = "".join(letter for letter in word if letter not in "_-./'")
    return letters.isalpha() and sum(map(str.isupper, letters)) < 4


def words_of(name: str) -> list[str]:
    """In lower case and without digits."""
    marked = (
        " " if not letter.isalpha() else f" {letter}" if letter.isupper() and previous.islower() else letter
        for previous, letter in zip(f" {name}", name, strict=False)
    )
    return "".join(marked).lower().split()


def kind_of(name: str) -> str:
    """`password` may be any word, `key` is seldom one, and `token` often means something else."""
    words = words_of(name)
    while len(words) > 1 and words[-1] in _SUFFIXES.split():
        words.pop()
    if not words or name in ("PWD", "OLDPWD", "NOPASSWD"):
        return ""
    last, joined = words[-1], "".join(words)
    if joined.endswith(_UNRELATED):
        return ""
    if last.endswith(_PASSWORDS) or last in _SHORT_PASSWORDS or joined.endswith(("password", "secretkey")):
        kind = "password"
    elif last.endswith("key"):
        kind = "key" if joined[:-3].endswith(KEY_PURPOSES) else ""
    elif last.endswith("token"):
        kind = "key" if joined[:-5].endswith(_TOKEN_PURPOSES) or name.isupper() else "token"
    else:
        kind = "token" if last in ("credential", "credentials", "authorization") else ""
    return "token" if kind and any(word in _NOT_SECRET.split() for word in words[-3:-1]) else kind
