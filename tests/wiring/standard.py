"""A small team standard. Each marker is in one source only."""

import json

CONFIG = ".sg/config.toml"
RULE = '---\npaths: ["*.sql", "db/{seeds,views}/"]\n---\n\nName every index after its table.\n'
RULE_TEXT = "Name every index after its table"
SKILL = "---\nname: release\ndescription: Cuts a release of the shop\n---\n\nTag it, and then wait.\n"
SUBAGENT = (
    "---\nname: reviewer\ndescription: Reviews a change: strictly\ntools: Read, Grep\nmodel: opus\n---\n\n"
    'Look for "quotes" and \\ escapes.\n\n* Be brief.\n'
)
FILES = {
    ".sg/rules/sql.md": RULE,
    ".sg/agents/reviewer.md": SUBAGENT,
    ".agents/skills/release/SKILL.md": SKILL,
    ".agents/skills/release/scripts/tag.sh": "#!/bin/sh\ngit tag $1\n",
    ".agents/skills/release/assets/logo.png": b"\x89PNG\r\n\0\xff",
    ".agents/skills/release/assets/steps.json": '{"wait": 5}\n',
    ".agents/skills/release/assets/empty.txt": "",
}


def policy(*editors, rest=""):
    return {CONFIG: f"editors = {json.dumps(editors)}\n{rest}"}


def holding(repo, text):
    """The files outside `.sg/` that have `text`."""
    paths = (path for path in repo.path.rglob("*") if path.is_file() and text.encode() in path.read_bytes())
    names = (path.relative_to(repo.path).as_posix() for path in paths)
    return sorted(name for name in names if not name.startswith(".git/") and ".sg/" not in name)
