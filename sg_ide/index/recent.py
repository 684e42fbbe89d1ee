"""The files that changed last, from the index and `stat` alone."""

from itertools import filterfalse

from sg_ide.index.deny.places import names_in
from sg_ide.index.exclusions import file_name_reason
from sg_ide.index.file_types import has_known_type
from sg_ide.index.scan import changed_paths, watched_stamps
from sg_ide.index.store import Index
from sg_ide.multi_root import on_disk

MAX_SCANNED_ENTRIES = 2_000


def recently_changed(index: Index, limit: int) -> list[str]:
    """Those that changed or appeared since the last refresh come first. None is withheld or secret."""
    paths = []
    for path in changed_paths(index.root, watched_stamps(index.db, MAX_SCANNED_ENTRIES))[:limit]:
        known = {name for (name,) in index.db.execute("SELECT path FROM entries WHERE folder = ?", (path,))}
        names = (name for name in names_in(on_disk(index.root, path)) if has_known_type(name))
        inside = filterfalse(file_name_reason, (f"{path}/{name}".lstrip("/") for name in names))
        paths += [path] if index.has_file(path) else [each for each in inside if each not in known]
    newest = """SELECT path
        FROM (SELECT path FROM entries WHERE stamp IS NOT NULL ORDER BY stamp DESC LIMIT ?)
        CROSS JOIN files USING (path)"""
    paths += [path for (path,) in index.db.execute(newest, (limit * 2,))]
    return [path for path in [*dict.fromkeys(paths)][:limit] if not index.deny_rules.reason(path)]
