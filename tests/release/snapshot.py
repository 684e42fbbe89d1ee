"""All that a release stores for a user, in one file. Run this module to add the present release."""

import json
import os
import tempfile
from pathlib import Path

from sg_ide import __version__
from tests.runtime.hosts import ClaudeCode
from tests.support.sandbox import CHECKOUT, SCRIPTS, Repo, bare_environment
from tests.support.shop import DISCOUNT_PROMPT, FILES

FOLDER = CHECKOUT / "tests" / "fixtures" / "releases"
UNCHANGED = FILES.keys() - {".sg/constraints.md"}
OWN_FILES = {
    "AGENTS.md": "# House rules\r\n",
    ".cursor/mcp.json": '{\n\t// Mine\n\t"mcpServers": {},\n}',
    ".codex/config.toml": 'model = "mine"\n',
}


def restore(snapshot, repo):
    """`repo` has the folder `home` beside it."""
    text = snapshot.read_text(encoding="utf-8")
    for placeholder, path in _places(repo).items():
        text = text.replace(placeholder, path)
    stored = json.loads(text)
    repo.write(FILES).write({f"../{name}": content for name, content in stored["files"].items()})
    for name in stored["executable"]:
        (repo.path.parent / name).chmod(0o755)
    for name, target in stored["links"].items():
        (repo.path.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.path.parent / name).symlink_to(target)


def _places(repo):
    return {"<scratch>": str(repo.path.parent.resolve()), "<scripts>": str(SCRIPTS)}


def _use_everything(repo):
    repo.git("init", "-q", "--template=")
    repo.write({**FILES, **OWN_FILES, ".sg/rules.md": "Squash before merging.\n"})
    repo.run("wire", "--yes", "--no-probe", "--agent=all")
    repo.run("constraint", "add", "Use UTC", "--glob=shop/**")
    repo.run("constraint", "propose", "Prefer small modules")
    repo.run("decision", "Use PostgreSQL", "--why=transactions")
    repo.run("note", "issue_refund", "Finance audits this.")
    repo.run("map")
    repo.run("config", "set", "provider", "ollama")
    ClaudeCode(repo).say(DISCOUNT_PROMPT)
    repo.write({".sg/config.toml": repo.read(".sg/config.toml") + "\n[log]\nretention_days = 36500\n"})


def _save(repo):
    scratch, stored = repo.path.parent, {"files": {}, "executable": [], "links": {}}
    for path in sorted(scratch.rglob("*")):
        name = path.relative_to(scratch).as_posix()
        is_disposable = "/index." in name or name.endswith(".lock") or name.removeprefix("repo/") in UNCHANGED
        if path.is_symlink():
            stored["links"][name] = os.readlink(path)
        elif path.is_file() and not is_disposable and ("/.git/" not in name or name.endswith("/exclude")):
            stored["files"][name] = path.read_bytes().decode()
            stored["executable"] += [name] * bool(path.stat().st_mode & 0o100)
    text = json.dumps(stored, indent=1)
    for placeholder, path in _places(repo).items():
        text = text.replace(path, placeholder)
    with open(FOLDER / f"{__version__}.json", "x", encoding="utf-8") as file:
        file.write(f"{text}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve() / "home"
        home.mkdir()
        environment = bare_environment(home)
        os.environ.clear()
        os.environ.update(environment)
        project = Repo(home.parent / "repo")
        _use_everything(project)
        _save(project)
