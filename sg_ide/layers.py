"""The folders that hold the team's standard: presets, the root's `.sg/`, and those of packages.

The hook imports this module, so it stays light.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sg_ide.config import Config, read_config
from sg_ide.errors import SgError
from sg_ide.members import holder_of, members_of, within
from sg_ide.multi_root import is_multi_root, on_disk
from sg_ide.repo import STATE_DIR, folders_up_to_checkout, note_paths, noted_paths

PRESETS_DIR = f"{STATE_DIR}/presets"
MAX_PACKAGE_LOOKUPS = 20_000
_PACKAGES_NAME = "packages"


class Layer(NamedTuple):
    root: str
    folder: str = STATE_DIR
    """Relative to `root`."""
    package: str = ""
    """The folder whose paths it covers, if not all."""
    disabled: tuple[str, ...] = ()
    project: str = ""
    """Where `root` is a checkout around our project: the project's folder in it."""
    member: str = ""
    """Where the layer is another repository's: that one's path in our workspace."""

    @property
    def is_preset(self) -> bool:
        return self.folder.startswith(f"{PRESETS_DIR}/")

    @property
    def constraints_path(self) -> str:
        return f"{self.folder}/constraints.md"

    def disables(self, kind: str, *names: str) -> bool:
        return any(
            name.lower() in self.disabled or f"{kind}/{name}".lower() in self.disabled for name in names
        )

    def scope(self, globs: tuple[str, ...]) -> tuple[str, ...] | None:
        """`globs` as seen from our project's root. None where they cannot match in it."""
        if not (self.package or self.project or self.member):
            return globs
        from sg_ide.glob_forms import from_above, from_within

        own = from_within(self.project, globs) if self.project else globs
        for folder in filter(None, (self.package, self.member)):
            own = own if own is None else from_above(folder, own)
        return own


def preset_name(source: Mapping[str, Any]) -> str:
    """The folder of one `[[extends]]` table: its `name`, or else the repository's and the path's."""
    repository = str(source.get("git", "")).replace("\\", "/").rstrip("/").removesuffix(".git").rstrip("/")
    folders = str(source.get("path", "")).replace("\\", "/").split("/")
    parts = [repository.replace(":", "/").rpartition("/")[2], *(f for f in folders if f != STATE_DIR)]
    name = str(source.get("name") or "-".join(part for part in parts if part.strip(".")))
    plain = "".join(each if each.isascii() and each.isalnum() else "-" for each in name.lower())
    return plain.strip("-") or "preset"


def own_layers(root: str, config: Config) -> list[Layer]:
    """The presets in their order, then the root's. A later layer outranks an earlier one."""
    sources = config.get("extends")
    layers = []
    for source in sources if isinstance(sources, list) else ():
        if isinstance(source, dict):
            names = source.get("disable")
            disabled = tuple(str(name).strip().lower() for name in names) if isinstance(names, list) else ()
            layers.append(Layer(root, f"{PRESETS_DIR}/{preset_name(source)}", disabled=disabled))
    return [*layers, Layer(root)]


def package_layer(root: str, package: str) -> Layer:
    return Layer(root, f"{package}/{STATE_DIR}", package)


def shared_layers(root: str) -> list[Layer]:
    """Those that hold wherever one works in `root`, with those of a checkout around it."""
    layers = []
    for folder in reversed(folders_up_to_checkout(root)):
        if folder == root or os.path.isdir(os.path.join(folder, STATE_DIR)):
            project = "" if folder == root else os.path.relpath(root, folder).replace(os.sep, "/")
            layers += [layer._replace(project=project) for layer in own_layers(folder, _config_of(folder))]
    return layers


def layers_above(root: str, paths: Iterable[str]) -> list[Layer]:
    """The packages that hold one of `paths`, which need not exist."""
    is_entered: dict[str, bool] = {}
    layers = []
    for path in paths:
        folder = ""
        for name in path.split("/"):
            folder = f"{folder}/{name}" if folder else name
            if folder not in is_entered:
                is_entered[folder] = len(is_entered) < MAX_PACKAGE_LOOKUPS and _is_own_folder(root, folder)
                if is_entered[folder] and os.path.isdir(os.path.join(root, folder, STATE_DIR)):
                    layers.append(package_layer(root, folder))
            if not is_entered[folder]:
                break
    return sorted(layers)


def member_layers(root: str, paths: Sequence[str], *, only_holding: bool) -> list[Layer]:
    """Those of every member, or only of the members that hold one of `paths`."""
    layers = []
    for member in members_of(root):
        inside = [within(member, path) for path in paths if holder_of([member], path)]
        if inside or not only_holding:
            layers += [each._replace(member=member) for each in _known_here(on_disk(root, member), inside)]
    return layers


def known_layers(root: str, paths: Iterable[str] = (), *, only_holding: bool = False) -> list[Layer]:
    """Without a call of git: the packages that hold `paths`, those that were last noted, and the members'."""
    paths = list(paths)
    return [*_known_here(root, paths), *member_layers(root, paths, only_holding=only_holding)]


def _known_here(root: str, paths: Iterable[str]) -> list[Layer]:
    """The note says only where to look: a package counts if its folder is there."""
    if is_multi_root(root):
        return []
    return [*shared_layers(root), *layers_above(root, [*paths, *noted_paths(root, _PACKAGES_NAME)])]


def note_packages(root: str) -> None:
    note_paths(root, _PACKAGES_NAME, packages_in(root))


def all_layers(root: str) -> list[Layer]:
    """With every package, which takes a call of git. The hook asks `known_layers` instead."""
    return [*shared_layers(root), *layers_above(root, packages_in(root))]


def packages_in(root: str) -> list[str]:
    from sg_ide.git import ask_git

    pattern = f":(glob)*/**/{STATE_DIR}/**"
    listing = ask_git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", pattern)
    if listing is None:
        return sorted(_packages_on_disk(root))
    folders = {name.partition(f"/{STATE_DIR}/")[0] for name in os.fsdecode(listing).split("\0") if name}
    return sorted(folder for folder in folders if not folder.startswith(f"{STATE_DIR}/"))


def _packages_on_disk(root: str) -> Iterator[str]:
    for folder, names, files in os.walk(root):
        if folder != root and ".git" in (*names, *files):
            names.clear()
        if folder != root and STATE_DIR in names:
            yield os.path.relpath(folder, root).replace(os.sep, "/")
        names[:] = [name for name in names if not name.startswith(".") and name != "node_modules"]


def _is_own_folder(root: str, folder: str) -> bool:
    """A link or another checkout is no package of ours."""
    path = os.path.join(root, folder)
    if folder.rpartition("/")[2] in ("", ".", "..", STATE_DIR) or ":" in folder or not os.path.isdir(path):
        return False
    return not os.path.islink(path) and not os.path.exists(os.path.join(path, ".git"))


def _config_of(root: str) -> Config:
    """A broken config is reported where the settings are read, and must not switch the presets off."""
    folder = os.path.join(root, PRESETS_DIR)
    if not os.path.isdir(folder):
        return {}
    try:
        return read_config(root)
    except SgError:
        return {"extends": [{"name": name} for name in sorted(os.listdir(folder))]}
