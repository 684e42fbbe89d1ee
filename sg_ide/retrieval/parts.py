"""The selectors, templates, tables, services, jobs and packages that a prompt names.

Their names are everyday words, such as `users` and `build`, so one counts only beside a word for its kind.
"""

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from sg_ide.index.store import Index, Symbol
from sg_ide.index.terms import STOP_WORDS, terms_of, whole_term
from sg_ide.records import NamedTuple
from sg_ide.retrieval.query import parse_query
from sg_ide.retrieval.results import Hit, Results

if TYPE_CHECKING:
    from sg_ide.index.facts import PartKind

# Of a longer prompt only the first line is read.
MAX_PROMPT_CHARACTERS = 600
MAX_PARTS = 3
MAX_IMPORTERS = 12
# Of the parts with one name, these many are read to see which has the prompt's other words.
MAX_COMPARED = 24
# Each part's score against the one before, and that of the best match by words against the first.
NEXT_PART, BEST_MATCH = 0.95, 0.4


class Cues(NamedTuple):
    clear: str
    """Words that settle the kind, wherever they stand."""
    vague: str = ""
    """Words that code has too. They settle it only in a prompt about nothing else."""
    afar: str = ""
    """Words that settle it, but that no name stands beside."""


_CUES: "dict[PartKind, Cues]" = {
    "selector": Cues("css scss selector stylesheet styling keyframes", "style styles rule mixin animation"),
    "template": Cues("template templates partial macro jinja", "block"),
    "table": Cues("table tables migration migrations", "schema", "sql prisma database"),
    "service": Cues("compose docker-compose container", "service", "docker"),
    "job": Cues("ci", "job", "workflow github gitlab circleci pipeline"),
    "dependency": Cues(
        "dependency dependencies gem crate upgrade bump uninstall",
        "package library sdk version use uses using used import imports imported importing depend depends",
    ),
}
_BETWEEN = {"the", "a", "an", "our", "for", "of", "on", "to", "is", "called", "named"}
_IDLE = "show find list all file files defined definition place places everywhere anywhere still get"
_WORD = r"(?<![\w)\]/.#])[.#@]?[A-Za-z_](?:[\w./@-]*\w)?(?![\w(])"


class Mention(NamedTuple):
    kind: "PartKind"
    name: str
    cue: str
    """Empty where the spelling alone tells the kind."""


def with_named_parts(
    index: Index, prompt: str, results: Results, roles: Collection[str], limit: int
) -> Results:
    """Parts that are surely meant lead, after any code that is named. A doubtful one comes second."""
    text = prompt if len(prompt) <= MAX_PROMPT_CHARACTERS else parse_query(prompt).headline
    sure: list[Hit] = []
    doubtful: list[Hit] = []
    taken: set[str] = set()
    for mention in _mentions(text):
        is_sure = _is_sure(index, mention, text)
        if mention.name in taken or (mention.kind == "dependency" and not is_sure):
            continue
        found = [part for part in _parts_of(index, mention) if part.role in roles]
        if found:
            taken.update([mention.name, *mention.name.split("_")])
            best = _with_model(index, mention, _best(index, found, text), roles)
            hits = [Hit(part, 1.0, (f"the {mention.kind} is named",), is_sure) for part in best]
            (sure if is_sure else doubtful).extend(hits)
    if not sure and not doubtful:
        return results
    first = [
        hit for hit in results.hits[:1] if not sure or (hit.is_named and _is_other_name(hit, taken, sure))
    ]
    leading = [*first, *(sure[: 2 * MAX_PARTS] or doubtful[:1]), *_importers(index, sure, roles)]
    hits = [hit._replace(score=NEXT_PART**rank) for rank, hit in enumerate(leading)]
    most = min(BEST_MATCH if sure else 1.0, hits[-1].score)
    places = {hit.symbol.location for hit in hits}
    rest = (hit for hit in results.hits if hit.symbol.location not in places)
    hits += [hit._replace(score=min(hit.score * (most if sure else 1.0), most)) for hit in rest]
    results = results._replace(hits=hits[:limit])
    return results._replace(confidence=1.0, weak=False) if sure else results


def parts_called(index: Index, text: str) -> list[Symbol]:
    """For a target that is no symbol of the code: `users`, `.btn`, or with its kind, `users table`."""
    mentions = [each for each in _mentions(text) if each.cue] if len(text.split()) == 2 else []
    if len(text.split()) == 1:
        mentions = [Mention(kind, text, "") for kind in _CUES]
    found = list(dict.fromkeys(part for mention in mentions for part in _parts_of(index, mention)))
    exact = [part for part in found if part.qualified == text]
    return exact or found


def _mentions(text: str) -> Iterator[Mention]:
    words = re.findall(_WORD, text)
    lowered = [word.lower() for word in words]
    for at, word in enumerate(words):
        is_class = "-" in word and (f"`{word}`" in text or "class" in lowered[max(at - 1, 0) : at + 2])
        if word[0] in ".#" or is_class or ("-" in word and len(words) == 1):
            yield Mention("selector", word, "")
        if word[0] == "@" or len(words) == 1:
            yield Mention("dependency", word, "")
        if at and words[at - 1] in ("FROM", "JOIN", "INTO", "UPDATE"):
            yield Mention("table", word, "")
    for kind, cues in _CUES.items():
        own = {*cues.clear.split(), *cues.vague.split()}
        for at in (at for at, word in enumerate(lowered) if word in own):
            before = words[max(at - 2, 0) : at]
            after = [word for word in words[at + 1 : at + 5] if word.lower() not in _BETWEEN][:2]
            for name in ("_".join(before), *before[-1:], "_".join(after), *after[:1]):
                if name and name.lower() not in STOP_WORDS:
                    yield Mention(kind, name, lowered[at])


def _is_sure(index: Index, mention: Mention, text: str) -> bool:
    if not mention.cue:
        return True
    # The "users table" may be the component `UsersTable`.
    twins = index.symbols_named(mention.name.replace("_", "").replace("-", "") + mention.cue)
    cues, words = _CUES[mention.kind], set(re.findall(_WORD, text.lower()))
    if not words.isdisjoint({*cues.clear.split(), *cues.afar.split()} - {mention.cue if twins else ""}):
        return True
    rest = _terms(text) - set(terms_of(f"{mention.name} {cues.vague} {_IDLE}"))
    return not twins and len(rest) <= (mention.kind != "dependency")


def _terms(text: str) -> set[str]:
    query = parse_query(text)
    return {*query.headline_terms, *query.body_terms}


def _is_other_name(hit: Hit, taken: set[str], parts: list[Hit]) -> bool:
    is_namesake = whole_term(hit.symbol.name) in {whole_term(name.lstrip(".#")) for name in taken}
    return not is_namesake and not any(hit.symbol.overlaps(part.symbol) for part in parts)


def _parts_of(index: Index, mention: Mention) -> list[Symbol]:
    # Most prompts name no part, and need not load this.
    from sg_ide.retrieval.part_names import parts_named

    return parts_named(index, mention.kind, mention.name)


def _best(index: Index, parts: list[Symbol], text: str) -> list[Symbol]:
    """Those with most of the prompt's words, and otherwise in the order given."""
    wanted = _terms(text)

    def words_in(part: Symbol) -> int:
        lines = (index.lines(part.path) or [])[part.start_line - 1 : part.end_line]
        return len(wanted.intersection(terms_of("\n".join([part.path, part.qualified, *lines[:200]]))))

    # Whatever is asked about a table, its definition comes first.
    pinned = parts[:1] if parts[0].kind == "table" else []
    return [*pinned, *sorted(parts[len(pinned) : MAX_COMPARED], key=lambda part: -words_in(part))][:MAX_PARTS]


def _with_model(index: Index, mention: Mention, parts: list[Symbol], roles: Collection[str]) -> list[Symbol]:
    """A table's model class goes before its migrations, unless those are asked for."""
    from sg_ide.retrieval.part_names import model_of

    is_wanted = mention.kind == "table" and "source" in roles and not mention.cue.startswith("migration")
    model = model_of(index, mention.name) if is_wanted else None
    return [model, *parts] if model else parts


def _importers(index: Index, hits: list[Hit], roles: Collection[str]) -> list[Hit]:
    packages = [hit.symbol for hit in hits if hit.symbol.kind == "dependency"]
    if not packages:
        return []
    from sg_ide.retrieval.part_uses import import_lines

    lines = [line for line in import_lines(index, packages, MAX_IMPORTERS).lines if line.role in roles]
    return [Hit(line, 1.0, ("imports the package",)) for line in lines]
