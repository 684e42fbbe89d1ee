"""Replace credentials in text, keeping every line where it was.

The hook loads this module for every prompt, so it only looks for hints. The rules load once one is found.
Each rule reads a bounded stretch around a hint, which keeps the time linear.
"""

from sg_ide.masking.basics import KEY_PURPOSES, Span

MASK = "[masked]"

# The keys are those of `shapes.SHAPES`.
SHAPE_HINTS = {
    "aws": ("akia", "asia"),
    "github": ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"),
    "forge": ("github_pat_", "glpat-", "pypi-age"),
    "registry": ("npm_", "hf_"),
    "model": ("sk-",),
    "stripe": ("k_live_", "k_test_", "whsec_"),
    "slack": ("xox",),
    "webhook": ("hooks.slack.com",),
    "google": ("aiza",),
    "jwt": ("eyj",),
    "bearer": ("bearer ",),
    "cookie": ("cookie: ",),
    "url": ("://",),
    "oracle": ("jdbc:oracle",),
    "go mysql": ("@tcp(",),
    "sql": ("identified ",),
    "mysql": ("mysql", "mariadb"),
    "client": ("sshpass", " login ", "mongo", "sqlcmd", "redis-cli"),
    "curl": ("curl ",),
    "chpasswd": ("chpasswd",),
    "pair": ("auth=(", "basicauth(", "credential(", "getconnection("),
    "private key": ("private key",),
}
_NAME_HINTS = ("pass", "pw", "secret", "token", "key", "credential", "authorization")


def mask_secrets(text: str, path: str = "") -> str:
    """`path` tells config from code. Without it, `text` is prose that may quote either."""
    # Unlike `text.lower()`, this keeps every position.
    lowered = text.encode("ascii", "replace").lower().decode()
    spans: list[Span] = []
    if shapes := [(shape, hint) for shape, hints in SHAPE_HINTS.items() for hint in hints if hint in lowered]:
        from sg_ide.masking.shapes import shaped_secrets

        spans += shaped_secrets(text, lowered, shapes)
    if positions := _name_positions(lowered):
        from sg_ide.masking.named import named_secrets

        spans += named_secrets(text, positions, path)
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _name_positions(lowered: str) -> list[int]:
    positions = []
    for hint in _NAME_HINTS:
        at = -1
        while (at := lowered.find(hint, at + 1)) >= 0:
            before, after = lowered[max(0, at - 14) : at], lowered[at + len(hint) : at + len(hint) + 6]
            if _may_be_a_name(before, hint, after):
                positions.append(at)
    return sorted(positions)


def _may_be_a_name(before: str, hint: str, after: str) -> bool:
    """False for the everyday uses of the short hints: a sort key, tests that pass."""
    if hint == "key":
        return before.rstrip("_-. ").endswith(KEY_PURPOSES)
    if hint == "pass" and after.startswith(("w", "phrase", "code")):
        return True
    if hint == "pw" and after.startswith("d"):
        return True
    if hint in ("pass", "pw") and not before[-1:].strip():
        return after.lstrip(" ").startswith(("=", ":", "is "))
    return not after[:1].isalpha() or hint in ("secret", "credential", "token")
