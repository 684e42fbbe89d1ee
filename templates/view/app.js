// The page's state, and what changes it. Each change is a step in the browser's history.

const state = {};
const TABS = { details: () => detailsTab(state.selected), impact: impactTab, prompts: promptsTab };

function restore() {
  Object.assign(state, stateOf(location.hash));
  state.overlay = currentOverlay();
  draw();
}

function commit(options) {
  state.missing = undefined;
  const address = addressOf(state);
  if (address !== (location.hash || "#")) history.pushState(null, "", address);
  draw(options);
}

function select(node) {
  reveal(node, state.shelves);
  Object.assign(state, { selected: node, scope: scopeOf(node) });
  if (state.tab === "impact" && state.subject === root) state.subject = node;
  state.overlay ??= currentOverlay();
  // An overlay's list keeps its place while its rows are visited.
  commit({ keepsPanel: state.tab === "prompts" || (state.tab === "impact" && state.subject !== node) });
}

/** Changes the overlay. */
function change(changes) {
  Object.assign(state, changes);
  state.overlay = currentOverlay();
  if (state.tab === "prompts") for (const node of state.overlay?.levels.keys() ?? []) state.shelves.add(node.file.shelf);
  frameOverlay();
  commit();
}

function frameOverlay() {
  const drawn = [...(state.overlay?.levels.keys() ?? [])].filter((node) => !node.file || state.shelves.has(node.file.shelf));
  state.scope = drawn.length ? commonFolder(drawn) : scopeOf(state.selected);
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
  if (!focused.isConnected || focused === byId("map")) (byId(focused.id === "map" ? "" : focused.id) ?? mapEntry())?.focus({ preventScroll: true });
}

function drawPicture() {
  const { scope, selected, overlay } = state;
  const swatch = ([level, name]) => text("span", el(`i.level-${level}`), name);
  const tests = state.shelves.has("test") && text("span", el("i.test"), "tests");
  const keys = text("span.keys", "Arrow keys move, a click or Enter opens, Esc goes up.");
  const hint = text("span.hint", "Area is lines. ", keys, text("span.touch", "Tap to open."));
  fill(byId("legend"), overlay ? overlay.legend.map(swatch) : [], tests, hint);
  drawMap(scope, selected, overlay && marksOf(overlay));
}

function drawBar() {
  const shown = holds(state.scope, state.selected) && state.scope === state.selected.file ? state.selected : state.scope;
  const crumb = (node) => el("a", { href: hashOf(node), ariaCurrent: node === shown ? "location" : null }, node.name);
  fill(byId("trail"), lineage(shown).map(crumb)).scrollLeft = byId("trail").scrollWidth;
  byId("notice").hidden = !state.missing;
  if (state.missing) fill(byId("notice"), `${state.missing} is not on this page. It may have been renamed or removed, so this is the nearest place.`);
  for (const button of byId("shelves").children) button.ariaPressed = String(state.shelves.has(button.value));
}

function drawPanel() {
  for (const button of byId("tabs").children) button.ariaPressed = String(button.dataset.tab === state.tab);
  fill(byId("panel"), ...TABS[state.tab](state, change));
  if (state.tab === "details") byId("panel").scrollTop = 0;
  if (state.tab !== "prompts") byId("panes").scrollTop = 0;
  drawRetarget(state, change);
}

const openTab = (tab) => change(tab === state.tab ? {} : { tab, subject: state.selected });

/** A link names only a node, so following it here keeps the rest of the state. */
function onClick(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  select(nearestNode(unescaped(link.hash.slice(1))));
}

function onKey(event) {
  if (event.target.matches("input[type=search], select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const tab = { d: "details", i: "impact", p: "prompts" }[event.key];
  const innermost = state.scope === state.selected.file ? state.selected : state.scope;
  if (event.key === "/") byId("query").select();
  else if (event.key === "Escape") select(innermost.parent ?? root);
  // In a list, the arrows scroll.
  else if (event.key in ARROWS && !event.target.closest("#panel, #links")) moveOnMap(event);
  else if (tab) openTab(tab);
  else return;
  event.preventDefault();
}

function shelfButton([shelf, title]) {
  const count = files.filter((file) => file.shelf === shelf).length;
  const onclick = () => {
    if (!state.shelves.delete(shelf)) state.shelves.add(shelf);
    if (state.overlay) frameOverlay();
    commit({ keepsPanel: true });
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
  startSearch();
  addEventListener("keydown", onKey);
  addEventListener("popstate", restore);
  addEventListener("click", onClick);
  addEventListener("resize", () => {
    drawPicture();
    drawWires();
  });
  restore();
}

start();
