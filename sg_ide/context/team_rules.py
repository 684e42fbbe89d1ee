"""What an injection gains from its editor and its folder: scoped rules, and a package's constraints.

A rule comes once, when its paths come up, and only if no file of the editor's own has it.
"""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence

from sg_ide.config import read_config
from sg_ide.context.fit import fit
from sg_ide.context.hook_settings import MAX_BYTES
from sg_ide.context.injection import Injection
from sg_ide.context.pieces import Piece
from sg_ide.context.recall import Recall
from sg_ide.context.render import OWN_SECTIONS
from sg_ide.context.sources.constraints import MAX_SCANNED_CHARS, MAX_TASK_PATHS, TeamConstraints, paths_named
from sg_ide.editors.events import Event, Host
from sg_ide.editors.standing import standpoint_of
from sg_ide.errors import SgError
from sg_ide.layers import Layer, known_layers, layers_above, member_layers, shared_layers
from sg_ide.masking import mask_secrets
from sg_ide.memory.log import LogEntry, checksum
from sg_ide.multi_root import folders_of, is_multi_root, on_disk, path_from
from sg_ide.repo import LOCAL_DIR, STATE_DIR, read_document, refuse_link
from sg_ide.spelling import real_path
from sg_ide.standpoint import Standpoint

MAX_RULES = 1_000
_EVENTS = ("prompt", "edit", "reminder", "restore", "subagent")


def with_team_rules(root: str, event: Event, entries: Sequence[LogEntry], injection: Injection) -> Injection:
    if event.name not in _EVENTS or (event.name != "prompt" and not event.host.passes_on(event)):
        return injection
    here = _paths_from_folder(root, event)
    # The files of the symbols that the prompt names. A file that we merely guess at brings no rule.
    meant = [path for paths in injection.asked.mentions.values() for path in paths]
    paths = [*event.files, *here, *meant, *paths_named(root, event.prompt[:MAX_SCANNED_CHARS])][
        :MAX_TASK_PATHS
    ]
    if not here and not any(map(_may_have_rules, known_layers(root, paths, only_holding=True))):
        return injection
    has_own_context = event.name == "subagent" or event.is_delegated
    past = [] if has_own_context else [*entries, injection.observed]
    recall = Recall(past, keeps_context=event.host.keeps_context)
    paths += [*recall.open_files, *recall.edited]
    recall, restored = (Recall(), set()) if event.name == "restore" else (recall, _restored(past))
    # Where room is short, it is the code that gives way.
    pieces = [piece for piece in injection.pieces if piece.section in OWN_SECTIONS]
    own, standpoint = len(pieces), standpoint_of(root, event)
    if here:
        is_work = event.name == "prompt" and injection.kind != "chat"
        had = {piece.key for piece in pieces}
        wanted = TeamConstraints(root, standpoint=standpoint).wanted(here)
        scoped = [each for each in wanted if each.path and each.key not in had]
        pieces = fit(pieces, [each for each in scoped if is_work or not recall.copies(each.key)], MAX_BYTES)
    for whole, pointer in _offers(standpoint, event.host, paths):
        if not recall.copies(whole.key) and whole.key not in restored:
            longer = fit(pieces, [whole], MAX_BYTES)
            pieces = longer if len(longer) > len(pieces) else fit(pieces, [pointer], MAX_BYTES)
    if len(pieces) == own:
        return injection
    content = [piece for piece in injection.pieces if piece.section not in OWN_SECTIONS]
    pieces = fit(pieces, content, MAX_BYTES)
    return injection._replace(
        pieces=pieces, left_out=[*injection.left_out, *(p for p in content if p not in pieces)]
    )


def _restored(entries: Sequence[LogEntry]) -> set[str]:
    """What we gave back after the last compaction. `Recall` forgets it when the transcript tells of that."""
    ends = [entry for entry in entries if entry.event in ("restore", "compact", "clear")]
    return {served.key for entry in ends[-1:] for served in entry.served}


def _paths_from_folder(root: str, event: Event) -> list[str]:
    """For an agent that works in a subfolder: that, and the prompt's paths as read from there."""
    folder = real_path(event.folders[0]) if event.folders else root
    inside = path_from(root, folder)
    # The first of several open folders is no more the agent's place than the others.
    if not inside or (is_multi_root(root) and len(event.folders) > 1):
        return []
    named = paths_named(folder, event.prompt[:MAX_SCANNED_CHARS])[:MAX_TASK_PATHS]
    # A path that is there from the root, and not from here, is meant from the root.
    exists = {path: [os.path.exists(on_disk(top, path)) for top in (root, folder)] for path in named}
    return [inside, *(f"{inside}/{path}" for path in named if exists[path] != [True, False])]


def _may_have_rules(layer: Layer) -> bool:
    return bool(layer.package or layer.member) or os.path.lexists(
        os.path.join(layer.root, layer.folder, "rules")
    )


def _offers(standpoint: Standpoint, host: Host, paths: Sequence[str]) -> Iterator[tuple[Piece, Piece]]:
    """Each rule that applies, whole and as a line that names its file."""
    root = standpoint.root
    layers = [
        *shared_layers(root),
        *layers_above(root, paths),
        *member_layers(root, paths, only_holding=True),
    ]
    if not any(map(_may_have_rules, layers)):
        return
    from sg_ide.memory.globs import MatchLimitError, PathMatcher
    from sg_ide.policy.rules import read_rules

    problems: list[SgError] = []
    rules = (
        read_rules(layers, lambda layer: _texts(root, layer, problems), problems) if _is_managed(root) else []
    )
    for problem in problems:
        note = Piece(
            "notes", f"A rule of the team could not be read. Tell the user: {problem}", ("it is broken",)
        )
        yield (note._replace(key=f"rule {checksum(note.line)}"),) * 2
    carried, matcher = _carried(root, host), PathMatcher(paths)
    for rule in rules:
        if rule.name in carried or not rule.is_for(host.editor or host.name):
            continue
        try:
            path = matcher.first_match(rule.paths) if rule.paths else ""
        except MatchLimitError:
            path = paths[0]
        if path is not None:
            scope = ", ".join(standpoint.globs(rule.paths)) or "every path"
            reason = f"its paths match {path}" if path else "no file of the editor has it"
            # The key is the same wherever the agent stands.
            key = f"rule {checksum(_rule_text(', '.join(rule.paths) or scope, rule.page.body))}"
            whole = Piece("team rules", _rule_text(scope, rule.page.body), (reason,), key=key)
            source = standpoint.path(rule.source)
            yield (
                whole,
                whole._replace(line=f"Read {source} before you go on: it is the team's rule for {scope}.\n"),
            )


def _rule_text(scope: str, body: str) -> str:
    return mask_secrets(f"## Team rule for {scope} (follow it)\n{body}\n")


def _texts(root: str, layer: Layer, problems: list[SgError]) -> dict[str, str]:
    from sg_ide.policy.rules import PACKAGE_TEXT, RULES_FOLDER, is_rule_file

    folder = f"{layer.folder}/{RULES_FOLDER}"
    # An editor loads the rules block of each folder that it has open, but not of a repository inside one.
    has_block = not layer.package and (not layer.member or layer.member in folders_of(root))
    paths = {} if has_block else {PACKAGE_TEXT: f"{layer.folder}/rules.md"}
    texts = {}
    try:
        refuse_link(layer.root, folder)
    except SgError as error:
        problems.append(error)
        return {}
    for parent, _, names in os.walk(top := os.path.join(layer.root, folder)):
        found = (os.path.relpath(os.path.join(parent, name), top).replace(os.sep, "/") for name in names)
        paths |= {name: f"{folder}/{name}" for name in found if is_rule_file(name)}
        if len(paths) > MAX_RULES:
            problems.append(SgError(f"{folder} has more than {MAX_RULES:,} rules, which is the limit."))
            return {}
    for name, path in paths.items():
        try:
            texts[name] = read_document(layer.root, path) or ""
        except (SgError, OSError) as error:
            problems.append(SgError(str(error)))
    return texts


def _is_managed(root: str) -> bool:
    # A broken config is reported with the hook's settings.
    with contextlib.suppress(SgError, TypeError):
        return "rules" in read_config(root).get("manage", ["rules"])
    return True


def _carried(root: str, host: Host) -> set[str]:
    """The rules that `wire` put in a file that this host loads. Without records, we give them too."""
    carried = set()
    for member, own in folders_of(root).items():
        from sg_ide.policy.rules import flat_name

        carried |= {flat_name(f"{member}/{name}") for name in _carried(own, host)}
    for folder in (STATE_DIR, LOCAL_DIR):
        with contextlib.suppress(
            SgError, OSError, ValueError, RecursionError, KeyError, TypeError, AttributeError
        ):
            records = json.loads(read_document(root, f"{folder}/wired.json") or "{}")
            for name, path in records["carriers"][host.editor or host.name].items():
                if os.path.isfile(os.path.join(root, path)) and not path.startswith(host.unread_folders):
                    carried.add(name)
    return carried
