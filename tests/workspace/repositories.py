"""Two small repositories, of which the store calls billing."""

import re

from tests.runtime.hosts import ClaudeCode, Cursor
from tests.support.sandbox import HAS_GIT, Repo

BILLING_RULE, STORE_RULE = "Money is integer cents.", "Every page has a title."
CHARGE_BODY = 'return gateway.post("billing/charge", cents)'
CHECKOUT_BODY = "return charge_card(basket.gateway, basket.cents)"

BILLING = {
    ".sg/constraints.md": f"- {BILLING_RULE}\n",
    "pyproject.toml": '[project]\nname = "acme-billing"\n',
    "src/billing/__init__.py": "",
    "src/billing/cards.py": f"def charge_card(gateway, cents):\n    {CHARGE_BODY}\n",
    "ledger/salaries.py": "def yearly_salary(person):\n    return person.monthly * 12\n",
}
STORE = {
    ".sg/constraints.md": f"- {STORE_RULE}\n",
    "checkout.py": f"from billing.cards import charge_card\n\ndef check_out(basket):\n    {CHECKOUT_BODY}\n",
    "pages/banner.py": "def render_banner(title):\n    return title.upper()\n",
}


def clone(path, files):
    repo = Repo(path).init().write(files)
    return repo.commit() if HAS_GIT else repo.write({".git/HEAD": "ref: refs/heads/main\n"})


def places_in(text):
    """The path of each line that starts with a place."""
    return re.findall(r"(?m)^(?:### |- )?(\S+?):\d+-\d+", text)


def claude_in(folder, project=None, conversation="one"):
    agent = ClaudeCode(Repo(folder), conversation)
    agent.environ = {"CLAUDE_PROJECT_DIR": str(project or folder)}
    return agent


class CursorWith(Cursor):
    def __init__(self, *repos, conversation="one"):
        super().__init__(repos[0], conversation)
        self._roots = [repo.root for repo in repos]

    def common(self):
        return {**super().common(), "workspace_roots": self._roots}
