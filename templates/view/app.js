// The page's state, and what changes it. The selection lives in the address, so Back and bookmarks work.

const state = {
  selected: root,
  /** The folder or file that fills the map. */
  scope: root,
  shelves: new Set(files.some((file) => file.shelf === "source") ? ["source"] : Object.keys(SHELVES)),
  tab: "details",
  subject: root,
  depth: DATA.depth,
  isStrict: false,
  prompt: DATA.prompts[0],
  overlay: null,
};
const TABS = { details: () => detailsTab(state.selected), impact: impactTab, prompts: promptsTab };

function select(node) {
  const inside = within(node.file ?? node).filter((each) => each.kind === "file");
  if (!inside.some((file) => state.shelves.has(file.shelf))) for (const file of inside) state.shelves.add(file.shelf);
  Object.assign(state, { selected: node, scope: node.file ?? node });
  if (state.tab === "impact" && state.subject === root) state.subject = node;
  state.overlay ??= currentOverlay();
  // An overlay's list keeps its place while its rows are visited.
  draw({ keepsPanel: state.tab === "prompts" || (state.tab === "impact" && state.subject !== node) });
}

/** Changes the overlay, and frames what it marks. */
function change(changes) {
  Object.assign(state, changes);
  state.overlay = currentOverlay();
  const marked = [...(state.overlay?.levels.keys() ?? [])];
  if (state.tab === "prompts") for (const node of marked) state.shelves.add(node.file.shelf);
  const drawn = marked.filter((node) => !node.file || state.shelves.has(node.file.shelf));
  state.scope = drawn.length ? commonFolder(drawn) : (state.selected.file ?? state.selected);
  draw();
}

function currentOverlay() {
  if (state.tab === "impact" && state.subject !== root) return impactOverlay(state.subject, state.depth, state.isStrict);
  return state.tab === "prompts" && state.prompt ? promptOverlay(state.prompt) : null;
}

function draw({ keepsPanel = false } = {}) {
  const focused = document.activeElement;
  weigh(root, state.shelves);
  document.title = `${state.selected === root ? "" : `${state.selected.qualified} · `}${DATA.name} · sg-ide`;
  drawBar();
  drawLinks(state.selected);
  drawPicture();
  if (keepsPanel) drawRetarget(state, change);
  else drawPanel();
  // Redrawing must not send the keyboard back to the top of the page.
  const entry = byId("map").querySelector("[tabindex='0']");
  if (!focused.isConnected || focused === byId("map")) (byId(focused.id === "map" ? "" : focused.id) ?? entry)?.focus({ preventScroll: true });
}

function drawPicture() {
  const { scope, selected, overlay } = state;
  const swatch = ([level, name]) => text("span", el(`i.level-${level}`), name);
  const hint = text("span.hint", "Area is lines. Click a tile to open it, Esc to go up.");
  fill(byId("legend"), overlay ? overlay.legend.map(swatch) : [], hint);
  drawMap(scope, selected, overlay && marksOf(overlay));
}

function drawBar() {
  const shown = holds(state.scope, state.selected) && state.scope === state.selected.file ? state.selected : state.scope;
  const crumb = (node) => el("a", { href: hashOf(node), ariaCurrent: node === shown ? "location" : null }, node.name);
  fill(byId("trail"), lineage(shown).map(crumb));
  for (const button of byId("shelves").children) button.ariaPressed = String(state.shelves.has(button.value));
}

function drawPanel() {
  for (const button of byId("tabs").children) button.ariaPressed = String(button.dataset.tab === state.tab);
  fill(byId("panel"), ...TABS[state.tab](state, change));
  if (state.tab === "details") byId("panel").scrollTop = 0;
  drawRetarget(state, change);
}

const openTab = (tab) => change({ tab, subject: state.selected });

function visit(node) {
  if (node === nodeOfHash(location.hash)) select(node);
  else location.hash = hashOf(node);
}

function onKey(event) {
  if (event.target.matches("input[type=search], select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const tab = { d: "details", i: "impact", p: "prompts" }[event.key];
  const innermost = state.scope === state.selected.file ? state.selected : state.scope;
  if (event.key === "/") byId("query").select();
  else if (event.key === "Escape") visit(innermost.parent ?? root);
  else if (tab) openTab(tab);
  else return;
  event.preventDefault();
}

function shelfButton([shelf, title]) {
  const count = files.filter((file) => file.shelf === shelf).length;
  const onclick = () => {
    if (!state.shelves.delete(shelf)) state.shelves.add(shelf);
    draw({ keepsPanel: true });
  };
  return count && el("button", { type: "button", value: shelf, onclick }, title, text("span.count", number(count)));
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").ariaPressed = String(isDark);
}

function start() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setTheme(prefersDark.matches);
  prefersDark.onchange = () => setTheme(prefersDark.matches);
  byId("theme").onclick = () => setTheme(byId("theme").ariaPressed !== "true");
  byId("home").textContent = DATA.name;
  fill(byId("shelves"), Object.entries(SHELVES).map(shelfButton));
  for (const button of byId("tabs").children) button.onclick = () => openTab(button.dataset.tab);
  byId("map").onkeydown = moveOnMap;
  startSearch();
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => select(nodeOfHash(location.hash)));
  // A link to the address that is already shown fires no event, yet an overlay may have moved the map.
  addEventListener("click", (event) => {
    const hash = event.target.closest("a")?.hash;
    if (hash === location.hash) select(nodeOfHash(hash));
  });
  addEventListener("resize", () => {
    drawPicture();
    drawWires();
  });
  select(nodeOfHash(location.hash));
}

start();
