"""Every command, in the order that `--help` shows them."""

from typing import NamedTuple


class Command(NamedTuple):
    """`sg_ide.cli.<module>.define_<name>(parser)` adds the arguments and sets the `run` default."""

    name: str
    module: str
    summary: str
    aliases: tuple[str, ...] = ()


SECTIONS: dict[str, tuple[Command, ...]] = {
    "Start here": (
        Command("wire", "wiring", "connect this repository to your coding agents", ("install", "init")),
        Command("doctor", "doctor", "check that each editor's wiring works, and say how to fix it"),
        Command("why", "insight", "show what a prompt would get, or last got, and why"),
        Command("import", "wiring", "adopt the rules, skills, servers and deny lists that editors have"),
        Command("unwire", "wiring", "take the wiring out again", ("uninstall",)),
    ),
    "Team memory": (
        Command("constraint", "memory", "manage the rules that go with every prompt"),
        Command("check", "check", "find what a change adds against the constraints' checks"),
        Command("decision", "memory", "record or search what was settled"),
        Command("note", "note", "attach a short shared note to a symbol"),
        Command("log", "memory", "search or clear the local conversation log"),
    ),
    "Find code": (
        Command("search", "search", "rank the code that matches a question or a task"),
        Command("get", "search", "show a symbol's signature, callers, callees and tests"),
        Command("expand", "search", "show the source of a symbol, a file or a range of lines"),
        Command("overview", "search", "show the repository's areas and central symbols"),
        Command("route", "route", "build a context pack for a task", ("prepare",)),
        Command("impact", "graph", "list what a change to a symbol, file or diff can affect"),
        Command("graph", "graph", "query or export the call graph"),
        Command("history", "history", "show a path's churn, owners and the files that change with it"),
        Command("map", "map", "write a short orientation to .sg/map.md"),
        Command("view", "view", "draw the repository as one offline HTML page"),
    ),
    "Index and measure": (
        Command("index", "index", "build or update the index", ("build", "update")),
        Command("status", "index", "show what is indexed, stale or skipped"),
        Command("watch", "index", "keep the index current as files change (optional)"),
        Command("stats", "insight", "show the hook's latency, size and hit rate"),
        Command("bench", "bench", "compare the ranking with plain BM25 on this repository's commits"),
    ),
    "Optional models": (
        Command("run", "models", "pick a model tier for a task, and send it the pack"),
        Command("ask", "models", "answer a question from search results, with citations"),
        Command("summarize", "models", "write one-line summaries of the central symbols"),
        Command("warm", "models", "fill the embedding cache"),
        Command("config", "config", "set your provider, models and embeddings"),
    ),
    "Run by editors and shells": (
        Command("hook", "integration", "answer one editor event from standard input"),
        Command("serve", "integration", "serve the MCP tools over stdio"),
        Command("launch", "launch", "start a team's server with its variables and folder"),
        Command("completion", "integration", "print a shell completion script"),
    ),
}

COMMANDS = tuple(command for commands in SECTIONS.values() for command in commands)
