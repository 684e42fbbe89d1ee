"""Join the files' routers into whole URLs, find each handler, and store the result."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator

from sg_ide.index import schema
from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import UNDECIDED, Catalog, Entity, Module
from sg_ide.index.linking.paths import folder_of
from sg_ide.index.linking.reference_groups import ReferenceGroup
from sg_ide.index.linking.resolver import Resolver
from sg_ide.index.linking.tables import CALL, UNIQUE
from sg_ide.index.routes.facts import Endpoint, RouteFacts, RouterName
from sg_ide.index.routes.frameworks import ANY, FILE_ROUTERS
from sg_ide.index.routes.patterns import UNKNOWN_PREFIX, from_file_path, joined
from sg_ide.members import within

MAX_PREFIXES = 8
MAX_NESTING = 30

RouterKey = tuple[str, int]
Row = tuple[str, str, str, int, int, Entity | None]
"""The method, the pattern, the file and lines that declare it, and the handler."""


def store_routes(db: sqlite3.Connection) -> None:
    """It also stores what it looked up, so that a change to any of that brings it back."""
    catalog = Catalog(db)
    query = "SELECT path, facts FROM route_facts JOIN files ON id = file_id ORDER BY path"
    facts = {path: RouteFacts.unpack(packed) for path, packed in db.execute(query)}
    db.execute("DELETE FROM routes")
    for method, pattern, path, first, last, handler in dict.fromkeys(_Joiner(catalog, facts).rows()):
        ids = catalog.symbol_ids(handler)[:1] if handler else []
        names = [
            db.execute("SELECT qualified FROM symbols WHERE id = ?", (each,)).fetchone()[0] for each in ids
        ]
        place = (handler.path, names[0]) if handler and names else (path, "")
        db.execute(
            "INSERT INTO routes VALUES (?, ?, ?, ?, ?, ?, ?)", (method, pattern, path, first, last, *place)
        )
    schema.store(db, {"route_lookups": keys.tokens_of(catalog.asked)})


class _Joiner:
    def __init__(self, catalog: Catalog, facts: dict[str, RouteFacts]) -> None:
        self._catalog, self._resolver, self._facts = catalog, Resolver(catalog), facts
        self._parents: dict[RouterKey, list[tuple[RouterKey | None, bool]]] = defaultdict(list)
        self._known_prefixes: dict[RouterKey, list[str]] = {}
        for path, own in facts.items():
            for parent, child, replaces in own.mounts:
                if key := self._router(path, child):
                    self._parents[key].append((self._router(path, parent), replaces))

    def rows(self) -> Iterator[Row]:
        for path, own in self._facts.items():
            yield from self._by_file_path(path, own.exported_methods)
            for endpoint in own.endpoints:
                handler, router = self._handler(path, endpoint), self._router(path, endpoint.router)
                for prefix in self._prefixes(router, 0) if router else [""]:
                    pattern = joined(prefix, endpoint.pattern).replace(
                        f"/{UNKNOWN_PREFIX}", UNKNOWN_PREFIX, 1
                    )
                    yield from (
                        (m, pattern, path, endpoint.line, endpoint.end_line, handler)
                        for m in endpoint.methods
                    )

    def _prefixes(self, key: RouterKey, depth: int) -> list[str]:
        """One for each way in which the router is mounted."""
        if key not in self._known_prefixes:
            self._known_prefixes[key] = []  # Routers may be mounted in a circle.
            own, is_app = self._facts[key[0]].routers[key[1]]
            found = dict.fromkeys(
                joined(above, "" if replaces else own)
                for parent, replaces in (self._parents[key] if depth < MAX_NESTING else ())
                for above in (self._prefixes(parent, depth + 1) if parent else [UNKNOWN_PREFIX])
            )
            unmounted = joined(UNKNOWN_PREFIX, own)
            known = [each for each in found if UNKNOWN_PREFIX not in each]
            others = [joined(own) if is_app and each == unmounted else each for each in found or [unmounted]]
            self._known_prefixes[key] = (known or others)[:MAX_PREFIXES]
        return self._known_prefixes[key]

    def _router(self, path: str, name: RouterName, depth: int = 0) -> RouterKey | None:
        if isinstance(name, int):
            return path, name
        file = self._catalog.outline(path)
        if file is None or depth > MAX_NESTING:
            return None
        module, is_import, member = name.rpartition(":")
        found = None if is_import else self._resolver.names.find(file, "", name.split("."))
        meaning = (
            self._resolver.names.imports.imported(file, module, member)
            if is_import
            else found and found.meaning
        )
        if meaning is None and "." in name:
            meaning = self._method(path, name.rpartition(".")[2], name)
        if not isinstance(meaning, Entity | Module) or meaning.path not in self._facts:
            return None
        names = self._facts[meaning.path].names
        wanted = [meaning.name] if isinstance(meaning, Entity) else ["default", "urlpatterns"]
        own = next((names[each] for each in wanted if each in names), None)
        return None if own is None else self._router(meaning.path, own, depth + 1)

    def _handler(self, path: str, endpoint: Endpoint) -> Entity | None:
        file, found = self._catalog.outline(path), []
        for dotted in endpoint.handlers if file else ():
            assert file is not None
            qualifier, _, name = re.sub(r"^this\.", "self.", dotted).rpartition(".")
            resolved = self._resolver.resolve(file, ReferenceGroup(endpoint.scope, CALL, qualifier, name, []))
            is_sure = resolved is not None and resolved.stage != UNIQUE and resolved.target is not UNDECIDED
            guess = (
                self._method(path, name, endpoint.hint)
                if qualifier and endpoint.hint.startswith(qualifier)
                else None
            )
            found.append(resolved.target if resolved and is_sure else guess)
        known = [each for each in found if each]
        # In `list(database)` the argument may be a variable of the module.
        return next((each for each in known if each.kind != "constant"), next(iter(known), None))

    def _method(self, path: str, name: str, hint: str) -> Entity | None:
        """The only method of the name, or the only one whose type the hint speaks of."""
        file = self._catalog.outline(path)
        methods = self._catalog.declared(file.row.family, keys.METHOD, name, "") if file else []
        methods = self._catalog.split_by_member(methods, path, lambda each: each.path)[0]
        methods = [each for each in methods if each.role != "test"]
        words = hint.lower().replace("_", "")
        hinted = [each for each in methods if each.name.rpartition(".")[0].lower() in words] or methods
        beside = [each for each in hinted if folder_of(each.path) == folder_of(path)]
        chosen = hinted if len(hinted) == 1 else beside
        return Entity(*chosen[0][:3]) if len(chosen) == 1 else None

    def _by_file_path(self, path: str, exported_methods: list[str]) -> Iterator[Row]:
        project = self._catalog.project_of("js", folder_of(path))
        package = project and self._catalog.outline(project.path)
        inner = path.removeprefix(f"{folder_of(project.path)}/") if project else path
        inner = inner if project else within(self._catalog.member_of(path), path)
        libraries = set(package.manifest.libraries) if package and package.manifest else None
        for router in FILE_ROUTERS.values():
            needed = router.libraries.split()
            is_used = not needed or ("[" in path if libraries is None else not libraries.isdisjoint(needed))
            if is_used and (found := re.fullmatch(router.path, inner)):
                pattern, named = (
                    from_file_path(found["url"], router.separator),
                    found.groupdict().get("method"),
                )
                for method in exported_methods or [
                    named.upper() if named else ANY if router.is_endpoint else "GET"
                ]:
                    yield (
                        method,
                        pattern,
                        path,
                        1,
                        0,
                        self._exported(path, method if exported_methods else "default"),
                    )
                return

    def _exported(self, path: str, name: str) -> Entity | None:
        meaning = self._resolver.names.imports.exported(Module("js", path), name)
        is_code = (
            isinstance(meaning, Entity)
            and meaning is not UNDECIDED
            and meaning.kind not in TYPE_KINDS - {"class"}
        )
        return meaning if is_code and isinstance(meaning, Entity) else None
