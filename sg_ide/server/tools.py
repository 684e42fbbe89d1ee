"""The MCP tools. Every model request carries their docstrings and parameters, so both stay short."""

import os
from typing import Annotated, Literal

from sg_ide.errors import SgError
from sg_ide.index.refresh import current_index
from sg_ide.memory.constraints import propose_constraint
from sg_ide.memory.decisions import DECISIONS_PATH, record_decision, search_decisions
from sg_ide.memory.history import entry_line, search_log
from sg_ide.memory.listing import constraint_listing
from sg_ide.retrieval import reports
from sg_ide.server.registry import tool

MAX_RESULTS = 50
MAX_TOKENS = 20_000

Target = Annotated[str, "path::Symbol, name, file or path:10-40"]
Tokens = Annotated[int, "tokens"]


@tool(read_only=True)
def sg_overview(root: str) -> str:
    """The repository's languages, areas and central symbols."""
    with current_index(root) as index:
        return reports.overview_report(index).text


@tool(read_only=True)
def sg_search(root: str, query: str, limit: int = 8, budget: Tokens = 1_500) -> str:
    """Find the code for a task, question, name or error: ranked symbols with path:lines, the best with
    source. Use before grep."""
    if not query.strip():
        raise SgError("The query is empty.")
    with current_index(root) as index:
        return reports.search_report(index, query, min(limit, MAX_RESULTS), min(budget, MAX_TOKENS)).text


@tool(read_only=True)
def sg_get(root: str, target: Target) -> str:
    """A symbol's signature, doc, callers, callees and tests, or a file's outline."""
    with current_index(root) as index:
        return reports.get_report(index, target).text


@tool(read_only=True)
def sg_expand(root: str, target: Target, budget: Tokens = reports.DEFAULT_EXPAND_TOKENS) -> str:
    """The current source of a symbol, file or line range."""
    with current_index(root) as index:
        return reports.expand_report(index, target, min(budget, MAX_TOKENS)).text


@tool(read_only=False)
def sg_constraint(
    root: str,
    action: Literal["list", "propose"] | None = None,
    text: str = "",
    paths: Annotated[str, "globs, comma-separated"] = "",
) -> str:
    """List the team's rules, or propose one. A proposal binds nobody until a person confirms it."""
    if action == "list" or not (action or text):
        return constraint_listing(root)[1]
    rule, is_new = propose_constraint(root, text, [paths], source="agent")
    if rule.confirmed:
        return f"That is already a rule: {rule.scoped_text}"
    return (
        f"{'Proposed' if is_new else 'Already proposed'}: {rule.scoped_text}\n"
        f"It binds nobody yet. Tell the user, who can run `sg-ide constraint confirm {rule.id}`."
    )


@tool(read_only=True)
def sg_log(root: str, query: str = "", limit: int = 10) -> str:
    """Search earlier prompts, edits and decisions. No query: the latest."""
    entries = search_log(root, query, min(limit, MAX_RESULTS))
    return "\n".join(map(entry_line, entries)) or "No entries found."


@tool(read_only=False)
def sg_decision(root: str, text: str = "", why: str = "", query: str = "") -> str:
    """Record what the user settled (text, why) for the team, or search decisions (query)."""
    if not (text or why):
        return "\n".join(found.dated_text for found in search_decisions(root, query)) or "No decisions found."
    # Only Claude Code tells its servers which conversation they serve.
    decision = record_decision(root, text, why, os.environ.get("CLAUDE_CODE_SESSION_ID", ""))
    return f"Recorded in {DECISIONS_PATH}: {decision.text}"
