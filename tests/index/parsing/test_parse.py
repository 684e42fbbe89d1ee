import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sg_ide.errors import SgError
from sg_ide.index.facts import NO_OWNER, ParsedFile
from sg_ide.index.parsing import syntax
from sg_ide.index.parsing.headers import MAX_DOC, MAX_SIGNATURE
from sg_ide.index.parsing.parse import parse_file
from tests.index.parsing.outline import FIXTURES


def spans(path, text):
    return {each.qualified: (each.start_line, each.end_line) for each in parse_file(path, text).definitions}


def calls(path, text):
    return [(each.qualifier, each.name) for each in parse_file(path, text).references]


@pytest.mark.parametrize("path", ["run.fish", "notes.txt", "setup.cfg", "logo.png"])
def test_a_file_with_no_grammar_has_no_definitions(path):
    assert parse_file(path, "def f(): pass\n") == ParsedFile([], [], [])


def test_only_line_feeds_count_as_line_ends():
    assert spans("a.py", 'x = "\u2028\x85é"\n\x0c\ndef größe():\n    pass\n') == {
        "x": (1, 1),
        "größe": (3, 4),
    }


def test_a_header_file_may_hold_c_or_cpp():
    assert spans("a.h", "class Cart {\n  int Size() { return 0; }\n};\n") == {
        "Cart": (1, 3),
        "Cart.Size": (2, 2),
    }
    assert spans("a.h", "int new(int class) { return class; }\n") == {"new": (1, 1)}


def test_a_comment_belongs_only_to_the_definition_right_below_it():
    text = "// Licence.\n\nfunc a() {} // About a.\nfunc b() {}\n// About c.\nfunc c() {}\n"
    assert [each.doc for each in parse_file("a.go", text).definitions] == ["", "", "About c."]


def test_an_attribute_does_not_carry_over_to_the_next_line():
    definitions = parse_file("a.rs", "#[test] fn a() {}\nfn b() {}\n").definitions
    assert [(each.kind, each.start_line) for each in definitions] == [("test", 1), ("function", 2)]


def test_long_signatures_and_docs_are_cut_between_words():
    text = f"def f({'argument, ' * 100}):\n    '''{'sentence ' * 500}'''\n"
    (definition,) = parse_file("a.py", text).definitions
    assert definition.signature.endswith(" argument,…") and len(definition.signature) <= MAX_SIGNATURE
    assert definition.doc.endswith(" sentence…") and len(definition.doc) <= MAX_DOC


@pytest.mark.parametrize(
    ("path", "text", "signature"),
    [
        (
            "a.ts",
            "class A {\n  json: Respond = <\n    T,\n    U, // Status.\n  >(body: T): R<T> => {\n  }\n}\n",
            "json: Respond = <T, U>(body: T): R<T> =>",
        ),
        (
            "a.rs",
            "fn zip<\n    A,\n>(a: A) -> Result<\n    A,\n    E,\n> {\n    go()\n}\n",
            "fn zip<A>(a: A) -> Result<A, E>",
        ),
        ("a.py", "def rows() -> dict[\n    str, int\n]:\n    go()\n", "def rows() -> dict[str, int]"),
        ("a.py", "def pad(to=[1,\n    2\n    ],\n    by=0):\n    go()\n", "def pad(to=[1, 2], by=0)"),
        ("A.java", "class Pair<\n    A, B> extends Base {\n}\n", "class Pair<A, B> extends Base"),
        ("a.ts", "const above = (a, b) => a\n  > b\n", "const above = (a, b) => a"),
    ],
)
def test_a_signature_goes_on_past_type_parameters_on_several_lines(path, text, signature):
    assert parse_file(path, text).definitions[-1].signature == signature


def test_a_variable_hides_a_function_only_in_its_own_function():
    assert calls("a.py", "def a(load):\n    load()\ndef b():\n    load()\n") == [("", "load")]


def test_a_java_variable_does_not_hide_a_method():
    assert calls("A.java", "class A { void f(int size) { size(); } }") == [("", "size")]


def test_a_variable_of_unknown_type_is_not_mistaken_for_a_module():
    assert calls("a.py", "import url\ndef f(url):\n    url.parse()\n") == [("?", "parse")]


def test_an_import_inside_a_function_is_not_a_variable():
    assert calls("a.js", "function f() { const url = require('url'); url.parse() }") == [("url", "parse")]


def test_a_variable_at_the_top_of_a_file_has_its_type_everywhere():
    assert calls("a.py", "app = App()\ndef f():\n    app.run()\n") == [("", "App"), ("App", "run")]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.py",
            "class A:\n    def broken(self):\n        call(1,\n\n    def after(self):\n        pass\n",
            {"A": (1, 6), "A.after": (5, 6)},
        ),
        (
            "A.java",
            "class A {\n  void broken() {\n    if (x) {\n  }\n\n"
            "  /**\n   Doc.\n   */\n  void after() {\n  }\n}\n",
            {"A": (1, 11), "A.broken": (2, 4), "A.after": (9, 10)},
        ),
        (
            "a.rb",
            "class A\n  def broken\n    if x\n    y\n  end\n\n  def after\n    1\n  end\nend\n",
            {"A": (1, 10), "A.broken": (2, 5), "A.after": (7, 9)},
        ),
        (
            "a.rs",
            'impl A {\n    fn broken() {\n        let a = "open\n    }\n\n    fn after() {\n    }\n}\n',
            {"A.broken": (2, 4), "A.after": (6, 7)},
        ),
        (
            "a.js",
            "const LIMIT = 1\nfunction broken () {\n  call(1,\n  if (x) y()\n}\n\nfunction after () {\n}\n",
            {"LIMIT": (1, 1), "broken": (2, 5), "after": (7, 8)},
        ),
    ],
)
def test_a_half_typed_line_spoils_no_other_definition(path, text, expected):
    assert expected.items() <= spans(path, text).items()


TYPED_FIELDS = """\
export class Reply<
  E extends Env = any,
> {
  json: Respond = <T>(value: T) => {
    return encode(value)
  }
  get all(): Readonly<
    E
  > {
    if (!this.ready) {
      return {}
    }
  }
}
"""
GENERIC_CALLS = """\
interface Respond {
  <T extends Data>(value: T): Sent<T>
  // Or with a status.
  <
    T extends Data,
  >(value: T, status: number): Sent<T>
  <T>(value: T): void
}
"""


@pytest.mark.parametrize("path", ["a.ts", "a.tsx"])
@pytest.mark.parametrize("above", ["", GENERIC_CALLS, "const half = typed(1,,\n\n"])
def test_a_typed_field_is_one_method_with_its_calls(path, above):
    parsed = parse_file(path, above + TYPED_FIELDS)
    names = [each.qualified for each in parsed.definitions]
    assert [name for name in names if name.startswith("Reply")] == ["Reply", "Reply.json", "Reply.all"]
    assert [names[each.owner] for each in parsed.references if each.name == "encode"] == ["Reply.json"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_generic_call_signatures_need_no_semicolons(monkeypatch, newline):
    monkeypatch.setattr(syntax, "Blocks", lambda _source: pytest.fail("the file was taken for damaged"))
    assert spans("a.ts", GENERIC_CALLS.replace("\n", newline)) == {"Respond": (1, 8)}


def test_code_in_a_string_stays_text_in_a_file_with_an_error():
    text = (
        'def broken(:\n    pass\n\nTEMPLATE = """\ndef quoted():\n    pass\n"""\n\ndef after():\n    pass\n'
    )
    assert "quoted" not in spans("a.py", text)


def test_deep_nesting_is_not_searched_but_the_rest_is():
    text = "function deep() {" + "function f() {" * 5000 + "}" * 5001 + "\nfunction after() {}\n"
    found = parse_file("a.js", text).definitions
    assert found[-1].name == "after"
    assert len(found) < syntax.MAX_DEPTH


def test_a_flood_of_unclosed_brackets_is_refused():
    with pytest.raises(SgError, match="nested too deeply"):
        parse_file("a.cpp", "a<\n" * 50_000)


def test_a_file_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(syntax, "MAX_CPU_SECONDS", -1)
    with pytest.raises(SgError, match="parsing took over"):
        parse_file("a.py", "f(1)\n" * 1000)


@settings(max_examples=max(15, settings.default.max_examples // 20))
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
@given(data=st.data())
def test_damaged_source_gives_well_formed_facts(fixture, data):
    text = fixture.read_text(encoding="utf-8")
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    text = text[:start] + data.draw(st.text("{}()[]\"'`\n #/*\\<@é\0", max_size=4)) + text[end:]
    definitions, references, imports, *_ = parse_file(fixture.name, text)
    last_line = text.count("\n") + 1
    for position, each in enumerate(definitions):
        assert each.name and "\n" not in each.qualified + each.signature + each.doc
        assert 1 <= each.start_line <= each.end_line <= last_line
        assert NO_OWNER <= each.parent < position
    assert all(NO_OWNER <= each.owner < len(definitions) for each in references)
    assert all(1 <= each.line <= last_line for each in (*references, *imports))
