"""Calls and imports in each language. A line that ends in `!` must be found, and no other."""

import pytest

from sg_ide.index.parsing.languages import LANGUAGES, row_of
from tests.checks.support import places, with_rules

PROJECT = {
    "shop/__init__.py": "from shop.db import connect as open_db\n",
    "shop/db.py": "def connect(): ...\nclass Session:\n    def commit(self): ...\n",
    "shop/dbx.py": "def connect(): ...\n",
    "shop/requests.py": "",
    "shop/pay.py": "def charge(): ...\n",
    "shop/web/__init__.py": "",
    "tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"#data/*": ["src/db/*"]}}}',
    "package.json": "{}",
    "src/db/index.ts": "export { query as run } from './raw'\n",
    "src/db/raw.ts": "export function query() {}\n",
    "src/dbx.ts": "export function query() {}\n",
    "go.mod": "module example.com/shop\n",
    "internal/db/db.go": "package db\nfunc Open() {}\n",
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "mod store;\nmod web;\n",
    "src/store.rs": "pub fn open() {}\n",
    "lib/shop/db.rb": "module Db; end\n",
    "pubspec.yaml": "name: shop\n",
    "lib/data/db.dart": "void open() {}\n",
    "lib/db.sh": "open_db() { :; }\n",
    "inc/db.h": "void open_db(void);\n",
}
CASES = [
    ("call: eval", "a.py", "eval(x) !|# eval(x)|'eval(x)'|literal_eval(x)|model.eval()|f'{eval(x)}' !|eval"),
    ("call: print", "a.py", "import builtins|builtins.print(1) !|console.print(1)|pprint(1)|print(1) !"),
    ("call: print", "a.py", "from rich import print|print(1)"),
    ("call: print", "a.py", "def print(): ...|print(1)"),
    (
        "call: os.system",
        "a.py",
        "import os, os as o, platform|from os import system as run|os.system(1) !|o.system(1) !|run(1) !"
        "|platform.system()|system(1)|def f(os): os.system(1)",
    ),
    ("call: os.system", "a.py", "from os import *|system(1) !"),
    ("call: os.system", "a.py", "import fake as os|os.system(1)"),
    ("call: os.path.join", "a.py", "import os.path|from os import path|os.path.join() !|path.join() !|''.join()"),
    ("call: datetime.now", "a.py", "from datetime import datetime as dt|dt.now() !|clock.now()"),
    (
        "call: shop.db.connect",
        "shop/web/a.py",
        "from ..db import connect as c|from .. import db, dbx, open_db|c() !|db.connect() !|dbx.connect()"
        "|open_db() !",
    ),
    ("call: charge", "a.py", "from shop import pay|from shop.pay import charge as c|pay.charge() !|c() !|x.charge()"),
    ("call: execute", "a.py", "def f(cursor):|  cursor.execute() !|  cursor.executemany()"),
    ("call: db.execute", "a.py", "def f(db, other):|  db.execute() !|  other.execute()"),
    ("call: .eval", "a.py", "model.eval() !|eval(1)"),
    (
        "call: Session.commit",
        "a.py",
        "from shop.db import Session|def f(s: Session, repo):|  s.commit() !|  repo.commit()",
    ),
    (
        "import: requests",
        "shop/a.py",
        "import requests as r !|from requests.adapters import X !|import requests_mock|# import requests"
        "|'import requests'|from . import requests|from other import requests|def f():|  import requests !",
    ),
    (
        "import: shop.db",
        "shop/web/a.py",
        "from ..db import connect !|from .. import db !|from shop import db as d !|import shop.db !"
        "|from .. import dbx|from shop import open_db|import shop|from ..db.missing import x !",
    ),
    ("import: shop/db.py", "shop/a.py", "from .db import connect !|from .dbx import connect"),
    ("call: console.log", "a.js", "console.log(1) !|// console.log(1)|'console.log(1)'|logger.log(1)|console.warn(1)"),
    ("call: fetch", "a.tsx", "fetch(a) !|window.fetch(a) !|api.fetch(a)|const b = <i>fetch(a)</i>"),
    (
        "call: child_process.exec",
        "a.ts",
        "import cp from 'node:child_process'|import { exec as run } from 'child_process'|cp.exec(a) !|run(a) !"
        "|pattern.exec(a)",
    ),
    ("call: raw.query", "src/a.ts", "import { run } from './db'|import { query } from './dbx'|run() !|query()"),
    (
        "import: lodash",
        "src/a.js",
        "import _ from 'lodash' !|const f = require('lodash/fp') !|import('lodash') !|import 'lodash-es'"
        "|import 'lodash.get'|import './lodash'|export * from 'lodash' !",
    ),
    (
        "import: src/db",
        "src/ui/a.ts",
        "import { run } from '../db' !|import '../db/raw.js' !|import '#data/raw' !|import '@/db' !|import '../dbx'",
    ),
    ("import: @/db", "src/ui/a.ts", "import '../db/raw' !|import '../dbx'"),
    ("call: alert", "a.vue", "<template>alert(1)</template>|<script>|alert(1) !|</script>"),
    ("import: axios", "a.svelte", "<script>|import a from 'axios' !|</script>"),
    ("call: eval", "a.astro", "---|eval(a) !|---|<p>eval(a)</p>|<p>{eval(a)}</p> !"),
    (
        "call: fmt.Println",
        "a.go",
        'package a|import f "fmt"|func g() {|f.Println(1) !|log.Println(1)|// fmt.Println(1)|}',
    ),
    ("call: panic", "a.go", "package a|func g() {|panic(1) !|t.panic()|}"),
    ("import: internal/db", "a.go", 'package a|import (|d "example.com/shop/internal/db" !|"example.com/shop/dbx"|)'),
    ("import: net/http", "a.go", 'package a|import "net/http/httptest" !|import "net"'),
    ("call: unwrap", "src/web.rs", "fn f(x: X) {|x.unwrap(); !|x.unwrap_or(1);|// x.unwrap()|}"),
    ("call: println!", "src/web.rs", 'fn f() {|println!("a"); !|eprintln!("a");|}'),
    (
        "call: std::process::exit",
        "src/web.rs",
        "use std::process::{self, exit as quit};|fn f() {|process::exit(1); !|quit(1); !|std::process::exit(1); !|}",
    ),
    ("import: crate::store", "src/web.rs", "use super::store::open; !|use crate::{store as s}; !|use std::fs;"),
    ("import: store", "src/web.rs", "fn f() {|crate::store::open(); !|}"),
    ("import: std::fs", "src/web.rs", "fn f() {|std::fs::read(1); !|std::io::stdin();|}"),
    (
        "call: System.exit",
        "A.java",
        "import static java.lang.System.exit;|class A { void f() {|System.exit(1); !|exit(1); !|app.exit(1);|}}",
    ),
    ("call: System.out.println", "A.java", "class A { void f() {|System.out.println(1); !|out2.println(1);|}}"),
    ("import: java.util.Date", "A.java", "import java.util.Date; !|import java.sql.Date;|import java.util.DateX;"),
    ("import: java.util.Date", "A.java", "import java.util.*;|class A {|Object a = new Date(); !|Object b = new X();|}"),
    ("call: Thread.sleep", "a.kt", "import java.lang.Thread as T|fun f() {|T.sleep(1) !|x.sleep(1)|}"),
    ("import: android.util", "a.kt", "import android.util.Log as L !|import android.utils.X"),
    ("call: Console.WriteLine", "a.cs", "class A { void F() {|Console.WriteLine(1); !|w.WriteLine(1);|}}"),
    ("import: System.Data", "a.cs", "using System.Data.Common; !|using D = System.Data; !|using System;"),
    ("call: strcpy", "a.c", 'void f() {|strcpy(a, b); !|strncpy(a, b, 1);|puts("strcpy(a)");|}'),
    ("import: inc/db.h", "src/a.c", '#include "../inc/db.h" !|#include "db.h" !|#include <stdio.h>'),
    ("call: system", "a.cpp", "void f() {|std::system(a); !|system(a); !|os.system(a);|}"),
    ("import: iostream", "a.cpp", "#include <iostream> !|#include <sstream>"),
    ("call: puts", "a.rb", "puts 1 !|io.puts 1|# puts 1"),
    ("call: Time.now", "a.rb", "Time.now !|Time.zone.now"),
    ("import: shop/db", "lib/shop/a.rb", "require_relative 'db' !|require 'shop/db' !|require 'shop/dbx'"),
    ("call: var_dump", "a.php", "<?php|var_dump($a); !|my_var_dump($a);|// var_dump($a);"),
    ("import: App\\Db", "a.php", "<?php|use App\\Db\\Query as Q; !|use App\\Dbx;"),
    ("call: fatalError", "a.swift", 'func f() {|fatalError() !|print("fatalError()")|}'),
    ("import: UIKit", "a.swift", "import UIKit !|import UIKitX"),
    ("call: IO.inspect", "a.ex", "defmodule A do|alias IO, as: I|def f(x) do|IO.inspect(x) !|I.inspect(x) !|inspect(x)|end|end"),
    ("import: Shop.Repo", "a.ex", "defmodule A do|alias Shop.{Repo} !|alias Shop.Repos|end"),
    ("call: os.execute", "a.lua", "os.execute(a) !|-- os.execute(a)|db.execute(a)"),
    ("import: socket", "a.lua", "local h = require('socket.http') !|local s = require('sockets')"),
    ("call: print", "a.dart", "void f() {|print(1); !|out.print(1);|// print(1);|}"),
    ("call: Process.run", "a.dart", "import 'dart:io' as io;|void f() {|io.Process.run(a); !|job.run(a);|}"),
    ("import: dart:io", "a.dart", "import 'dart:io'; !|import 'dart:isolate';"),
    ("import: package:http", "a.dart", "import 'package:http/http.dart' as h; !|import 'package:http2/a.dart';"),
    ("import: lib/data", "lib/ui/a.dart", "import '../data/db.dart'; !|import 'package:shop/data/db.dart'; !|import 'b.dart';"),
    ("call: Await.result", "a.scala", "import scala.concurrent.{Await => A}|def f() = {|A.result(x) !|job.result(x)|}"),
    ("import: java.util.Date", "a.scala", "import java.util.{Date, List} !|import java.sql.Date"),
    ("call: eval", "a.sh", 'eval "$a" !|echo eval|# eval a|x=$(eval b) !|evaluate a'),
    ("call: rm", "a.sh", "sudo rm a !|git rm a|f() {|rm a !|}"),
    ("call: log::debug", "a.sh", "log::debug a !|log::info a|debug a"),
    ("import: lib/db.sh", "bin/a.sh", '. "$ROOT/lib/db.sh" !|source ../lib/db.sh !|source ../lib/dbx.sh'),
    ("call: file", "a.tf", 'locals {|a = file("a") !|b = filebase64("a")|c = var.file|}'),
    ("import: modules/old", "env/a.tf", 'module "a" {|source = "../modules/old" !|}|module "b" {|source = "../modules/older"|}'),
    ("import: hashicorp/null", "a.tf", 'terraform {|required_providers {|n = { source = "hashicorp/null" } !|}|}'),
    ("import: google/protobuf/any.proto", "a.proto", 'import "google/protobuf/any.proto"; !|import "any.proto";'),
]  # fmt: skip


@pytest.mark.parametrize(("check", "path", "code"), CASES, ids=[f"{case[1]} {case[0]}" for case in CASES])
def test_only_the_marked_lines_are_found(repo, check, path, code):
    lines = code.split("|")
    with_rules(repo, f"Not that. (forbid-{check})").write(PROJECT).commit()
    repo.write({path: "".join(f"{line.removesuffix(' !')}\n" for line in lines)})
    marked = [f"{path}:{number}" for number, line in enumerate(lines, start=1) if line.endswith(" !")]
    assert places(repo) == marked


def test_every_parsed_language_has_a_case():
    assert {row_of(path).name for _, path, _ in CASES} == {
        row.name for row in LANGUAGES.values() if row.family
    }
