"""Which names promise a secret."""

from sg_ide.masking.basics import KEY_PURPOSES, word_set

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
