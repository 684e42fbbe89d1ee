"""What `aggregate` takes from a rules file."""

import pytest

from sg_ide.memory.aggregate import aggregate_constraints

RULES = {
    "## Never\n\n- Commit directly to main\n": ["Never: Commit directly to main"],
    "Do NOT:\n- Mix tabs and spaces\n": ["Do NOT: Mix tabs and spaces"],
    "## ❌ Bad\n\n- Use global state\n": ["❌ Bad: Use global state"],
    "The team gets these wrong.\n\n- Use global state\n": ["The team gets these wrong. Use global state"],
    "The shop is a Django site.\n\n- Use UTC everywhere\n": ["Use UTC everywhere"],
    "- Never call the API from a view, use\nGateway.\n": ["Never call the API from a view, use Gateway."],
    "- Never edit:\n  - lock files\n  - snapshots\n": ["Never edit: lock files; snapshots"],
    "Use a lazy import only when:\n- a cycle forces it\n- the module must be optional\n": [
        "Use a lazy import only when: a cycle forces it; the module must be optional"
    ],
    "Always format before a commit:\n\n```sh\nmake fmt\n```\n": ["Always format before a commit: `make fmt`"],
}
NO_RULES = """\
# Shop

- License: Apache-2.0
- `src/api` - the handlers
- **packages/jobs**: Run queue and workers
- Run the tests: `make test`
- **Export a backup:** https://example.invalid/backup
- No migration needed
- Skip it when nobody would notice, or use the form above

## Features

- Export orders as CSV

## Release

1. Run the release script
2. Check the tag that it made
"""


def proposed(repo, text):
    return [rule.full_text for rule in aggregate_constraints(repo.write({"AGENTS.md": text}).root).proposed]


@pytest.mark.parametrize("text", RULES)
def test_a_proposal_is_whole_and_keeps_what_it_stood_under(repo, text):
    assert proposed(repo, text) == RULES[text]


def test_facts_commands_and_steps_are_not_proposed(repo):
    assert proposed(repo, NO_RULES) == []


def test_a_rules_file_in_conflict_is_named_and_not_read(repo):
    repo.write({"AGENTS.md": "<<<<<<< HEAD\n- Always use tabs\n=======\n- Never use tabs\n>>>>>>> other\n"})
    result = aggregate_constraints(repo.root)
    assert result.proposed == [] and "merge conflict" in result.skipped[0]
