"""Tell a prompt with a subject in the code from one that is only about the work, such as "run the tests"."""

from sg_ide.index.terms import terms_of

MAX_IDLE_CHARS = 200

_ABOUT_THE_WORK = (
    "add again all ahead anything back broken bug case change check code codebase continue diff error "
    "everything explain fail failure finish first fix give go going keep last latter lint linter look make "
    "next ok okay one option overview pass problem proceed project repo repository rerun retry revert review "
    "run same second still suite sure tell test third try undo unit up work write wrong yeah yep yes"
)
# In an order these are chores. In a question or a complaint they may well name code.
_VERSION_CONTROL = "amend branch commit git merge pr pull push rebase release squash stash"
_AROUND_VERSION_CONTROL = "create main master open request"
_GREETINGS = (
    *("thank", "thx", "cheers", "hello", "bye", "good night", "gracias", "merci", "danke", "obrigad"),
    *("grazie", "спасибо", "谢", "ありがと", "감사"),
)


def has_subject(prompt: str, kind: str) -> bool:
    if len(prompt) > MAX_IDLE_CHARS or any(mark in prompt for mark in "_`(/"):
        return True
    chores = f"{_VERSION_CONTROL} {_AROUND_VERSION_CONTROL}" if kind in ("general", "review") else ""
    return kind != "chat" and not set(terms_of(prompt)).issubset(terms_of(f"{_ABOUT_THE_WORK} {chores}"))


def is_chore(prompt: str) -> bool:
    return len(prompt) <= MAX_IDLE_CHARS and not set(terms_of(prompt)).isdisjoint(terms_of(_VERSION_CONTROL))


def is_greeting(small_talk: str) -> bool:
    """Other small talk, such as "yes", may start the work that the agent offered."""
    return any(word in small_talk.lower() for word in _GREETINGS)
