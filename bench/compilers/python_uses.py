"""Print a JSON line for each use of the given names that Pyright's language server traces to a definition."""

import ast
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse


class Server:
    def __init__(self) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(["pyright-langserver", "--stdio"], **pipes)
        self._asked = 0
        folder = {"uri": Path.cwd().as_uri(), "name": "project"}
        self.ask(
            "initialize",
            rootUri=folder["uri"],
            workspaceFolders=[folder],
            capabilities={},
            processId=os.getpid(),
        )
        self._send(method="initialized", params={})
        self._send(method="workspace/didChangeConfiguration", params={"settings": {}})
        # Until it has listed the project's files it answers nothing about them.
        while "source file" not in str(self._receive().get("params")):
            pass

    def ask(self, method: str, **parameters: Any) -> Any:
        self._asked += 1
        self._send(id=self._asked, method=method, params=parameters)
        while True:
            if "method" not in (message := self._receive()):
                return message.get("result")

    def _receive(self) -> dict[str, Any]:
        headers = b"".join(iter(self.process.stdout.readline, b"\r\n"))
        message = json.loads(self.process.stdout.read(int(headers.split()[1])))
        if "method" in message and "id" in message:
            self._send(id=message["id"], result=None)
        return message

    def _send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()


def places(tree: ast.AST) -> Iterator[tuple[str, int, int]]:
    """Each name outside imports and definitions, with its line and column."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id, node.lineno, node.col_offset
        elif isinstance(node, ast.Attribute):
            yield node.attr, node.end_lineno, node.end_col_offset - len(node.attr.encode())
        elif isinstance(node, ast.keyword) and node.arg:
            yield node.arg, node.lineno, node.col_offset
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value, node.lineno, node.col_offset + 1


def main() -> None:
    wanted, server = set(json.load(sys.stdin)), Server()
    for path in sorted(Path().rglob("*.py")):
        try:
            tree = ast.parse(path.read_bytes())
        except SyntaxError:
            continue
        print(json.dumps([str(path)]))
        document = {"uri": path.absolute().as_uri()}
        for name, line, column in (place for place in places(tree) if place[0] in wanted):
            position = {"line": line - 1, "character": column}
            for home in server.ask("textDocument/definition", textDocument=document, position=position) or ():
                where, start = os.path.relpath(unquote(urlparse(home["uri"]).path)), home["range"]["start"]
                print(json.dumps([where, start["line"] + 1, name, False, str(path), line]))
    server.process.kill()


if __name__ == "__main__":
    main()
