// Find folders, files and symbols by the words in their names and paths.

const MAX_MATCHES = 40;
const MAX_QUERY_CHARS = 300;

const fold = (words) => words.normalize("NFC").toLowerCase();
let searchable;

/** `shop/cart.py::Cart.pay` as code names it: `.shop.cart.cart.pay`. */
function dottedName(node) {
  const module = node.path.replace(/(\/(__init__|index|mod))?\.\w+$|\/$/, "").replaceAll("/", ".");
  return fold(`.${module}${isSymbol(node) ? `.${node.qualified}` : ""}`);
}

/** For `path:line` or `path:start-end`, the symbol there in each file with such a path, or else the file. */
function nodesAtPlace(query) {
  const [, path, start, end] = query.match(/^(?:\.\/)?(.+?):(\d+)(?:-(\d+)|:\d+)?$/) ?? [];
  if (!path) return [];
  const named = files.filter((file) => `/${fold(file.path)}`.endsWith(`/${path}`)).sort((a, b) => a.level - b.level);
  return named.map((file) => {
    const holders = within(file).filter((each) => each.start <= Number(start) && Number(end ?? start) <= each.end);
    return holders.at(-1) ?? file;
  });
}

function findNodes(typed) {
  searchable ??= [...nodes.values()]
    .filter((node) => node !== root && node.kind !== "block" && node.key === node.target)
    .map((node) => ({ node, name: fold(node.name), qualified: fold(node.qualified), target: fold(node.target), dotted: dottedName(node) }));
  // People paste a name with its backticks and its arguments.
  const query = typed.slice(0, MAX_QUERY_CHARS).replaceAll("`", "").replaceAll("\\", "/").trim().replace(/(?<=\w)\([^/]*\);?$/, "");
  const places = nodesAtPlace(fold(query));
  if (places.length) return places;
  const words = fold(query).split(/\s+/).filter(Boolean);
  const whole = words.join(" ");
  const asDotted = whole.replaceAll("::", ".");
  const closeness = ({ node, name, qualified, target, dotted }) => {
    if (name === whole || qualified === whole || target.endsWith(`/${whole}`) || target === whole) return node.name === query ? 0 : 1;
    if (asDotted.includes(".") && dotted.endsWith(`.${asDotted}`)) return 1;
    if (name.startsWith(whole)) return 2;
    if (words.every((word) => name.includes(word))) return 3;
    return words.some((word) => name.includes(word)) ? 4 : isSymbol(node) ? 6 : 5;
  };
  // A test gives way to source that matches nearly as well.
  const rank = (entry) => closeness(entry) + (entry.node.file && entry.node.file.shelf !== "source" ? 2.5 : 0);
  return searchable
    .filter(({ target, dotted }) => words.length && (words.every((word) => target.includes(word)) || dotted.includes(asDotted)))
    .map((entry) => ({ node: entry.node, rank: rank(entry), callers: entry.node.into?.length ?? 0 }))
    .sort((a, b) => a.rank - b.rank || b.callers - a.callers || a.node.name.length - b.node.name.length)
    .map(({ node }) => node);
}

function showMatches() {
  const query = byId("query").value;
  const found = findNodes(query);
  const rows = found.slice(0, MAX_MATCHES).map((node, at) =>
    Object.assign(nodeRow(node, placeOf(node)), { id: `match-${at}`, role: "option", tabIndex: -1 }),
  );
  const left = found.length - rows.length;
  const note = found.length ? left && `${number(left)} more. Add a word to narrow them.` : "Nothing matches.";
  fill(byId("matches"), rows, note && text("p.note", note));
  openMatches(query.trim() !== "");
  highlightMatch(rows[0]);
}

function openMatches(isOpen) {
  byId("matches").hidden = !isOpen;
  byId("query").ariaExpanded = String(isOpen);
}

const highlightedMatch = () => byId("matches").querySelector("[aria-selected]");

function highlightMatch(row) {
  highlightedMatch()?.removeAttribute("aria-selected");
  byId("query").setAttribute("aria-activedescendant", row?.id ?? "");
  if (!row) return;
  row.ariaSelected = "true";
  row.scrollIntoView({ block: "nearest" });
}

function searchFor(query) {
  byId("query").value = query;
  byId("query").focus();
}

function onSearchKey(event) {
  if (event.isComposing) return;
  const current = highlightedMatch();
  const next = { ArrowDown: current?.nextElementSibling, ArrowUp: current?.previousElementSibling }[event.key];
  if (next?.matches(".row")) highlightMatch(next);
  else if (event.key === "Enter") current?.click();
  else if (event.key === "Escape") byId("map").focus();
  else return;
  event.preventDefault();
}

function startSearch() {
  Object.assign(byId("query"), { oninput: showMatches, onfocus: showMatches, onkeydown: onSearchKey, onblur: () => openMatches(false) });
  // The field keeps the focus until the click has landed.
  byId("matches").onmousedown = (event) => event.preventDefault();
  byId("matches").onclick = (event) => event.target.closest(".row") && byId("map").focus();
}
