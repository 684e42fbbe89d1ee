"""The graph of a scratch repository, in words that a test can compare."""

from sg_ide.index.current import current_index

_EDGES = """
    SELECT af.path || '::' || a.qualified, bf.path || '::' || b.qualified, e.kind, e.stage
    FROM edges e JOIN symbols a ON a.id = e.source JOIN files af ON af.id = a.file_id
        JOIN symbols b ON b.id = e.target JOIN files bf ON bf.id = b.file_id"""
_AMBIGUOUS = """
    SELECT f.path || '::' || s.qualified, c.name
    FROM ambiguous_calls c JOIN symbols s ON s.id = c.source JOIN files f ON f.id = s.file_id"""
_IMPORTS = "SELECT a.path, b.path FROM imports JOIN files a ON a.id = source JOIN files b ON b.id = target"


class Graph:
    def __init__(self, repo, files):
        with current_index(repo.write(files).root) as index:
            self.edges = set(index.db.execute(_EDGES))
            self.ambiguous = set(index.db.execute(_AMBIGUOUS))
            self.imports = set(index.db.execute(_IMPORTS))

    def targets(self, source):
        """`{target: stage}` for the edges of one symbol."""
        return {target: stage for caller, target, _, stage in self.edges if caller == source}
