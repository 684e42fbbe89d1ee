"""What the search for hints shares with the rules."""

Span = tuple[int, int]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


KEY_PURPOSES = (
    *("api", "access", "secret", "private", "encryption", "signing", "master", "license", "app", "auth"),
    *("account", "subscription", "jwt", "hmac", "client", "admin", "shared"),
)
