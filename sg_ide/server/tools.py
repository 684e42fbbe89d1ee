"""The MCP tools. Every model request carries their docstrings and parameters, so both stay short."""

from typing import Annotated, Literal

from sg_ide.context.pack import DEFAULT_BUDGET
from sg_ide.engine import Engine
from sg_ide.index.current import index_seen_from
from sg_ide.memory.constraints import propose_constraint
from sg_ide.memory.decisions import record_decision, search_decisions
from sg_ide.memory.log_queries import search_log
from sg_ide.reports import code as reports
from sg_ide.reports.memory import constraints_report, entry_line, recorded_report
from sg_ide.reports.note import note_change_report, notes_report
from sg_ide.retrieval.notebook import Notebook, add_note
from sg_ide.server.tool_schemas import tool
from sg_ide.standpoint import Standpoint

MAX_RESULTS = 50
MAX_TOKENS = 20_000

TargetArgument = Annotated[str, "path::Symbol, name, file or path:10-40"]
Tokens = Annotated[int, "tokens"]
ProfileArgument = Literal[
    "implementation",
    "bug_hunt",
    "code_review",
    "technical_breakdown",
    "requirements_planning",
    "product_planning",
]


@tool(read_only=True)
def sg_overview(here: Standpoint) -> str:
    """The repository's languages, areas and central symbols."""
    return Engine(here).overview().text


@tool(read_only=True)
def sg_search(here: Standpoint, query: str, limit: int = 8, budget: Tokens = 1_500) -> str:
    """Find the code for a task, question, name or error: ranked symbols with path:lines, the best with
    source. Use before grep."""
    return Engine(here).search(query, limit=min(limit, MAX_RESULTS), budget=min(budget, MAX_TOKENS)).text


@tool(read_only=True)
def sg_get(here: Standpoint, target: TargetArgument) -> str:
    """A symbol's signature, doc, callers, references, callees and tests, or a file's outline."""
    return Engine(here).get(target).text


@tool(read_only=True)
def sg_expand(
    here: Standpoint, target: TargetArgument, budget: Tokens = reports.DEFAULT_EXPAND_TOKENS
) -> str:
    """The current source of a symbol, file or line range."""
    return Engine(here).expand(target, budget=min(budget, MAX_TOKENS)).text


@tool(read_only=False)
def sg_constraint(
    here: Standpoint,
    action: Literal["list", "propose"] | None = None,
    text: Annotated[str, "may end in (forbid-read|edit) or (forbid-command|text|call|import: `X`)"] = "",
    paths: Annotated[str, "globs, comma-separated"] = "",
) -> str:
    """List the team's rules, or propose one. A proposal binds nobody until a person confirms it."""
    if action == "list" or not (action or text):
        return constraints_report(here.root).text
    rule, is_new = propose_constraint(here.repository, text, [paths], source="agent")
    if rule.confirmed:
        return f"That is already a rule: {rule.scoped_text}"
    return (
        f"{'Proposed' if is_new else 'Already proposed'}: {rule.scoped_text}\n"
        f"It binds nobody yet. Tell the user, who can run `sg-ide constraint confirm {rule.id}`."
    )


@tool(read_only=True)
def sg_log(here: Standpoint, query: str = "", limit: int = 10) -> str:
    """Search earlier prompts, edits and decisions. No query: the latest."""
    entries = search_log(here.root, query, min(limit, MAX_RESULTS))
    return "\n".join(map(entry_line, entries)) or "No entries found."


@tool(read_only=False)
def sg_decision(here: Standpoint, text: str = "", why: str = "", query: str = "") -> str:
    """Record what the user settled (text, why) for the team, or search decisions (query)."""
    if not (text or why):
        return (
            "\n".join(found.dated_text for found in search_decisions(here.root, query))
            or "No decisions found."
        )
    return recorded_report(record_decision(here.repository, text, why)).text


@tool(read_only=True)
def sg_route(
    here: Standpoint, task: str, profile: ProfileArgument | None = None, budget: Tokens = DEFAULT_BUDGET
) -> str:
    """One pack for a larger task: where to start, the code, call chains, tests, docs and blast radius."""
    return Engine(here).query(task, profile=profile, budget=min(budget, MAX_TOKENS)).context


@tool(read_only=True)
def sg_impact(
    here: Standpoint,
    target: TargetArgument = "",
    diff: Annotated[str, "git revision"] = "",
    strict: Annotated[bool, "drop guesses"] = False,
) -> str:
    """The callers, references and tests that a change can affect. No target or diff: the uncommitted work."""
    return Engine(here).impact(target or None, diff=diff or None, strict=strict).text


@tool(read_only=False)
def sg_note(here: Standpoint, target: str = "", text: str = "", query: str = "") -> str:
    """Leave the team 1-3 sentences on a symbol that its code does not say (target, text), or find notes."""
    with index_seen_from(here) as index, here.in_refusals():
        if text:
            return note_change_report("Wrote", add_note(index, target, text, "agent")).seen_from(here).text
        notebook = Notebook(index)
        notes = notebook.search(query, MAX_RESULTS) if query else notebook.listed(target)[:MAX_RESULTS]
    return notes_report(notes).seen_from(here).text
