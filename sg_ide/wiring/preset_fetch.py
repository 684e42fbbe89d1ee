"""Fetch a preset. It is as untrusted as a clone: nothing is checked out or run, and only plain files come."""

import os
import posixpath
import re
import subprocess
import tempfile
from pathlib import Path

from sg_ide.errors import SgError
from sg_ide.git import CALLERS_VARIABLES, ask_git, git_program
from sg_ide.masking import mask_secrets
from sg_ide.policy.mcp_servers import shown
from sg_ide.policy.skills import SKILLS_DIR, Files, SourceFile
from sg_ide.repo import STATE_DIR
from sg_ide.wiring.presets import Fetch, Origin
from sg_ide.wiring.sources import MAX_BYTES, MAX_FILES, NEVER_SOURCES

FETCH_SECONDS = 300
PARTS = ("config.toml", "constraints.md", "rules.md", "rules", "agents", "skills")

_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_REF = re.compile(r"\w[\w./+@-]*")
# Names that lead elsewhere on some system, or that would have git treat the copy differently.
_UNSAFE_NAME = re.compile(r"(?i)[\\:]|[. ]$|^git~\d|^\.git$")
_GIT_SETTINGS = (".gitignore", ".gitattributes", ".gitmodules")


def fetch_preset(root: Path, fetch: Fetch) -> tuple[str, Files]:
    """The commit, and the preset's files in it."""
    origin = fetch.origin
    wanted = fetch.pinned if fetch.keeps_pin else origin.ref
    if not _REF.fullmatch(wanted):
        raise SgError(f"{wanted!r} is not the name of a branch, a tag or a commit.")
    # A relative path is from the repository's root, wherever git runs.
    place = os.path.join(root, os.path.expanduser(origin.git))
    place = place if os.path.isdir(place) else origin.git
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _git(root, folder, origin, "init", "--quiet", "--template=")
        fetching = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
        try:
            _git(root, folder, origin, *fetching, "--depth=1", "--", place, wanted)
            revision = "FETCH_HEAD"
        except SgError:
            # Not every server gives a commit by its name, and none does by a short one.
            if not _COMMIT.fullmatch(wanted):
                raise
            _git(root, folder, origin, *fetching, "--", place, "+refs/heads/*:refs/fetched/*")
            revision = wanted
        commit = (ask_git(folder, "rev-parse", "--verify", f"{revision}^{{commit}}") or b"").decode().strip()
        if not commit:
            raise SgError(f"{origin.git} has no commit {wanted}.")
        return commit, _read_files(folder, commit, origin)


def _git(root: Path, folder: str, origin: Origin, *arguments: str) -> None:
    """With the user's own settings, which hold their credentials."""
    program = git_program(str(root))
    if program is None:
        raise SgError("A preset is fetched with git, which was not found.")
    environment = {name: value for name, value in os.environ.items() if name not in CALLERS_VARIABLES}
    try:
        finished = subprocess.run(
            [program, "-C", folder, "-c", f"core.hooksPath={os.devnull}", *arguments],
            env=environment | {"GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=FETCH_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise SgError(f"{origin.git} did not answer in {FETCH_SECONDS} s.", "Nothing was written.") from error
    if finished.returncode:
        said = shown(mask_secrets(finished.stderr.decode(errors="replace").strip().partition("\n")[0]))
        raise SgError(f"{origin.ref} of {origin.git} could not be fetched ({said}).", "Nothing was written.")


def _read_files(folder: str, commit: str, origin: Origin) -> Files:
    top = posixpath.normpath(f"/{origin.path}".replace("\\", "/")).strip("/")
    places = {posixpath.join(top, part): part for part in PARTS}
    if posixpath.basename(top) == STATE_DIR:
        places[posixpath.join(posixpath.dirname(top), SKILLS_DIR)] = "skills"
    listing = (
        ask_git(folder, "--literal-pathspecs", "ls-tree", "-r", "-l", "-z", commit, "--", *places) or b""
    )
    blobs: dict[str, tuple[str, int, bool]] = {}
    for row in os.fsdecode(listing).split("\0")[:-1]:
        details, _, path = row.partition("\t")
        mode, _, blob, size = details.split()
        place = next(place for place in places if f"{path}/".startswith(f"{place}/"))
        name, where = places[place] + path.removeprefix(place), f"In the preset {origin.git}, {shown(path)}"
        if mode not in ("100644", "100755"):
            raise SgError(f"{where} is a link or a submodule.", "A preset holds plain files only.")
        if not name.isprintable() or any(map(_UNSAFE_NAME.search, name.split("/"))):
            raise SgError(f"{where} has a name that is not safe on every system.")
        if not {*NEVER_SOURCES, *_GIT_SETTINGS} & set(name.lower().split("/") + name.split("/")):
            blobs[name] = (blob, int(size), mode == "100755")
    _check_size(blobs, origin)
    asked = "".join(f"{blob}\n" for blob, _, _ in blobs.values()).encode()
    stream, offset, files = ask_git(folder, "cat-file", "--batch", given=asked), 0, {}
    if stream is None:
        raise SgError(f"Git could not read the files of {origin.git}.")
    for name, (_, length, executable) in blobs.items():
        start = stream.index(b"\n", offset) + 1
        files[name], offset = SourceFile(stream[start : start + length], executable), start + length + 1
    return files


def _check_size(blobs: dict[str, tuple[str, int, bool]], origin: Origin) -> None:
    if not blobs:
        fix = "Set `path` to the folder that has its rules/, skills/, agents/, constraints.md or config.toml."
        raise SgError(f"{origin.git} has no preset in {origin.path} at {origin.ref}.", fix)
    if len(blobs) > MAX_FILES or sum(size for _, size, _ in blobs.values()) > MAX_BYTES:
        raise SgError(
            f"The preset {origin.git} is past the limit of {MAX_FILES:,} files or {MAX_BYTES:,} bytes."
        )
    if len({name.lower() for name in blobs}) < len(blobs):
        raise SgError(f"The preset {origin.git} has files whose names differ only in case.")
