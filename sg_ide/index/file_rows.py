"""All that the index keeps of one file, whether it was just parsed or comes from a member's index."""

import sqlite3
from typing import Any, NamedTuple

from sg_ide.index import schema
from sg_ide.index.analyze import AnalyzedFile, Documents, name_terms
from sg_ide.index.facts import NO_OWNER
from sg_ide.index.linking.outline import Outline, full_names, outline_of
from sg_ide.index.linking.project_files import read_manifest
from sg_ide.index.linking.reference_groups import pack_groups
from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.roles import Role, role_of
from sg_ide.members import below


class FileRows(NamedTuple):
    path: str
    language: str
    role: Role
    content: tuple[str, str, int, bool]
    """Its package, digest and number of lines, and whether anything in it is masked."""
    documents: Documents
    packed_documents: bytes
    symbols: list[tuple[Any, ...]]
    """The position of each one's parent or None, and then its columns from `name` on."""
    links: tuple[Outline, bytes] | None
    """The outline and the packed references, where the linker has a use for the file."""
    routes: str | None


def parsed_rows(root: str, file: AnalyzedFile) -> FileRows:
    parsed, manifest, links = file.parsed, read_manifest(root, file.path), None
    if LANGUAGES[file.language].family or manifest is not None:
        names = full_names(parsed.definitions, file.language)
        outline = outline_of(file.path, file.language, parsed, names, manifest)
        links = outline, pack_groups(parsed, names, file.language)
    symbols = [
        (None if d.parent == NO_OWNER else d.parent, *d[:-1], digest)
        for d, digest in zip(parsed.definitions, file.symbol_digests, strict=True)
    ]
    content = parsed.package, file.digest, file.line_count, file.is_masked
    texts = file.documents, file.packed_documents
    return FileRows(file.path, file.language, file.role, content, *texts, symbols, links, file.routes)


def stored_rows(db: sqlite3.Connection, file_id: int, member: str) -> FileRows:
    """A file of the member's index `db`, as the root sees it."""
    inner, language, role, *content, packed, outline, groups, routes = db.execute(
        """SELECT f.path, language, role, package, digest, line_count, is_masked, d.packed,
            outline, g.packed, facts
        FROM files f JOIN documents d ON d.file_id = f.id LEFT JOIN outlines o ON o.file_id = f.id
            LEFT JOIN reference_groups g ON g.file_id = f.id LEFT JOIN route_facts r ON r.file_id = f.id
        WHERE f.id = ?""",
        (file_id,),
    ).fetchone()
    symbols = db.execute(
        f"""SELECT parent_id & {schema.FILE_POSITION}, name, qualified, kind, start_line, end_line, signature,
            doc, digest FROM symbols WHERE id BETWEEN ? AND ? ORDER BY id""",
        schema.symbol_ids_of(file_id),
    ).fetchall()

    def placed(own: Role) -> Role:
        """A submodule in `third_party/` or `tests/` is not the root's source. Its own name says nothing."""
        return role_of(below(member.rpartition("/")[0], "x"), language) if own == "source" else own

    path, documents, links = below(member, inner), Documents.unpack(packed), None
    documents = documents._replace(file=name_terms(member) + documents.file)
    if outline:
        own = Outline.unpack(outline)
        links = own._replace(path=path, role=placed(own.role)), groups
    texts = documents, documents.pack()
    return FileRows(path, language, placed(role), tuple(content), *texts, symbols, links, routes)
