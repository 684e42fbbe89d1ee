// Under the map: what leads into the selection, the selection, and what it leads to.

const GRADE_NOTES = {
  file: "Defined in the same file",
  qualifier: "Found through self, a type or a variable of a known type",
  import: "Found through an import",
  package: "Defined in the same package",
  workspace: "In another repository, found through its package name",
  unique: "A guess: the only definition with this name",
  external: "A guess: it is in another tool's graph",
  override: "A guess: it calls a method that this one overrides",
  ambiguous: "A guess: a call of this name that could not be resolved",
};
const VERBS = { call: "calls", new: "creates", inherit: "extends", use: "uses" };
const SVG = "http://www.w3.org/2000/svg";

function gradeTag(grade, isGuess = GUESSES.has(grade)) {
  return el(`span.tag.${isGuess ? "guess" : "sure"}`, { title: GRADE_NOTES[grade] }, isGuess ? `${grade}?` : grade);
}

/** What the grades of these edges mean. */
function gradeKey(edges, isOpen) {
  const grades = DATA.grades.filter((grade) => edges.some((edge) => edge.grade === grade));
  const lines = grades.map((grade) => text("p", gradeTag(grade), ` ${GRADE_NOTES[grade]}`));
  const doubt = text("p", "A ? marks a guess, or what is reached through one.");
  return lines.length > 0 && el("details.grades", { open: isOpen }, text("summary", "How the calls were found"), lines, doubt);
}

function drawLinks(node) {
  const links = byId("links");
  links.hidden = node === root;
  if (links.hidden) return links.replaceChildren();
  const [before, after] = isSymbol(node) ? callColumns(node) : neighbourColumns(node);
  const centre = text("div.centre", text("div.card", badge(node.kind), text("span.name", node.name)));
  fill(links, document.createElementNS(SVG, "svg"), before, centre, after);
  drawWires();
}

function callColumns(symbol) {
  const edgeRow = (edge, other, place) => {
    const tags = [edge.relation !== "call" && text("span.tag", VERBS[edge.relation]), gradeTag(edge.grade)];
    const row = other ? nodeRow(other, place, tags) : unlinkedRow(edge, tags);
    return Object.assign(row, { isGuess: GUESSES.has(edge.grade), weight: 1.5 });
  };
  const caller = (edge) => edgeRow(edge, edge.source, `${edge.source.path}:${edge.line}`);
  const callee = (edge) => edgeRow(edge, edge.target, edge.target && placeOf(edge.target));
  return [
    column("callers", "Callers", callersOf(symbol), caller, "None found. Calls through variables, strings or a framework may not be seen."),
    column("callees", "Callees", calleesOf(symbol), callee, "None in this repository."),
  ];
}

function unlinkedRow({ name, line }, tags) {
  const lines = text("span.lines", text("span.name", name), text("span.detail", text("bdi", `line ${line}: list its definitions`)));
  return el("button.row", { type: "button", onclick: () => searchFor(name) }, badge("function"), lines, tags);
}

function neighbourColumns(node) {
  const row = ([other, count]) =>
    Object.assign(nodeRow(other, other.path, text("span.tag", counted(count, "call"))), { weight: 1 + Math.log2(count) / 2 });
  return [
    column("callers", "Used by", neighboursOf(node, "into", "source"), row, "No calls from other files that are switched on."),
    column("callees", "Uses", neighboursOf(node, "from", "target"), row, "No calls to other files that are switched on."),
  ];
}

function column(id, title, items, draw, nothing) {
  const list = items.length ? pagedList(items, draw) : text("div.list", text("p.note", nothing));
  list.onscroll = drawWires;
  return el("div.column", { id }, heading(title, items.length), list);
}

/** A curve between the selection and each row that is scrolled into view. */
function drawWires() {
  const svg = byId("links").querySelector("svg");
  if (!svg) return;
  const origin = svg.getBoundingClientRect();
  const card = byId("links").querySelector(".card").getBoundingClientRect();
  const middle = (box) => (box.top + box.bottom) / 2 - origin.top;
  const wires = [];
  for (const [id, rowSide, cardSide] of [["callers", "right", "left"], ["callees", "left", "right"]]) {
    const list = byId(id).querySelector(".list");
    const frame = list.getBoundingClientRect();
    for (const row of list.querySelectorAll(".row")) {
      const y = middle(row.getBoundingClientRect());
      if (y + origin.top > frame.bottom) break;
      if (y + origin.top < frame.top) continue;
      const [from, to] = [frame[rowSide] - origin.left, card[cardSide] - origin.left];
      const bend = (from + to) / 2;
      const wire = document.createElementNS(SVG, "path");
      wire.setAttribute("d", `M${from} ${y}C${bend} ${y} ${bend} ${middle(card)} ${to} ${middle(card)}`);
      wire.setAttribute("stroke-width", row.weight);
      wire.classList.toggle("guess", Boolean(row.isGuess));
      wires.push(wire);
    }
  }
  svg.replaceChildren(...wires);
}
