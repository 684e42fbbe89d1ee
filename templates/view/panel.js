// The side panel's three tabs. Each returns the elements to show.

const IMPACT_ROWS = 12;
const CENTRAL_ROWS = 5;
const PLACES_NAMED = 4;

function titleOf(node) {
  const place = isSymbol(node) ? `${node.path}:${node.start}-${node.end}` : node.path;
  return [text("h2", badge(node.kind), text("span", node.qualified)), place && text("p.place", place)];
}

function detailsTab(node) {
  const inside = within(node).slice(1);
  const held = inside.filter(isSymbol);
  const facts = [
    node.kind !== "folder" && `${node.file.language} ${node.kind}`,
    node.kind === "folder" && counted(inside.filter((each) => each.kind === "file").length, "file"),
    held.length && counted(held.length, "symbol"),
    counted(node.lines, "line"),
  ];
  const members = node.kind === "folder" ? node.children.toSorted(foldersFirst) : node.children;
  const memberRow = (each) => nodeRow(each, "", text("span.figure", counted(each.lines, "line")), each.name);
  const central = node.kind === "folder" ? mostCalled(held) : [];
  const centralRow = ([each, count]) => nodeRow(each, placeOf(each), text("span.figure", counted(count, "caller")));
  return [
    titleOf(node),
    text("p.facts", facts.filter(Boolean).map((fact) => text("span.tag", fact))),
    node === root && DATA.blocks_left_out > 0 && blocksNote(),
    node.signature && node.kind !== "block" && text("pre.signature", node.signature),
    node.doc && text("p.doc", node.doc),
    central.length > 0 && [text("h3", "Most called from source"), pagedList(central, centralRow)],
    members.length > 0 && [heading("Contents", members.length), pagedList(members, memberRow)],
    isSymbol(node) && gradeKey([...callersOf(node), ...calleesOf(node)], true),
  ];
}

function blocksNote() {
  const [total, blocks] = [symbols.length + DATA.blocks_left_out, counted(DATA.blocks_left_out, "block")];
  return text("p.note", text("code", "sg-ide status"), ` counts ${counted(total, "symbol")}, with ${blocks} of lines outside any definition.`);
}

const foldersFirst = (a, b) => (b.kind === "folder") - (a.kind === "folder") || a.name.localeCompare(b.name);

function mostCalled(candidates) {
  const count = (symbol) => symbol.into.filter((edge) => !edge.source.isTest && !GUESSES.has(edge.grade)).length;
  const called = candidates.filter((symbol) => symbol.into.length && symbol.file.shelf === "source");
  const sorted = called.map((symbol) => [symbol, count(symbol)]).sort((a, b) => b[1] - a[1]);
  const distinct = [...Map.groupBy(sorted, ([symbol]) => symbol.target).values()].map(([first]) => first);
  return distinct.filter(([, callers]) => callers).slice(0, CENTRAL_ROWS);
}

/** Offers to make the selection the subject, once the two have parted. */
function drawRetarget({ selected, subject }, change) {
  const button = byId("retarget");
  if (!button) return;
  button.hidden = selected === root || selected === subject;
  button.textContent = `Show the impact of ${selected.name}`;
  button.onclick = () => change({ subject: selected });
}

function impactTab({ overlay, depth, isStrict }, change) {
  if (!overlay) return [text("p.note", "Choose a symbol, a file or a folder to see what a change to it can reach.")];
  const steps = [...overlay.reached.values()].sort(
    (a, b) => a.depth - b.depth || a.isGuess - b.isGuess || compareText(a.edge.source.path, b.edge.source.path) || a.edge.line - b.edge.line,
  );
  const tests = steps.filter((step) => step.edge.source.isTest);
  const callers = steps.filter((step) => !step.edge.source.isTest);
  const depths = Array.from({ length: MAX_DEPTH_OFFERED }, (_, at) => el("option", { selected: at + 1 === depth }, String(at + 1)));
  const section = (title, rows) => [heading(title, rows.length), pagedList(rows, stepRow, IMPACT_ROWS)];
  return [
    titleOf(overlay.subject),
    el("p.summary", { role: "status" }, `A change can reach ${counted(callers.length, "caller")} and ${counted(tests.length, "test")}.`),
    caveats(overlay.subject),
    text(
      "p.controls",
      text("label", "Depth", el("select", { id: "depth", onchange: (event) => change({ depth: Number(event.target.value) }) }, depths)),
      text("label", el("input", { id: "strict", type: "checkbox", checked: isStrict, onchange: () => change({ isStrict: !isStrict }) }), "Leave out guesses"),
    ),
    el("button.action", { id: "retarget", type: "button" }),
    gradeKey(steps.map((step) => step.edge), false),
    ...[...Map.groupBy(callers, (step) => step.depth)].map(([level, rows]) => section(`Callers at depth ${level}`, rows)),
    tests.length > 0 && section("Tests", tests),
  ];
}

/** Why the counts may be too low. */
function caveats(subject) {
  const unresolved = symbolsOf(subject).flatMap(guessedEdgesTo).filter((edge) => edge.grade === "ambiguous");
  const places = [...new Set(unresolved.map((edge) => `${edge.source.path}:${edge.line}`))];
  const cut = places.length > PLACES_NAMED ? ` (${PLACES_NAMED} of ${number(places.length)})` : "";
  const where = `${places.slice(0, PLACES_NAMED).join(", ")}${cut}`;
  return [
    places.length > 0 && text("p.note", `${counted(places.length, "call")} of the same name could not be resolved: ${where}.`),
    text("p.note", "This page follows calls. ", text("code", "sg-ide impact"), " also finds uses as a value or a type. Neither sees a name that is put together at run time."),
  ];
}

function stepRow({ edge, isGuess }) {
  const row = nodeRow(edge.source, `${edge.source.path}:${edge.line}`, gradeTag(edge.grade, isGuess));
  row.title += `\n${VERBS[edge.relation]} ${edge.target.target}`;
  return row;
}

function promptsTab(state, change) {
  if (!DATA.prompts.length) return [text("p.note", "This page holds no prompts. They are logged once an editor is wired.")];
  return DATA.prompts.map((prompt, at) => {
    const isChosen = prompt === state.prompt;
    const when = new Date(prompt.time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const facts = [when, prompt.host, prompt.kind, counted(prompt.tokens, "token")].filter(Boolean).join(" · ");
    const properties = { id: `prompt-${at}`, type: "button", ariaExpanded: String(isChosen), onclick: () => change({ prompt }) };
    const given = () => (prompt.items.length ? prompt.items.map(itemRow) : text("p.note", "It was given no code."));
    return text("div.prompt", el("button", properties, text("span.words", prompt.text), text("span.figure", facts)), isChosen && given());
  });
}

function itemRow(item) {
  const node = nodeOfItem(item);
  const tags = [item.changed && text("span.tag.guess", "changed since"), text("span.tag", FORMS[item.form][1])];
  const gone = () => text("div.row", text("span.lines", text("span.name", item.name), text("span.detail", text("bdi", item.path))), text("span.tag.guess", "gone"));
  const row = node ? nodeRow(node, placeOf(node), tags, item.name || node.name) : gone();
  return text("div.item", row, item.source && text("details", text("summary", "Source"), text("pre", item.source)));
}
