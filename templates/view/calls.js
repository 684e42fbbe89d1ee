// The stored graph. `reach` follows it as retrieval/reach.py does, which also searches for other references.

const GUESSES = new Set(DATA.guesses);
const UNCALLED_KINDS = new Set(["block", "section", "constant", "test"]);

for (const [sourceAt, targetAt, relation, grade, line] of DATA.edges) {
  const [source, target] = [symbols[sourceAt], symbols[targetAt]];
  const edge = { source, target, relation: DATA.relations[relation], grade: DATA.grades[grade], line };
  source.from.push(edge);
  target.into.push(edge);
}

const unlinked = DATA.ambiguous.map(([at, name, line]) => ({ source: symbols[at], name, line }));
const unlinkedByName = Map.groupBy(unlinked, (call) => call.name);
const unlinkedBySource = Map.groupBy(unlinked, (call) => call.source);
const overridden = Map.groupBy(DATA.overrides, ([at]) => symbols[at]);

const gradeRank = (edge) => DATA.grades.indexOf(edge.grade);
const compareText = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

/** Calls of its name that were linked to nothing, and calls of the methods that it overrides. */
function guessedEdgesTo(target) {
  if (UNCALLED_KINDS.has(target.kind)) return [];
  const ambiguous = (unlinkedByName.get(target.name) ?? [])
    .filter(({ source }) => source !== target && source.file.family === target.file.family)
    .filter(({ source }) => source.isTest || !target.isTest)
    .map(({ source, line }) => ({ source, target, relation: "call", grade: "ambiguous", line }));
  const inherited = (overridden.get(target) ?? [])
    .flatMap(([, baseAt]) => symbols[baseAt].into)
    .filter(({ source }) => source.name !== target.name)
    .map((edge) => ({ ...edge, target, grade: "override" }));
  return [...inherited, ...ambiguous];
}

/** A symbol stands for its overloads, and a type for its members, which Go declares outside it. */
function symbolsOf(node) {
  if (!isSymbol(node)) return within(node).filter(isSymbol);
  const members = DATA.types.includes(node.kind) ? `${node.qualified}.` : null;
  const belongs = (each) => each.qualified === node.qualified || (members && each.qualified.startsWith(members));
  return node.kind === "block" ? [node] : within(node.file).filter((each) => isSymbol(each) && belongs(each));
}

/** A map from each symbol that leads to `starts` to `{edge, depth, isGuess}`. */
function reach(starts, depth, isStrict) {
  const first = starts.flatMap((start) => start.into);
  const certain = spread(starts, first, depth, true);
  if (isStrict) return certain;
  const guessed = starts.slice(0, DATA.guessed_for).flatMap(guessedEdgesTo);
  return new Map([...spread(starts, first.concat(guessed), depth, false), ...certain]);
}

function spread(starts, edges, depth, isStrict) {
  const found = new Map();
  const seen = new Set(starts.filter((start) => !start.isTest));
  for (let level = 1; level <= depth; level++) {
    const frontier = [];
    for (const edge of edges.toSorted((a, b) => gradeRank(a) - gradeRank(b) || a.line - b.line)) {
      if (seen.has(edge.source) || (isStrict && GUESSES.has(edge.grade))) continue;
      seen.add(edge.source);
      found.set(edge.source, { edge, depth: level, isGuess: !isStrict });
      if (edge.grade !== "ambiguous") frontier.push(edge.source);
    }
    edges = frontier.flatMap((symbol) => symbol.into);
  }
  return found;
}

/** One edge for each symbol at the `end` ("source" or "target") of `edges`: the most certain. */
function distinctEdges(edges, end) {
  const sorted = edges.toSorted((a, b) => gradeRank(a) - gradeRank(b) || a.line - b.line);
  return [...Map.groupBy(sorted, (edge) => edge[end].target).values()].map(([best]) => best);
}

function callersOf(symbol) {
  const overloads = symbolsOf(symbol).filter((each) => each.target === symbol.target);
  const edges = overloads.flatMap((each) => each.into).concat(guessedEdgesTo(symbol));
  const doubt = (edge) => (GUESSES.has(edge.grade) ? gradeRank(edge) : 0);
  return distinctEdges(edges, "source").sort(
    (a, b) =>
      a.source.isTest - b.source.isTest ||
      doubt(a) - doubt(b) ||
      compareText(a.source.path, b.source.path) ||
      a.line - b.line,
  );
}

function calleesOf(symbol) {
  const overloads = symbolsOf(symbol).filter((each) => each.target === symbol.target);
  const linked = distinctEdges(overloads.flatMap((each) => each.from), "target").sort((a, b) => a.line - b.line);
  const unsure = overloads.flatMap((each) => unlinkedBySource.get(each) ?? []);
  return [...linked, ...unsure.map((call) => ({ ...call, relation: "call", grade: "ambiguous" }))];
}

/** `[neighbour, edge count]` for a file or a folder, busiest first, among the files on the map. Guesses would invent neighbours. */
function neighboursOf(node, list, end) {
  const counts = new Map();
  for (const symbol of symbolsOf(node)) {
    for (const edge of symbol[list]) {
      let other = edge[end].file;
      if (GUESSES.has(edge.grade) || holds(node, other) || !other.size || !symbol.file.size) continue;
      while (node.kind === "folder" && !holds(other.parent, node)) other = other.parent;
      counts.set(other, (counts.get(other) ?? 0) + 1);
    }
  }
  return [...counts].sort(([a, m], [b, n]) => isTestCode(a) - isTestCode(b) || n - m);
}
