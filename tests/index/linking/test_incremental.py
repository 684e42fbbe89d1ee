"""An index that has been updated step by step equals one built at once."""

import random
import shutil

import pytest

from sg_ide.index.current import current_index
from sg_ide.index.linking import linker
from sg_ide.index.refresh import refresh
from sg_ide.reports.export import node_link_json
from sg_ide.retrieval.graph import central_symbols
from sg_ide.retrieval.search import search
from tests.support.sandbox import Repo

STEPS = 12
FUNCTIONS = ("pay_fee", "pay_tax", "book_it")
TYPES = ("Cart", "Order", "Base")
MODULES = ("a", "b")

# For each project: the paths that may exist, what a file starts with, and the pieces that it may have.
# So few names are used that they often collide, shadow each other and form cycles.
PROJECTS = {
    "python": (
        "p/__init__.py p/a.py p/b.py q/a.py q/setup.py a.py tests/b.py",
        [],
        [
            *("from p.{m} import {T}, {f}", "from .{m} import *", "from p import {f} as {g}", "import {m}"),
            "def {f}(x):\n    {g}({T}(), x.{h}(), {m}.{h}())",
            "class {T}({U}):\n    def {f}(self):\n        self.{g}(super().{h}())",
            "class {T}:\n    def __init__(self, x: {U}):\n        x.{f}()",
        ],
    ),
    "typescript": (
        "a.ts a.js a/index.ts b.ts b.d.ts b.test.ts",
        [],
        [
            *("import {{ {T}, {f} }} from './{m}'", "export * from './{m}'", "import {g} from './{m}'"),
            "export default {f}",
            "export function {f}(x) {{ {g}(new {T}(), x.{h}()) }}",
            "export class {T} extends {U} {{\n  {f}() {{ this.{g}() }}\n}}",
        ],
    ),
    "go": (
        "go.mod a/x.go a/y.go a/x_test.go b/x.go b/y.go",
        ['package p\nimport "shop/{m}"'],
        [
            *("type {T} struct {{ {U} }}", "type {T} struct {{ {m}.{U} }}"),
            "func {f}(x {m}.{T}) {{ {g}(); x.{h}(); z().{h}() }}",
            "func (r {T}) {f}() {{ r.{g}(); _ = {U}{{}} }}",
        ],
    ),
    "rust": (
        "Cargo.toml src/lib.rs src/a.rs src/a/b.rs src/b/mod.rs tests/t.rs",
        [],
        [
            *(
                "pub use crate::{m}::{{{T}, {f}}};",
                "pub use super::*;",
                "use shop::{m}::*;",
                "pub struct {T};",
            ),
            "pub fn {f}(x: {T}) {{ {g}(); x.{h}(); {m}::{h}(); }}",
            "impl {T} {{\n  fn {f}(&self) {{ self.{g}(); }}\n}}",
        ],
    ),
    "java": (
        "a/X.java a/Y.java b/X.java b/Y.java b/XTest.java",
        ["package {m};", "import {m}.*;", "import {m}.{T};"],
        [
            "class {T} extends {U} {{\n  void {f}() {{ {g}(); new {U}(); z().{h}(); }}\n}}",
            "class {T} {{\n  {T}() {{}}\n  void {f}({U} u) {{ u.{g}(); }}\n  void {h}(int i) {{}}\n}}",
        ],
    ),
    "ruby": (
        "lib/a.rb lib/b.rb lib/cart.rb lib/x/a.rb spec/a_spec.rb",
        [],
        [
            *("require '{m}'", "def {f}(x)\n  x.{g}({h})\nend"),
            "class {T} < {U}\n  def {f}\n    {g}({U}.new)\n  end\nend",
            "module {T}\n  class {U}\n    include Base\n    def {f}\n"
            "      {g}({T}::{U}.{h})\n    end\n  end\nend",
        ],
    ),
}
MANIFESTS = {
    "go.mod": ("module shop\n", "module other\n"),
    "Cargo.toml": ('[package]\nname = "shop"\n', '[package]\nname = "other"\n'),
}


class Project:
    def __init__(self, repo, language, seed):
        paths, self.opening, self.pieces = PROJECTS[language]
        self.repo, self.paths, self.random = repo, paths.split(), random.Random(seed)
        self.files = {}
        for path in self.paths:
            self.rewrite(path)

    def change(self):
        path, other = self.random.sample(self.paths, 2)
        action = self.random.choice(("insert", "insert", "drop", "shuffle", "rewrite", "delete", "rename"))
        if path not in self.files or action == "rewrite" or (path in MANIFESTS and action != "delete"):
            self.rewrite(path)
        elif action in ("delete", "rename"):
            (self.repo.path / path).unlink()
            content = self.files.pop(path)
            if action == "rename" and other not in MANIFESTS:
                self.save(other, *content)
        else:
            opening, pieces = self.files[path]
            at = self.random.randint(0, len(pieces))
            if action == "shuffle":
                self.random.shuffle(pieces)
            else:
                pieces[at : at + (action == "drop")] = [self.piece()] if action == "insert" else []
            self.save(path, opening, pieces)

    def rewrite(self, path):
        if path in MANIFESTS:
            self.save(path, [self.random.choice(MANIFESTS[path])], [])
        else:
            self.save(path, list(map(self.filled, self.opening)), [self.piece() for _ in range(4)])

    def save(self, path, opening, pieces):
        self.files[path] = opening, pieces
        self.repo.write({path: "\n".join([*opening, *pieces, ""])})

    def piece(self):
        return self.filled(self.random.choice(self.pieces))

    def filled(self, template):
        names = {"f": FUNCTIONS, "g": FUNCTIONS, "h": FUNCTIONS, "T": TYPES, "U": TYPES, "m": MODULES}
        return template.format(**{slot: self.random.choice(choices) for slot, choices in names.items()})


def everything_in(root):
    with current_index(root) as index:
        ambiguous = index.db.execute(
            "SELECT path, qualified, c.name, line FROM ambiguous_calls c "
            "LEFT JOIN symbols s ON s.id = source LEFT JOIN files f ON f.id = file_id"
        )
        hits = [
            [
                (hit.symbol.target, hit.symbol.start_line, round(hit.score, 6))
                for hit in search(index, query).hits
            ]
            for query in ("pay fee", "Cart.book_it")
        ]
        counts = [
            index.db.execute(f"SELECT count(*) FROM {table}").fetchone() for table in ("edges", "imports")
        ]
        return "".join(node_link_json(index)).split("\n"), sorted(ambiguous), counts, hits


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("language", PROJECTS)
def test_updates_give_the_same_symbols_edges_and_hits_as_a_full_build(repo, tmp_path, language, seed):
    project = Project(repo, language, seed)
    refresh(repo.root)
    seen_edges = 0
    for step in range(STEPS):
        for _ in range(project.random.choice((1, 1, 2, 3))):
            project.change()
        refresh(repo.root)
        fresh = Repo(tmp_path / f"fresh{step}")
        shutil.copytree(repo.path, fresh.path, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
        expected = everything_in(fresh.root)
        assert everything_in(repo.root) == expected
        seen_edges += expected[2][0][0]
    assert seen_edges > STEPS


def test_an_edit_relinks_only_the_files_that_depend_on_what_changed(repo, monkeypatch):
    repo.write({"lib.py": "def a(): ...\ndef b(): ...\n"})
    repo.write({f"use_{name}.py": f"from lib import {name}\ndef f():\n    {name}()\n" for name in "ab"})
    refresh(repo.root)
    linked, link_file = [], linker.link_file
    monkeypatch.setattr(linker, "link_file", lambda *given: linked.append(given[2]) or link_file(*given))
    repo.write({"lib.py": "def new(): ...\ndef other(): ...\ndef a():\n    return 1\n"})
    refresh(repo.root)
    assert sorted(linked) == ["lib.py", "use_b.py"]


def test_ranks_follow_their_symbols_through_a_small_edit(repo):
    repo.write({"lib.py": "def hub(): ...\n"})
    repo.write({f"use{n}.py": "from lib import hub\ndef f():\n    hub()\n" for n in range(60)})
    refresh(repo.root)
    repo.write({"lib.py": "def first(): ...\ndef hub(): ...\n"})
    with current_index(repo.root) as index:
        assert [symbol.name for symbol in central_symbols(index, 1)] == ["hub"]
