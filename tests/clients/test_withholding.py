"""A file that the real client may not read is in none of its requests."""

import json

from tests.clients.conversation import converse
from tests.clients.install import install
from tests.clients.project import BODY, CONSTRAINT, PROMPT, UNRELATED_BODY
from tests.clients.recipes import CLIENTS


def test_claude_code_gets_nothing_of_a_denied_file(shop):
    client = CLIENTS["claude-code"]
    shop.run("wire", "--yes", "--agent=claude-code")
    shop.write({".claude/settings.json": json.dumps({"permissions": {"deny": ["Read(./shop/**)"]}})})
    expand = f"{client.tool_prefix}sg_expand"
    calls = [(expand, {"target": "shop/pricing.py"}), (expand, {"target": "postage"})]

    sent = json.dumps(converse("claude-code", install(client), shop.path, PROMPT, calls))

    assert BODY not in sent
    assert all(text in sent for text in (CONSTRAINT, UNRELATED_BODY, "withheld by Read(./shop/**)"))
