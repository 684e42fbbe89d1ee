from contextlib import ExitStack

from sg_ide.checks.diff_review import review
from sg_ide.index.current import current_index


def with_rules(repo, *bullets):
    return repo.write({".sg/constraints.md": "".join(f"- {bullet}\n" for bullet in bullets)})


def reviewed(repo, extent="uncommitted", revision=""):
    with ExitStack() as stack:
        return review(repo.root, extent, revision, lambda: stack.enter_context(current_index(repo.root)))


def places(repo, *arguments):
    return [f"{each.path}:{each.line}" for each in reviewed(repo, *arguments).found if not each.waiver]
