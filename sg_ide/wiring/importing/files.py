"""Write the source of each finding, and note that the editor's file now serves as its copy."""

import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path

from sg_ide.glob_forms import for_editors
from sg_ide.masking import mask_secrets
from sg_ide.policy.rules import RULES_FOLDER, parse_rule
from sg_ide.policy.skills import SKILLS_DIR, Files, SourceFile, parse_skill
from sg_ide.policy.standard import Standard
from sg_ide.policy.subagents import parse_subagent
from sg_ide.repo import STATE_DIR
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.formatting import fingerprint, markdown_outline, meaning, says_the_same
from sg_ide.wiring.importing.findings import Finding
from sg_ide.wiring.plan import Plan, PlanNote
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.records import Adoption

_NESTED_RULE = f"{STATE_DIR}/{RULES_FOLDER}/folder-instructions.md"
_HOLDS = {"rules": "rule", "agents": "subagent", "skills": "skill"}


class FileImporter:
    def __init__(self, plan: Plan, drafts: Drafts, store: RecordStore, standard: Standard) -> None:
        self._plan, self._drafts, self._store = plan, drafts, store
        # What the policy has or will have, by the place that `import` would give it.
        self._known: dict[str, tuple[str, Files]] = {}
        for folder, pages in (("rules", standard.rules), ("agents", standard.subagents)):
            for each in pages:
                files = {"": SourceFile(each.page.without().encode())}
                self._known[f"{STATE_DIR}/{folder}/{each.name}.md".lower()] = (each.source, files)
        self._known |= {f"{SKILLS_DIR}/{s.name}".lower(): (s.source, s.files) for s in standard.skills}

    def take(self, findings: Iterable[Finding]) -> None:
        groups: dict[str, list[Finding]] = {}
        for finding in findings:
            secrets = [name for name, file in finding.files.items() if _has_secret(name, file)]
            if secrets:
                cause = f"{_joined(finding.origin, secrets[0] * _is_folder(finding))} seems to hold a secret."
                self._plan.notes.append(PlanNote(cause, "It stays where it is."))
            else:
                groups.setdefault(self._place_of(finding, groups), []).append(finding)
        for key, group in groups.items():
            source, files = self._known.get(key, (group[0].source, group[0].files))
            if differing := [each for each in group if not _agree(each.part, files, each.files)]:
                first = source if key in self._known else group[0].origin
                for each in differing:
                    self._plan.conflicts.append(f"{first} and {each.origin} have one name, and differ.")
                if key not in self._known:
                    continue
            if key not in self._known and not self._write(group[0].origin, group[0].part, source, files):
                continue
            for finding in group:
                if finding not in differing:
                    self._adopt(finding, source, files)

    def point_at_nested(self, paths: Iterable[str]) -> None:
        """A subfolder's instructions stay there. Few editors load them, so one rule names them all."""
        by_folder = {posixpath.dirname(path): path for path in sorted(paths, reverse=True)}
        lines = [f"- `{path}`" for _, path in sorted(by_folder.items())]
        if lines and _NESTED_RULE not in self._known:
            lead = "Before you work in one of these folders, read its file, unless you have it already."
            text = "\n".join(["## Instructions for some folders", "", lead, "", *lines, ""])
            self._write("instructions in subfolders", "rules", _NESTED_RULE, {"": SourceFile(text.encode())})

    def _place_of(self, finding: Finding, groups: dict[str, list[Finding]]) -> str:
        """One rule may have another name in each editor."""
        taken = {key: files for key, (_, files) in self._known.items()} | {
            k: g[0].files for k, g in groups.items()
        }
        rules = (key for key in taken if finding.part == "rules" and f"/{RULES_FOLDER}/" in key)
        is_own = finding.source.lower() in taken
        others = (
            key
            for key in rules
            if not is_own and all(e.editor is not finding.editor for e in groups.get(key, ()))
        )
        return next(
            (key for key in others if _agree("rules", taken[key], finding.files)), finding.source.lower()
        )

    def _write(self, origin: str, part: str, source: str, files: Files) -> bool:
        changes = [self._drafts.whole_file(Path(_joined(source, name))) for name in files]
        if source.startswith(SKILLS_DIR) and self._drafts.ignored(change.name for change in changes):
            cause = f"{origin} would become {source}, of which git ignores all or part."
            self._plan.notes.append(PlanNote(cause, "It stays where it is."))
            return False
        if taken := next((change for change in changes if change.before is not None), None):
            self._plan.conflicts.append(f"{origin} would become {taken.name}, which exists.")
            return False
        for change, file in zip(changes, files.values(), strict=True):
            change.after, change.kind = file.content, "executable" if file.executable else "file"
            change.holds = [f"{_HOLDS[part]} from {origin}"]
        self._plan.changes += changes
        return True

    def _adopt(self, finding: Finding, source: str, files: Files) -> None:
        records = self._store.shared
        self._plan.adopted[finding.origin] = source
        name = posixpath.basename(source)
        copies = dict(_copies(finding, name.removesuffix(".md"), source, files))
        for own in finding.files if _is_folder(finding) else [""]:
            path = _joined(finding.origin, own)
            records.copies[path] = fingerprint(path, self._drafts.whole_file(Path(path)).before or b"")
            copy, content = copies[own]
            records.adopted[path] = Adoption(finding.part, meaning(copy, content), copy)
        skills, folder = Path(finding.editor.team.skills, name), posixpath.dirname(finding.origin)
        if (
            finding.part == "skills"
            and not finding.form
            and self._drafts.resolve(skills) == self._drafts.resolve(Path(source))
        ):
            cause = f"It reads {SKILLS_DIR} too, so you may delete what was adopted from {folder}."
            self._plan.notes.append(PlanNote(cause, "", "info", finding.editor))


def _copies(
    finding: Finding, name: str, source: str, files: Files
) -> Iterator[tuple[str, tuple[str, bytes]]]:
    """For each of the finding's files, the path and content of the copy that `wire` would write instead."""
    skills = finding.editor.team.skills
    if finding.form:
        if finding.part == "skills":
            text = finding.form.render(parse_skill(name, source, files))
        else:
            parse = parse_rule if finding.part == "rules" else parse_subagent
            text = finding.form.render(parse(name, source, files[""].text(source)))
        yield "", (finding.form.path(name), (text or "").encode())
    else:
        for own, file in files.items():
            yield own * _is_folder(finding), (f"{skills}/{name}/{own}", file.content)


def _agree(part: str, one: Files, other: Files) -> bool:
    if part == "skills":
        return one.keys() == other.keys() and all(
            says_the_same(name, one[name].content, other[name].content) for name in one
        )
    rules = [parse_rule("", "", files[""].text("")) for files in (one, other)]
    gists = [
        (
            markdown_outline(rule.page.body),
            sorted(for_editors(rule.paths) or rule.paths),
            # Of two subagents, neither may lose a key.
            {key: rule.page.value(key) for key in rule.page.fields if part == "agents" and key != "name"},
        )
        for rule in rules
    ]
    return gists[0] == gists[1]


def _has_secret(name: str, file: SourceFile) -> bool:
    text = "" if b"\0" in file.content else file.content.decode(errors="replace")
    return posixpath.basename(name) == ".env" or mask_secrets(text) != text


def _is_folder(finding: Finding) -> bool:
    return finding.part == "skills" and not finding.origin.endswith((".md", ".toml"))


def _joined(folder: str, name: str) -> str:
    return f"{folder}/{name}" if name else folder
