"""What holds for the whole package, beyond the layers that `lint-imports` checks."""

import ast
import graphlib
import re

import grimp

from tests.support.sandbox import CHECKOUT

SQL = re.compile(r"\b(SELECT\s.*\bFROM|INSERT( OR \w+)? INTO|DELETE FROM|CREATE TABLE|PRAGMA)\b", re.DOTALL)


def has_sql(path):
    return any(
        (isinstance(node, ast.Call) and getattr(node.func, "attr", "").startswith("execute"))
        or (isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value))
        for node in ast.walk(ast.parse(path.read_bytes()))
    )


def test_sql_stays_within_index_and_retrieval():
    package = CHECKOUT / "sg_ide"
    found = [path.relative_to(package).as_posix() for path in package.rglob("*.py") if has_sql(path)]
    assert "index/store.py" in found
    assert [path for path in found if not path.startswith(("index/", "retrieval/"))] == []


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count. Those made only for the type checker do not."""
    graph = grimp.build_graph("sg_ide", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    graphlib.TopologicalSorter(imports).prepare()
