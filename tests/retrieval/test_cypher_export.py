"""The statements, as Neo4j's own parser and semantic analysis read them."""

import json
import subprocess

from tests.clients.install import from_npm, host_program

PARSER = "@neo4j-cypher/language-support"
LINT = """
const { lintCypherQuery } = require(process.argv[1]);
const scripts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(scripts.map((s) => lintCypherQuery(s, {}).diagnostics.map((d) => d.message))));
"""
TITLE = r"""it's "é" `x`}]; \u0022 // $row \\"""


def messages(*scripts):
    parser = from_npm(f"{PARSER}@2.0.0-next.38") / PARSER / "dist/cjs/index.cjs"
    command = [host_program("node"), "-e", LINT, parser]
    return json.loads(subprocess.check_output(command, input=json.dumps(scripts), text=True))


def test_names_stay_text_and_nothing_is_created_twice(repo):
    title = TITLE.replace("'", "\\'")
    repo.write({"o'clock.test.js": f"function f() {{}}\nit('{title}', () => f())\n"})
    repo.json("graph", "export", "--out", "graph.cypher")
    script = repo.read("graph.cypher")
    assert script == repo.run("graph", "export", "--format", "cypher").stdout
    assert r"""\"é\" `x`}]; \\" + "u0022 // $row""" in script
    assert (script.count("CREATE"), script.count("MERGE")) == (1, 2)
    ours, unescaped = messages(script, script.replace('\\"é', '"é'))
    assert ours == [] and unescaped
