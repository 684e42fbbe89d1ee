import pytest

from sg_ide.index.current import current_index
from sg_ide.retrieval.graph import callees, callers, central_symbols, likely_tests

FILES = {
    "shop/tax.py": "def vat(): ...\ndef rebate(): ...\nclass Ledger:\n    def book_entry(self): ...\n",
    "shop/cart.py": "from .tax import vat, Ledger\ndef pay():\n    vat()\n    Ledger.book_entry()\n",
    "shop/audit.py": "from .tax import vat\ndef audit(x):\n    x.book_entry(vat())\n",
    "a_test.py": "from shop.tax import Ledger, rebate\ndef helper():\n    Ledger.book_entry()\n"
    + "".join(f"def test_{n}():\n    rebate()\n" for n in range(50)),
    "tests/test_tax.py": "from shop.tax import Ledger\ndef test_book_entry_is_logged(): ...\n"
    "def test_other(): ...\ndef test_saves():\n    Ledger.book_entry()\n",
}


@pytest.fixture
def index(repo):
    with current_index(repo.write(FILES).root) as built:
        yield built


def named(index, name):
    return index.symbols_named(name)[0]


def test_callers_come_source_first_and_guesses_last(index):
    links = callers(index, named(index, "book_entry"))
    assert [(link.symbol.name, link.stage, link.line) for link in links] == [
        ("pay", "import", 4),
        ("audit", "unique", 3),
        ("helper", "import", 3),
        ("test_saves", "import", 5),
    ]
    assert callers(index, named(index, "book_entry"), limit=1) == links[:1]


def test_callees_come_in_the_order_of_their_lines(index):
    assert [link.symbol.name for link in callees(index, named(index, "pay"))] == ["vat", "book_entry"]


def test_likely_tests_are_callers_then_namesakes(index):
    tests = likely_tests(index, named(index, "book_entry"), 5)
    assert [test.name for test in tests] == ["test_saves", "helper", "test_book_entry_is_logged"]


def test_a_class_gets_the_tests_of_its_methods(index):
    assert likely_tests(index, named(index, "Ledger"), 1)[0].name == "test_saves"


def test_tests_are_not_central(index):
    assert {symbol.role for symbol in central_symbols(index, 100)} == {"source"}


def test_many_tests_do_not_outweigh_use_in_the_source(repo):
    users = {f"shop/use{n}.py": "from .tax import vat\ndef use():\n    vat()\n" for n in range(4)}
    with current_index(repo.write(FILES | users).root) as index:
        assert central_symbols(index, 1)[0].name == "vat"
