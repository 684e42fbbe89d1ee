"""A prompt or a target that names a part of an application finds it, and other prompts find the code."""

import pytest

from sg_ide.context.injection import build_injection
from sg_ide.index.current import current_index
from sg_ide.retrieval.search import search
from sg_ide.retrieval.targets import resolve_target
from sg_ide.retrieval.usage import find_usage
from tests.support.graph import Graph

APP = {
    "web/site.scss": ".cart {\n  top: 0;\n  &-row {\n    width: 1px;\n  }\n}\n.cart-row a {\n  top: 0;\n}\n"
    "#total {\n  top: 0;\n}\n",
    "web/templates/checkout.html": '<p class="wide cart-row">\n{% block summary %}\nA\n{% endblock %}\n',
    "web/package.json": '{\n"dependencies": {\n"@stripe/stripe-js": "1",\n"react": "1",\n'
    '"react-dom": "1"\n}}\n',
    "web/pay.ts": "// Uses stripe.\nimport { loadStripe } from '@stripe/stripe-js/pure'\n"
    "export function start() {\n  loadStripe()\n}\n",
    "web/main.ts": "import { render } from 'react-dom'\n"
    "import './react'\nexport function InvoicesTable() {}\n",
    "db/migrations/001_start.sql": "CREATE TABLE orders (\n  id int\n);\nCREATE TABLE order_items (id int);\n"
    "CREATE TABLE invoices (id int);\n",
    "db/migrations/002_note.sql": "ALTER TABLE orders ADD created_at text;\n",
    "shop/migrations/0001_start.py": "class Migration:\n    operations = [\n"
    "        migrations.CreateModel(name='Coupon'),\n    ]\n",
    "shop/models.py": "class Coupon: ...\n",
    "compose.yml": "services:\n  cache:\n    image: redis\n  worker:\n    depends_on: [cache]\n",
    ".gitlab-ci.yml": "lint:\n  script: ruff\nbuild:\n  script: make\n",
    "requirements.txt": "stripe==1\nPyYAML\n",
    "shop/billing.py": "import os\nimport stripe.error\n\n\ndef refund():\n    stripe.Refund.create()\n",
    "shop/report.py": "import yaml\n\n\ndef build():\n    run('SELECT id FROM orders')\n\n\n"
    "def total():\n    lint()\n    build()\n\n\ndef retry_worker_service_timeout(): ...\n",
    "Gemfile": "gem 'http_client'\n",
    "lib/ping.rb": "def ping\n  HTTPClient.get(http_client)\nend\n",
}


@pytest.fixture
def index(repo):
    with current_index(repo.write(APP).root) as index:
        yield index


def places(index, prompt):
    return [hit.symbol.location for hit in search(index, prompt).hits]


def test_what_a_prompt_names_leads(index):
    expected = {
        "make .cart-row wider": ["web/site.scss:3-5", "web/site.scss:7-9"],
        "the `cart-row` class is too narrow": ["web/site.scss:3-5"],
        "#total is misplaced": ["web/site.scss:10-12"],
        "add a link to the checkout template": ["web/templates/checkout.html:1-4"],
        "the summary block": ["web/templates/checkout.html:2-4"],
        "add a column to the Orders table": [
            "db/migrations/001_start.sql:1-3",
            "db/migrations/002_note.sql:1-1",
        ],
        "what is in the order items table?": ["db/migrations/001_start.sql:4-4"],
        "add a code to the coupons table": ["shop/models.py:1-1", "shop/migrations/0001_start.py:3-3"],
        "the migration for coupons": ["shop/migrations/0001_start.py:3-3"],
        "give the cache service a volume in docker": ["compose.yml:2-3"],
        "the lint job fails": [".gitlab-ci.yml:1-2"],
        "where do we use stripe": [
            "requirements.txt:1-1",
            "web/package.json:3-3",
            "shop/billing.py:2-2",
            "web/pay.ts:2-2",
        ],
        "upgrade pyyaml": ["requirements.txt:2-2", "shop/report.py:1-1"],
    }
    assert {prompt: places(index, prompt)[: len(first)] for prompt, first in expected.items()} == expected


def test_code_keeps_its_place_where_a_part_only_shares_its_words(index):
    expected = {
        "explain build": "shop/report.py:4-5",
        "the invoices table is sorted backwards": "web/main.ts:3-3",
        "retry the worker service after a timeout": "shop/report.py:13-13",
        "use stripe to create a refund": "shop/billing.py:5-6",
        "make refund() write to the orders table": "shop/billing.py:5-6",
    }
    assert {prompt: places(index, prompt)[0] for prompt in expected} == expected


def test_a_target_is_code_first_unless_its_kind_is_given(index):
    expected = {
        "build": "shop/report.py:4-5",
        "build job": ".gitlab-ci.yml:3-4",
        "total": "shop/report.py:8-10",
        "#total": "web/site.scss:10-12",
        "cache": "compose.yml:2-3",
        "web/site.scss::.cart-row": "web/site.scss:3-5",
        "react": "web/package.json:4-4",
    }
    found = {text: [each.location for each in resolve_target(index, text).symbols] for text in expected}
    assert found == {text: [place] for text, place in expected.items()}


def test_the_uses_of_a_part_come_with_their_doubt(index):
    expected = {
        "stripe": {"shop/billing.py:2", "shop/billing.py:6"},
        "@stripe/stripe-js": {"web/pay.ts:2", "web/pay.ts:4"},
        "react": set(),
        "http_client": {"lib/ping.rb:2"},
        ".cart-row": {"web/site.scss:7", "web/templates/checkout.html:1"},
        "db/migrations/001_start.sql::orders": {"db/migrations/002_note.sql:1", "shop/report.py:5"},
        "cache": {"compose.yml:5"},
    }
    usages = {text: find_usage(index, resolve_target(index, text).symbols) for text in expected}
    assert {text: {f"{u.path}:{u.line}" for u in usage.uses} for text, usage in usages.items()} == expected
    assert "only where a line spells its name" in usages["react"].doubt


def test_no_call_leads_to_a_part(repo):
    graph = Graph(repo, APP)
    assert {edge[:2] for edge in graph.edges} == {("shop/report.py::total", "shop/report.py::build")}
    assert not graph.ambiguous


def test_the_hook_sends_a_rule_alone_and_a_package_with_its_importers(index):
    rule = build_injection(index.root, "make #total bold").context
    assert "web/site.scss:10-12 #total\n```\n#total {\n  top: 0;\n}\n```" in rule
    package = build_injection(index.root, "where do we use stripe?").context
    assert "Files that import stripe: 2\nshop/billing.py:2 import stripe.error\n" in package
    assert "requirements.txt:1-1 stripe\n```\nstripe==1\n```" in package
