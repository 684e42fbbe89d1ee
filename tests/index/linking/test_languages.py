"""Each language's ways of reaching another file. Every project has a namesake, so no guess could pass."""

import pytest

from tests.support.graph import Graph


def test_python_reexports_aliases_and_a_source_root(repo):
    graph = Graph(
        repo,
        {
            "src/shop/__init__.py": "from .money import *\nfrom .tax import vat as tax_of\n",
            "src/shop/money.py": "def rounded(): ...\ndef cents(): ...\n",
            "src/shop/tax.py": "def vat(): ...\ndef rate(): ...\n",
            "other.py": "def rounded(): ...\ndef vat(): ...\ndef rate(): ...\ndef cents(): ...\n",
            "tools/run.py": "import shop.tax\nimport shop.money as m\nfrom shop import rounded, tax_of\n"
            "def f():\n    rounded(tax_of(), shop.tax.rate(), m.cents())\n",
        },
    )
    assert graph.targets("tools/run.py::f") == dict.fromkeys(
        [
            f"src/shop/{name}"
            for name in ("money.py::rounded", "money.py::cents", "tax.py::vat", "tax.py::rate")
        ],
        "import",
    )
    assert ("tools/run.py", "src/shop/__init__.py") in graph.imports


def test_python_packages_without_an_init_file(repo):
    files = {
        "app/core/tax.py": "def vat(): ...\n",
        "other.py": "def vat(): ...\n",
        "app/web/a.py": "from ..core import tax\ndef f():\n    tax.vat()\n",
        "b.py": "from app.core import tax\ndef f():\n    tax.vat()\n",
        "c.py": "import app.core.tax\ndef f():\n    app.core.tax.vat()\n",
    }
    graph = Graph(repo, files)
    for path in ("app/web/a.py", "b.py", "c.py"):
        assert graph.targets(f"{path}::f") == {"app/core/tax.py::vat": "import"}


@pytest.mark.parametrize(
    "caller",
    [
        "import { vat } from '../lib/tax.js'\nfunction f() { vat() }\n",
        "import { taxOf } from '../lib'\nfunction f() { taxOf() }\n",
        "import { vat as v } from '../lib/all'\nfunction f() { v() }\n",
        "import * as tax from '../lib/tax'\nfunction f() { tax.vat() }\n",
        "import anything from '../lib/tax'\nfunction f() { anything() }\n",
        "const { vat } = require('../lib/tax')\nfunction f() { vat() }\n",
        "const tax = require('../lib/tax')\nfunction f() { tax.vat() }\n",
        "import { vat } from '#lib/tax'\nfunction f() { vat() }\n",
        "import { vat } from '@shop/lib/tax'\nfunction f() { vat() }\n",
    ],
)
def test_typescript_import_forms(repo, caller):
    files = {
        "tsconfig.json": '\ufeff{ // aliases\r\n"extends": "./tsconfig.base", }',
        "tsconfig.base.json": '{"compilerOptions": {"paths": {"#lib/*": ["lib/*"] /* all */,}}}',
        "lib/package.json": '{"name": "@shop/lib"}',
        "lib/tax.ts": "export function vat() {}\nexport default vat\n",
        "lib/index.ts": "export { vat as taxOf } from './tax'\n",
        "lib/all.ts": "export * from './tax'\n",
        "app/other.ts": "export function vat() {}\n",
        "app/use.ts": caller,
    }
    assert Graph(repo, files).targets("app/use.ts::f") == {"lib/tax.ts::vat": "import"}


@pytest.mark.parametrize("text", ["{", "[]", '{"name": 1, "main": []}', '{"name": "\\ud800"}', "[" * 50_000])
def test_a_broken_manifest_does_not_stop_linking(repo, text):
    files = {"a.js": "exports.a = () => 1\n", "b.js": "const m = require('./a')\nfunction f() { m.a() }\n"}
    manifests = dict.fromkeys(("package.json", "tsconfig.json", "Cargo.toml"), text.replace("[[", "[\n["))
    assert Graph(repo, files | manifests).targets("b.js::f") == {"a.js::a": "import"}


def test_a_vue_script_reaches_typescript(repo):
    files = {
        "src/tax.ts": "export function vat() {}\n",
        "src/Cart.vue": "<script>\nimport { vat } from '@/tax'\nfunction f() { vat() }\n</script>\n",
    }
    assert Graph(repo, files).targets("src/Cart.vue::f") == {"src/tax.ts::vat": "import"}


def test_go_modules_packages_receivers_and_embedding(repo):
    graph = Graph(
        repo,
        {
            "go.mod": "module example.com/shop/v2\n",
            "errors/errors.go": "package errors\nfunc Wrap() {}\nfunc rounded() {}\n",
            "tax/tax.go": "package tax\nfunc Vat() {}\ntype Base struct{}\nfunc (b Base) Close() {}\n",
            "cart/types.go": 'package cart\nimport "example.com/shop/v2/tax"\n'
            "type Cart struct{ tax.Base }\nfunc rounded() {}\n",
            "cart/pay.go": 'package cart\nimport (\n t "example.com/shop/v2/tax"\n'
            ' "example.org/pkg/errors"\n)\n'
            "func (c *Cart) Pay() {\n t.Vat()\n rounded()\n c.Close()\n errors.Wrap()\n}\n",
        },
    )
    assert graph.targets("cart/pay.go::Cart.Pay") == {
        "tax/tax.go::Vat": "import",
        "cart/types.go::rounded": "package",
        "tax/tax.go::Base.Close": "qualifier",
    }
    assert {target for source, target in graph.imports if source == "cart/pay.go"} == {"tax/tax.go"}


def test_rust_paths_reexports_and_impls_in_other_files(repo):
    graph = Graph(
        repo,
        {
            "Cargo.toml": '[package]\nname = "my-shop"\n',
            "src/lib.rs": "mod cart;\nmod vat;\npub use cart::Cart;\npub use vat::vat;\n",
            "src/vat.rs": "pub fn vat() {}\npub fn rate() {}\n",
            "src/other.rs": "pub fn vat() {}\npub fn rate() {}\npub fn pay() {}\n",
            "src/cart/mod.rs": "mod pay;\npub struct Cart;\nimpl Cart {\n"
            "  pub fn new() -> Self { Cart }\n}\n",
            "src/cart/pay.rs": "use super::Cart;\nimpl Cart {\n"
            "  pub fn pay(&self) { Self::new(); crate::vat::rate(); }\n}\n"
            "fn fee() {}\n#[cfg(test)]\nmod tests {\n  use super::*;\n  #[test]\n  fn t() { fee(); }\n}\n",
            "tests/it.rs": "use my_shop::{vat, Cart};\nfn f(cart: Cart) { cart.pay(); vat(); }\n",
        },
    )
    assert graph.targets("src/cart/pay.rs::Cart.pay") == {
        "src/cart/mod.rs::Cart.new": "qualifier",
        "src/vat.rs::rate": "import",
    }
    assert graph.targets("src/cart/pay.rs::tests.t") == {"src/cart/pay.rs::fee": "file"}
    assert graph.targets("tests/it.rs::f") == {
        "src/cart/pay.rs::Cart.pay": "import",
        "src/vat.rs::vat": "import",
    }


def test_java_packages_static_imports_and_inherited_members(repo):
    graph = Graph(
        repo,
        {
            "a/Base.java": "package a;\npublic class Base {\n  void save() {}\n}\n",
            "a/Cart.java": "package a;\npublic class Cart extends Base {\n  Cart() {}\n}\n",
            "a/Tax.java": "package a;\nclass Tax {\n  static void vat() {}\n}\n",
            "a/List.java": "package a;\nclass List {\n  void save() {}\n  void vat() {}\n}\n",
            "b/Fee.java": "package b;\nclass Fee {\n  static void due() {}\n}\n",
            "b/Use.java": "package b;\nimport a.Cart;\nimport java.util.*;\nimport static a.Tax.vat;\n"
            "class Use {\n  void f(List l) {\n"
            " Cart c = new Cart(); c.save(); vat(); Fee.due(); l.save();\n}\n}\n",
            "b/Main.kt": "package b\nimport a.*\nfun main() { Tax.vat() }\n",
        },
    )
    assert graph.targets("b/Use.java::Use.f") == {
        "a/Cart.java::Cart": "import",
        "a/Cart.java::Cart.Cart": "import",
        "a/Base.java::Base.save": "import",
        "a/Tax.java::Tax.vat": "import",
        "b/Fee.java::Fee.due": "package",
    }
    assert graph.targets("b/Main.kt::main") == {"a/Tax.java::Tax.vat": "import"}


def test_csharp_usings_outer_namespaces_and_partial_classes(repo):
    files = {
        "Tax.cs": "namespace Shop {\nclass Tax {\n  public static void Vat() {}\n}\n}\n",
        "Fee.cs": "namespace Bank {\nclass Fee {\n  public static void Due() {}\n}\n}\n",
        "Other.cs": "namespace Other {\nclass Tax {\n  void Vat() {}\n"
        "  void Due() {}\n  void Sum() {}\n}\n}\n",
        "Cart.Sum.cs": "namespace Shop.Web {\npartial class Cart {\n  void Sum() {}\n}\n}\n",
        "Cart.cs": "using Bank;\nnamespace Shop.Web {\npartial class Cart {\n"
        "  void Pay() { Tax.Vat(); Fee.Due(); Sum(); }\n}\n}\n",
    }
    assert Graph(repo, files).targets("Cart.cs::Cart.Pay") == {
        "Tax.cs::Tax.Vat": "package",
        "Fee.cs::Fee.Due": "import",
        "Cart.Sum.cs::Cart.Sum": "qualifier",
    }


def test_c_statics_stay_in_their_file_and_cpp_methods_join_their_class(repo):
    graph = Graph(
        repo,
        {
            "a.c": "static int helper(void) { return 1; }\n",
            "b.c": "int helper(void) { return 2; }\n",
            "include/shop/cart.h": "class Cart {\n public:\n  int Sum() { return 0; }\n  void Pay();\n};\n",
            "tax.cc": "namespace tax {\nint Vat() { return 1; }\n}\n",
            "cart.cc": '#include "shop/cart.h"\nvoid Cart::Pay() { Sum(); helper(); tax::Vat(); }\n',
        },
    )
    assert graph.targets("cart.cc::Cart.Pay") == {
        "include/shop/cart.h::Cart.Sum": "qualifier",
        "b.c::helper": "package",
        "tax.cc::Vat": "qualifier",
    }
    assert graph.imports == {("cart.cc", "include/shop/cart.h")}


def test_ruby_nested_constants_mixins_and_attribute_reads(repo):
    graph = Graph(
        repo,
        {
            "lib/shop/taxed.rb": "module Shop\n  module Taxed\n    def vat; end\n  end\nend\n",
            "lib/shop/fee.rb": "class Shop::Fee\n  def initialize; end\nend\n",
            "lib/bank/fee.rb": "module Bank\n  class Fee\n    def vat; end\n"
            "    def parent; end\n  end\nend\n",
            "lib/shop/cart.rb": "require_relative 'fee'\nmodule Shop\n  class Cart\n    include Taxed\n"
            "    def pay(node)\n      Fee.new(vat, node.parent)\n    end\n  end\nend\n",
        },
    )
    assert graph.targets("lib/shop/cart.rb::Cart.pay") == {
        "lib/shop/taxed.rb::Taxed.vat": "qualifier",
        "lib/shop/fee.rb::Shop.Fee": "package",
        "lib/shop/fee.rb::Shop.Fee.initialize": "package",
    }
    assert graph.imports == {("lib/shop/cart.rb", "lib/shop/fee.rb")}


def test_php_uses_and_parents(repo):
    files = {
        "Base.php": "<?php\nnamespace Shop;\nclass Base {\n  function save() {}\n}\n",
        "Fee.php": "<?php\nnamespace Bank;\nclass Fee {\n  static function due() {}\n}\n",
        "Other.php": "<?php\nnamespace Other;\nclass Fee {\n  function due() {}\n  function save() {}\n}\n",
        "Cart.php": "<?php\nnamespace Shop;\nuse Bank\\Fee as F;\nclass Cart extends Base {\n"
        "  function pay() { F::due(); parent::save(); }\n}\n",
    }
    assert Graph(repo, files).targets("Cart.php::Cart.pay") == {
        "Fee.php::Fee.due": "import",
        "Base.php::Base.save": "qualifier",
    }


def test_swift_extensions(repo):
    files = {
        "Cart.swift": "class Cart {\n  func total() {}\n}\nfunc vat() {}\n"
        "class Other {\n  func total() {}\n}\n",
        "Pay.swift": "extension Cart {\n  func pay() {\n    total()\n    vat()\n  }\n}\n",
    }
    assert Graph(repo, files).targets("Pay.swift::Cart.pay") == {
        "Cart.swift::Cart.total": "qualifier",
        "Cart.swift::vat": "package",
    }


def test_elixir_aliases_and_imports(repo):
    files = {
        "tax.ex": "defmodule Shop.Tax do\n  def vat(x), do: x\nend\n",
        "fee.ex": "defmodule Shop.Fee do\n  def due(x), do: x\nend\n",
        "shop.ex": "defmodule Shop do\n  def vat(x), do: x\n  def due(x), do: x\n  def only(x), do: x\nend\n",
        "cart.ex": "defmodule Shop.Cart do\n  alias Shop.Tax\n  alias Ecto.Repo\n  import Shop.Fee\n"
        "  def pay(x), do: Repo.only(due(Tax.vat(x)))\nend\n",
    }
    assert Graph(repo, files).targets("cart.ex::Shop.Cart.pay") == {
        "tax.ex::Shop.Tax.vat": "import",
        "fee.ex::Shop.Fee.due": "import",
    }


def test_lua_modules_are_the_values_that_they_return(repo):
    graph = Graph(
        repo,
        {
            "lua/shop/init.lua": "local function open() end\nreturn { open = open, shut = function() end }\n",
            "lua/shop/cart.lua": "local M = {}\nlocal function total() end\nfunction M.total() total() end\n"
            "function M:pay() self:total() end\nreturn M\n",
            "lua/shop/log.lua": "return function() end\n",
            "lua/shop/backends/lfs.lua": "local M = {}\nfunction M.mkdir() end\nreturn M\n",
            "other.lua": "local M = {}\nfunction M.total() end\nfunction M.pay() end\nfunction shut() end\n",
            "spec/cart_spec.lua": 'local shop = require "shop"\nlocal lfs = require("lfs")\n'
            'local log = require("shop.log")\nlocal pay = require("shop.cart").pay\n'
            'describe("cart", function()\n  local cart = require("shop.cart")\n  it("pays", function()\n'
            "    log(shop.open(), shop.shut(), cart.total(), pay(), lfs.mkdir())\n  end)\nend)\n",
        },
    )
    targets = ("init.lua::open", "init.lua::shut", "cart.lua::M.total", "cart.lua::M.pay", "log.lua::default")
    assert graph.targets("spec/cart_spec.lua::pays") == {f"lua/shop/{each}": "import" for each in targets}
    assert graph.targets("lua/shop/cart.lua::M.pay") == {"lua/shop/cart.lua::M.total": "qualifier"}
    assert graph.targets("lua/shop/cart.lua::M.total") == {"lua/shop/cart.lua::total": "file"}
    assert {target for _, target in graph.imports} == {f"lua/shop/{n}.lua" for n in ("init", "cart", "log")}


def test_dart_passes_on_exports_and_parts_but_not_imports(repo):
    graph = Graph(
        repo,
        {
            "shop/pubspec.yaml": "name: shop\n",
            "shop/lib/shop.dart": "import 'src/own.dart';\nexport 'src/cart.dart';\npart 'tax.dart';\n",
            "shop/lib/tax.dart": "part of 'shop.dart';\nint vat() => 1;\n",
            "shop/lib/src/own.dart": "void hidden() {}\n",
            "shop/lib/src/cart.dart": "class Cart {\n  Cart();\n  void pay() {}\n}\n",
            "other.dart": "class Cart {\n  void pay() {}\n}\nint vat() => 2;\nvoid hidden() {}\n",
            "app/main.dart": "import 'package:shop/shop.dart';\n"
            "void f() {\n  final cart = Cart();\n  cart.pay();\n  vat();\n  hidden();\n}\n",
        },
    )
    targets = ("src/cart.dart::Cart", "src/cart.dart::Cart.Cart", "src/cart.dart::Cart.pay", "tax.dart::vat")
    assert graph.targets("app/main.dart::f") == {f"shop/lib/{each}": "import" for each in targets}


def test_scala_renames_chained_packages_companions_and_java(repo):
    graph = Graph(
        repo,
        {
            "Tax.scala": "package shop\nobject Tax {\n  def rate: Int = 1\n}\n",
            "Cart.scala": "package pay\ntrait Cart\nobject Cart {\n  def apply(): Cart = ???\n}\n",
            "Bank.java": "package pay;\nclass Bank { static void open() {} }\n",
            "other/Tax.scala": "package other\nobject Tax {\n  def rate: Int = 2\n}\nclass Cart\n",
            "Web.scala": "package shop\npackage web\nimport pay.{Cart => C, _}\n"
            "def f() = {\n  Tax.rate\n  C()\n  Bank.open()\n}\n",
        },
    )
    assert graph.targets("Web.scala::f") == {
        "Tax.scala::Tax.rate": "package",
        **dict.fromkeys(("Cart.scala::Cart", "Cart.scala::Cart.apply", "Bank.java::Bank.open"), "import"),
    }


def test_shell_follows_sources_through_variables_and_bats_helpers(repo):
    graph = Graph(
        repo,
        {
            "lib/net.sh": '. "$(dirname "$0")/log.sh"\nsend-all() { :; }\n',
            "lib/log.sh": "log::info() { :; }\n",
            "other.sh": "send-all() { :; }\nlog::info() { :; }\ngit() { :; }\n",
            "bin/deploy.sh": 'source "$ROOT/lib/net.sh"\nf() {\n  send-all\n  log::info a\n  git push\n}\n',
            "test/helper.bash": "source ../lib/net.sh\n",
            "test/net.bats": 'load helper\n@test "sends" {\n  run send-all\n}\n',
        },
    )
    assert graph.targets("bin/deploy.sh::f") == {
        "lib/net.sh::send-all": "import",
        "lib/log.sh::log::info": "import",
    }
    assert graph.targets("test/net.bats::sends") == {"lib/net.sh::send-all": "import"}


def test_terraform_addresses_belong_to_their_folder_and_modules_join_folders(repo):
    graph = Graph(
        repo,
        {
            "variables.tf": 'variable "cidr" {}\n',
            "net/main.tf": 'variable "cidr" {}\noutput "vpc-id" {\n  value = 1\n}\n',
            "main.tf": 'module "net" {\n  source = "./net"\n  cidr = var.cidr\n}\n'
            'resource "aws_subnet" "a" {\n  vpc = module.net.vpc-id\n  b = aws_vpc.cidr.id\n}\n',
        },
    )
    assert graph.targets("main.tf::module.net") == {
        "variables.tf::var.cidr": "package",
        "net/main.tf::var.cidr": "import",
    }
    assert graph.targets("main.tf::aws_subnet.a") == {
        "main.tf::module.net": "package",
        "net/main.tf::output.vpc-id": "import",
    }
    assert graph.imports == {("main.tf", "net/main.tf")}


def test_protobuf_types_are_found_from_the_innermost_package_outwards(repo):
    graph = Graph(
        repo,
        {
            "proto/shop/money.proto": "package shop.types;\nmessage Money {}\n",
            "proto/other/money.proto": "package other.types;\nmessage Money {}\n",
            "proto/shop/cart.proto": 'package shop.cart;\nimport "shop/money.proto";\n'
            "message Cart {\n  types.Money total = 1;\n}\n",
        },
    )
    assert graph.edges == {("proto/shop/cart.proto::Cart", "proto/shop/money.proto::Money", "use", "package")}
    assert graph.imports == {("proto/shop/cart.proto", "proto/shop/money.proto")}
