"""Each form of part, cut at its own boundaries."""

import pytest

from sg_ide.index.facts import PART_KINDS
from sg_ide.index.parsing.parse import parse_file
from sg_ide.index.parsing.parts import MAX_PARTS
from sg_ide.index.parsing.parts.forms import FORMS

# A `¶` is a line end.
CASES = {
    "a.css": (
        '@import "a.css";¶/* .old { } */¶.a,¶.b:is(x, y) {¶ content: "}";¶ background: url(//h/a.png) }¶'
        "@media print {¶ #c { top: 0 } .d { top: 0 }¶}¶@keyframes spin {¶ from { top: 0 }¶}",
        "selector .a, .b:is(x, y) 3-6; selector #c @media print 8-8; selector .d @media print 8-8; "
        "selector @keyframes spin 10-12",
    ),
    "a.scss": (
        "@mixin flat($a) {¶ .x { top: 0 }¶}¶.card {¶ // it's {¶ font: { size: 1px }¶ &__title, a {¶"
        "  top: #{$a};¶ }¶ @include wide { &:hover { top: 0 } }¶}",
        "selector @mixin flat 1-3; selector .card 4-11; selector .card__title, .card a 7-9; "
        "selector .card:hover 10-10",
    ),
    "a.vue": ("<script>¶if (a) { b() }¶</script>¶<style scoped>¶.a {¶}¶</style>", "selector .a 5-6"),
    "a.html": (
        "{# {% block old %} #}¶{% block content %}¶{%- macro row(a) -%}¶{% endmacro %}¶"
        "{% blocktrans %}a{% endblocktrans %}¶{% endblock content %}",
        "template content 2-6; template row 3-4",
    ),
    "a.tmpl": ('{{define "nav"}}¶{{if .A}}a{{end}}¶{{- end}}', "template nav 1-3"),
    "a.blade.php": ("@section('title', 'A')¶@section('body')¶a¶@endsection", "template body 2-4"),
    "a.html.erb": ("<% content_for :side do %>¶  a¶<% end %>¶b", "template side 1-3"),
    "a.pug": ("mixin row(a)¶  p= a¶p b", "template row 1-2"),
    "a.sql": (
        '-- CREATE TABLE old (a int);¶create table if not exists public."users" (¶'
        ' a text default \';\', -- it\'s a;¶'
        " b int¶);¶¶CREATE UNIQUE INDEX i¶ ON users (a);¶INSERT INTO users VALUES (1);¶"
        "/* DROP TABLE x; */¶ALTER TABLE ONLY `orders` ADD b int¶GO¶CREATE OR REPLACE VIEW paid AS SELECT 1;",
        "table users 2-8; table orders 11-11; table paid 13-13",
    ),
    "schema.prisma": ('model User {¶  id Int¶¶  @@map("people")¶}¶enum A {¶}', "table User, people 1-5"),
    "store/migrations/001_a.go": (
        "package m¶// create table old¶func up() {¶\tdb.Exec(`CREATE TABLE users (¶\t\ta int¶\t)`)¶}",
        "table users 4-6",
    ),
    "shop/migrations/0001_a.py": (
        "class Migration:¶  operations = [¶    migrations.CreateModel(¶      name='OrderItem',¶    ),¶"
        "    migrations.AddField(¶      model_name='cart',¶      name='a',¶    ),¶"
        "    migrations.CreateModel('Tax', options={'db_table': 'taxes'}),¶  ]",
        "table shop_orderitem 3-5; table shop_cart 6-9; table taxes 10-10",
    ),
    "alembic/versions/ab_a.py": (
        "def upgrade():¶    op.create_table(¶        'users',¶    )¶"
        "    op.create_index(op.f('i'), 'users', [])¶"
        "    # op.drop_table('old')¶    op.add_column('orders', a)",
        "table users 2-5; table orders 7-7",
    ),
    "db/schema.rb": (
        'Schema.define do¶  create_table "users" do |t|¶    t.text "a"¶  end¶  add_index :orders, :a¶end',
        "table users 2-4; table orders 5-5",
    ),
    "db/schema.ts": ("export const a = pgTable('users', {¶  id: 1,¶}, (t) => [¶  i,¶]);", "table users 1-5"),
    "migrations/a.js": ("knex.schema.createTable('users', (t) => {¶  t.a()¶})", "table users 1-3"),
    "database/migrations/a.php": ("<?php¶Schema::create('users', fn () => [¶  a(),¶]);", "table users 2-4"),
    "priv/migrations/a.exs": ("create table(:users) do¶  add :a¶end¶b", "table users 1-3"),
    "Migrations/A.cs": (
        'migrationBuilder.CreateTable(¶  name: "Users");¶migrationBuilder.AddColumn<int>(¶  name: "A",¶'
        '  table: "Orders");',
        "table Users 1-2; table Orders 3-5",
    ),
    "Docker-Compose.prod.yml": (
        "services:  # all¶  db:¶    image: a¶# off¶¶    ports: []¶¶  # The site.¶"
        "  'web': &w¶    a: b¶volumes:¶  data:",
        "service db 2-6; service web 9-10",
    ),
    ".github/workflows/a.yml": ("on:¶  push:¶jobs:¶    lint:¶      steps:¶      - run: a", "job lint 4-6"),
    ".gitlab-ci.yml": ("stages:¶  - a¶test:unit:¶  script: a", "job test:unit 3-4"),
    "azure-pipelines.yml": ("jobs:¶- job: Lint¶  steps: []¶- job: B", "job Lint 2-3; job B 4-4"),
    "package.json": (
        '{¶"scripts": {"a": "b"},¶"dependencies": {¶"@a/b": "1",¶"c": "npm:d@1"¶}}',
        "dependency @a/b 4-4; dependency c 5-5",
    ),
    "requirements-dev.txt": (
        "-r a.txt¶Flask[async]>=2  # b¶# old¶git+https://a¶six",
        "dependency Flask 2-2; dependency six 5-5",
    ),
    "pyproject.toml": (
        '[project]¶keywords = ["k"]¶dependencies = [¶ "a[b]>=1; os_name == \'nt\'", # "old"¶ "c",¶]¶'
        '[dependency-groups]¶dev = ["d"]¶[tool.poetry.dependencies]¶python = "3"¶e = { version = "1" }',
        "dependency a 4-4; dependency c 5-5; dependency d 8-8; dependency e 11-11",
    ),
    "Cargo.toml": (
        '[package]¶name = "a"¶[dependencies]¶b.workspace = true¶[dev-dependencies.c]¶version = "1"',
        "dependency b 4-4; dependency c 5-5",
    ),
    "go.mod": ("module a¶require (¶\tx.io/b v1.0.0¶\tx.io/c v1.0.0 // indirect¶)", "dependency x.io/b 3-3"),
    "Gemfile": ("gem 'a', '1'¶# gem 'old'", "dependency a 1-1"),
    "pom.xml": (
        "<dependency>¶<groupId>a.b</groupId>¶<artifactId>c</artifactId>¶</dependency>",
        "dependency a.b:c 1-4",
    ),
    "build.gradle.kts": ('implementation("a.b:c:1")¶// api("a.b:old:1")', "dependency a.b:c 1-1"),
    "build.sbt": ('libraryDependencies += "a.b" %% "c" % "1"', "dependency a.b:c 1-1"),
    "A.csproj": ('<PackageReference Include="A.B" />', "dependency A.B 1-1"),
    "mix.exs": ('[¶{:a, "~> 1"}¶]', "dependency a 2-2"),
    "pubspec.yaml": (
        "dependencies:¶  a:¶    path: b¶dev_dependencies:¶  c: ^1",
        "dependency a 2-3; dependency c 5-5",
    ),
}  # fmt: skip


def parts(path, text):
    found = parse_file(path, text).definitions
    return "; ".join(f"{d.name} {d.start_line}-{d.end_line}" for d in found if d.kind in PART_KINDS)


@pytest.mark.parametrize("path", CASES)
def test_parts_are_cut_at_their_own_boundaries(path):
    text, expected = CASES[path][0].replace("¶", "\n"), CASES[path][1]
    assert parts(path, f"{text}\n") == parts(path, f"\ufeff{text}") == expected


def test_every_form_has_a_case():
    texts = [(path, text.replace("¶", "\n")) for path, (text, _) in CASES.items()]
    for form in FORMS:
        own = [case for case in texts if case[0].rpartition(".")[2].lower() in form.extensions.split()]
        assert any(list(form.cut(*case)) for case in own), form


def test_the_same_words_in_other_files_are_no_parts():
    assert parts("values.yml", "services:\n  db:\njobs:\n  lint:\n") == ""
    assert parts("shop/models.py", "migrations.CreateModel('A')\nrun('CREATE TABLE a')\n") == ""


def test_a_file_with_too_many_parts_has_none():
    assert parts("a.css", ".a {}\n" * (MAX_PARTS + 1)) == ""
