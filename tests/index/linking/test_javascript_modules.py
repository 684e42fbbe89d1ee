import json

import pytest

from tests.support.graph import Graph

TAX = "packages/kit/src/money/tax.ts"


def options(**values):
    return {"compilerOptions": values}


def kit(**values):
    return {"packages/kit/package.json": {"name": "@shop/kit", **values}}


FOLLOWED = {
    "exports": ("@shop/kit/vat", kit(exports={"./vat": "./src/money/tax.ts"})),
    "conditions": ("@shop/kit", kit(exports={"types": "./dist/money/tax.d.ts", "import": "./x.mjs"})),
    "pattern": ("@shop/kit/m/tax", kit(exports={"./*": "./*.js", "./m/*": {"import": "./dist/money/*.js"}})),
    "built main": ("@shop/kit", kit(main="dist/esm/money/tax.js")),
    "imports": ("#tax", {"package.json": {"imports": {"#tax": {"node": f"./{TAX}"}}}}),
    "inherited baseUrl": (
        "%/tax",
        {
            "base.json": options(baseUrl="packages"),
            "web/tsconfig.json": {"extends": "../base.json", **options(paths={"%/*": ["kit/src/money/*"]})},
        },
    ),
    "the last of several bases": (
        "tax",
        {
            "a.json": options(paths={"tax": ["./other/tax"]}),
            "b.json": options(paths={"tax": [f"./{TAX}"]}),
            "web/tsconfig.json": {"extends": ["../a", "../b", "./tsconfig.json"]},
        },
    ),
    "a base in a package": (
        "tax",
        {
            **kit(),
            "packages/kit/web.json": options(paths={"tax": ["${configDir}/../" + TAX]}),
            "web/tsconfig.json": {"extends": "@shop/kit/web.json"},
        },
    ),
    "references": (
        "tax",
        {
            "web/tsconfig.json": {"references": [{"path": "./tsconfig.web.json"}]},
            "web/tsconfig.web.json": options(paths={"tax": [f"../{TAX}"]}),
        },
    ),
    "rootDirs": ("./money/tax", {"tsconfig.json": options(rootDirs=["web", "packages/kit/src"])}),
}


def targets(repo, module, manifests):
    files = dict.fromkeys((TAX, "other/levy.ts"), "export function vat() {}\n")
    files["web/page.ts"] = f'import {{ vat }} from "{module}"\nfunction f() {{ vat() }}\n'
    files |= {path: json.dumps(content) for path, content in manifests.items()}
    return Graph(repo, files).targets("web/page.ts::f")


@pytest.mark.parametrize("case", FOLLOWED)
def test_an_import_is_followed(repo, case):
    assert targets(repo, *FOLLOWED[case]) == {f"{TAX}::vat": "import"}


@pytest.mark.parametrize("module", ["$money/tax", "@money/tax", "~/gone/tax", "./tax"])
def test_an_import_that_leads_nowhere_gives_a_guess(repo, module):
    assert targets(repo, module, {"package.json": {}}) == {f"{TAX}::vat": "unique"}


@pytest.mark.parametrize("module", ["tax", "@money/tax", "node:fs/tax"])
def test_a_library_gives_none(repo, module):
    assert targets(repo, module, {"package.json": {"dependencies": {"@money/tax": "1"}}}) == {}
