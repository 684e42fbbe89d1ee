"""The answer to `history`."""

from collections import Counter
from typing import TypedDict

from sg_ide.plurals import counted
from sg_ide.reports import Report
from sg_ide.retrieval.git_log import MAX_COMMITS, SEARCHED_COMMITS, HistoryGap, path_history

MAX_RECENT = 5

_NOTICES: dict[HistoryGap, str] = {
    "no git": "There is no history here: this needs git, and a repository with a commit.",
    "unreadable": "Git could not read the history in time. In a partial clone, fetch the rest first.",
    "shallow": "This is a shallow clone, so older history is missing. `git fetch --unshallow` gets it.",
    "many commits": f"Only its latest {MAX_COMMITS} commits were read.",
    "long history": f"Only the repository's latest {SEARCHED_COMMITS:,} commits were read.",
}


class OwnerData(TypedDict):
    name: str
    commits: int
    last: str


class PartnerData(TypedDict):
    path: str
    together: int
    of: int


class CommitData(TypedDict):
    commit: str
    date: str
    author: str
    subject: str


class HistoryData(TypedDict):
    path: str
    notice: str | None
    commits: int
    lines_added: int
    lines_removed: int
    first: str | None
    last: str | None
    owners: list[OwnerData]
    changes_with: list[PartnerData]
    recent: list[CommitData]


def history_report(root: str, path: str, limit: int) -> Report[HistoryData]:
    commits, gap, added, removed, partners = path_history(root, path)
    data: HistoryData = {
        "path": path,
        "notice": _NOTICES[gap] if gap else None,
        "commits": len(commits),
        "lines_added": added,
        "lines_removed": removed,
        "first": min((commit.date for commit in commits), default=None),
        "last": max((commit.date for commit in commits), default=None),
        "owners": [
            {"name": name, "commits": count, "last": max(c.date for c in commits if c.author == name)}
            for name, count in Counter(commit.author for commit in commits).most_common(limit)
        ],
        "changes_with": [{"path": p.path, "together": p.together, "of": p.of} for p in partners[:limit]],
        "recent": [
            {"commit": c.id, "date": c.date, "author": c.author, "subject": c.subject}
            for c in commits[: min(limit, MAX_RECENT)]
        ],
    }
    return Report(data, _text(data))


def _text(data: HistoryData) -> str:
    if not data["commits"]:
        return data["notice"] or f"{data['path']} has not been committed yet."
    sections = {
        "Changes with": [f"{p['together']:>4} of {p['of']}  {p['path']}" for p in data["changes_with"]],
        "Owners (commits)": [f"{o['commits']:>4}  {o['name']}, last on {o['last']}" for o in data["owners"]],
        "Latest": [f"  {row['commit'][:8]} {row['date']}  {row['subject']}" for row in data["recent"]],
    }
    head = (
        f"{data['path']}: {counted(data['commits'], 'commit')} from {data['first']} to {data['last']}, "
        f"+{data['lines_added']:,} -{data['lines_removed']:,} lines"
    )
    parts = ["\n".join([f"{title}:", *rows]) for title, rows in sections.items() if rows]
    return "\n\n".join(filter(None, [head, *parts, data["notice"]]))
