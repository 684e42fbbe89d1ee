"""Read the files that the team's standard is made from, as every clone has them."""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from sg_ide.errors import SgError
from sg_ide.policy.skills import Files, SourceFile
from sg_ide.repo import STATE_DIR, read_document, refuse_conflict, refuse_link
from sg_ide.wiring.checkout import sparse_fix
from sg_ide.wiring.drafts import Drafts

MAX_FILES = 10_000
MAX_BYTES = 50_000_000
NEVER_SOURCES = (".git", "node_modules", "__pycache__", ".venv", ".DS_Store")


class Sources:
    """`staged` has the files of presets that are about to be written, by their folder."""

    def __init__(self, drafts: Drafts, copies: Collection[str], staged: Mapping[str, Files]) -> None:
        self._drafts, self._root, self._copies, self._staged = drafts, drafts.root, copies, staged
        self.left_out: list[SgError] = []

    def is_copy(self, path: str) -> bool:
        return path in self._copies

    def files(self, folder: str) -> Files:
        for top, files in self._staged.items():
            if f"{folder}/".startswith(f"{top}/"):
                prefix = f"{folder}/".removeprefix(f"{top}/")
                return {name.removeprefix(prefix): f for name, f in files.items() if name.startswith(prefix)}
        found: dict[str, Path] = {}
        for name, real in self._walk(folder, ()):
            found[name] = real
            if len(found) > MAX_FILES:
                raise SgError(f"{folder} has more than {MAX_FILES:,} files, which is the limit.")
        if STATE_DIR not in folder.split("/"):
            found = self._without_ignored(found)
        if sum(real.stat().st_size for real in found.values()) > MAX_BYTES:
            raise SgError(f"{folder} is larger than the limit of {MAX_BYTES:,} bytes.")
        checkout = self._drafts.checkout
        read = {
            name: SourceFile(real.read_bytes(), checkout.is_executable(real)) for name, real in found.items()
        }
        read |= {name: self._stored(name) for name in checkout.left_out_in(f"{folder}/")}
        return {name.removeprefix(f"{folder}/"): file for name, file in sorted(read.items())}

    def text(self, path: str, *, allow_conflicts: bool = False) -> str:
        """Empty for a file that is missing."""
        file = None
        if self._drafts.checkout.is_left_out(self._root / path):
            file = self._stored(path)
        for top, files in self._staged.items():
            if path.startswith(f"{top}/"):
                file = files.get(path.removeprefix(f"{top}/"), SourceFile(b""))
        if file is None:
            return read_document(str(self._root), path, allow_conflicts=allow_conflicts) or ""
        text = file.text(path).replace("\r\n", "\n")
        if not allow_conflicts:
            refuse_conflict(path, text)
        return text

    def _walk(self, name: str, above: tuple[Path, ...]) -> Iterator[tuple[str, Path]]:
        if STATE_DIR in name.split("/"):
            refuse_link(str(self._root), name)
        real = self._drafts.checkout.follow(Path(name))
        is_ours = real.is_relative_to(self._root) and ".git" not in real.relative_to(self._root).parts
        if not is_ours or real in above or (os.path.islink(self._root / name) and not real.exists()):
            cause = f"{name} is a link that leads to none of the repository's files, so it is left out."
            self.left_out.append(SgError(cause, "Put its target in its place.", "warning"))
        elif real.is_dir():
            for child in sorted(set(os.listdir(real)).difference(NEVER_SOURCES)):
                yield from self._walk(f"{name}/{child}", (*above, real))
        elif real.is_file() and above:
            yield name, real

    def _without_ignored(self, found: dict[str, Path]) -> dict[str, Path]:
        """What git ignores is one person's, and may be private."""
        targets = {name: real.relative_to(self._root).as_posix() for name, real in found.items()}
        ignored = self._drafts.ignored(targets.values())
        for name in found:
            is_main = name.endswith("/SKILL.md") or "/skills/" not in name
            if targets[name] in ignored and is_main and not self.is_copy(name):
                cause = f"Git ignores {name}, so it is not the team's and is left out."
                self.left_out.append(SgError(cause, severity="info"))
        return {name: real for name, real in found.items() if targets[name] not in ignored}

    def _stored(self, name: str) -> SourceFile:
        content = self._drafts.checkout.stored(self._root / name)
        if content is None:
            raise SgError(f"{name} is outside the sparse checkout.", sparse_fix(name))
        return SourceFile(content, self._drafts.checkout.is_executable(self._root / name))
