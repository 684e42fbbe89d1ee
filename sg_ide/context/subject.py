"""Tell a prompt with a subject in the code from one that is only about the work, such as "run the tests"."""

from sg_ide.index.terms import terms_of

_ABOUT_THE_WORK = (
    "add again all ahead anything broken bug case change check code codebase continue diff error everything "
    "explain fail failure finish fix give go going keep lint linter look make one overview pass problem "
    "project proceed repo repository rerun retry review run same still suite tell test try undo unit up work "
    "write wrong"
)
# In an order these are chores. In a question or a complaint they may well name code.
_VERSION_CONTROL = "amend branch commit create git main master merge open pr pull push rebase request squash"


def has_subject(prompt: str, kind: str) -> bool:
    if len(prompt) > 200 or any(mark in prompt for mark in "_`(/"):
        return True
    idle = f"{_ABOUT_THE_WORK} {_VERSION_CONTROL}" if kind in ("general", "review") else _ABOUT_THE_WORK
    return not set(terms_of(prompt)).issubset(terms_of(idle))


def wants_last_subject(prompt: str, kind: str) -> bool:
    """For a prompt with none of its own: "test that" does, and "run the tests" or "commit" needs no code."""
    is_elsewhere = not set(terms_of("run rerun project repo repository codebase")).isdisjoint(
        terms_of(prompt)
    )
    return kind in ("debug", "test", "explain") and not is_elsewhere
