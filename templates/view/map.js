// The picture: nested tiles, sized by lines. Only what is large enough to see becomes an element.

const HUES = [255, 165, 300, 205, 130, 340, 230, 185, 280, 100];
const TITLE_HEIGHT = 19;
const INSET = 2;
const MIN_SIDE = 3;
const MIN_OPEN = { width: 56, height: 44 };
const MIN_LABEL = { width: 30, height: 16 };
// Below this mean area a tile's children are noise.
const MIN_CHILD_AREA = 170;

const fits = (box, least) => box.width >= least.width && box.height >= least.height;

/** `marks` maps each node that an overlay touches, or that holds one, to `{level, count}`. */
function drawMap(scope, selected, marks) {
  const map = byId("map");
  const tiles = [];

  function addTile(node, box, hue, depth) {
    if (Math.min(box.width, box.height) < MIN_SIDE) return;
    const [inner, name] = skipSingleFolders(node);
    const shown = inner.children.filter((child) => child.size > 0).length;
    // A folder's picture stops at its files, unless it has room for their symbols.
    const room = inner.kind === "file" ? MIN_CHILD_AREA * 12 : MIN_CHILD_AREA;
    const inside = interior(inner, box);
    const isOpen = shown > 0 && fits(box, MIN_OPEN) && (box.width * box.height * childShare(inner)) / shown >= room;
    const mark = marks?.get(inner);
    const tile = el(`a.tile.${inner.kind === "folder" || isOpen ? "group" : "leaf"}`, {
      href: hashOf(inner),
      title: `${inner.target}\n${inner.kind}, ${counted(inner.lines, "line")}`,
      tabIndex: -1,
      ariaLabel: `${name}, ${inner.kind}`,
    });
    if (fits(box, MIN_LABEL)) {
      const count = mark?.count && !isSymbol(inner) && box.width > 70 && text("b", number(mark.count));
      fill(tile, text("span", name), count);
    }
    tile.classList.toggle("open", isOpen);
    tile.classList.toggle("aside", scopeOf(inner).shelf === "other");
    tile.classList.toggle("test", isTestCode(inner));
    if (marks) tile.dataset.mark = mark && (!isOpen || mark.isOwn) ? mark.level : mark ? "holder" : "none";
    if (inner === selected) tile.ariaCurrent = "true";
    positioned(tile, box, hue, depth);
    tiles.push(Object.assign(tile, { node: inner, box, isReachable: depth === 0 || inner === selected }));
    if (isOpen) for (const [child, part] of squarify(inner.children, inside)) addTile(child, part, hue, depth + 1);
  }

  const whole = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
  let top = skipSingleFolders(scope)[0];
  if (top.kind === "file" && !top.children.length) top = { children: [top] };
  const rest = { size: top.kind === "file" ? top.lines - childLines(top) : 0 };
  squarify([...top.children, rest], whole).forEach(([node, box], at) => {
    if (node === rest) tiles.push(restTile(rest.size, box));
    else addTile(node, box, HUES[at % HUES.length], 0);
  });
  const entry = tiles.find((tile) => tile.node === selected) ?? tiles.find((tile) => tile.node);
  if (entry) entry.tabIndex = 0;
  const nothing = files.length ? "No files of the chosen kinds here." : "No files are indexed. `sg-ide status` says what was skipped.";
  map.replaceChildren(...(tiles.length ? tiles : [text("p.note", nothing)]));
}

/** `src/main/java` is one tile, not three. */
function skipSingleFolders(node) {
  let name = node.name;
  for (;;) {
    const shown = node.kind === "folder" ? node.children.filter((child) => child.size > 0) : [];
    if (shown.length !== 1 || shown[0].kind !== "folder") return [node, name];
    [node] = shown;
    name += `/${node.name}`;
  }
}

/** A file's lines that are in none of its symbols. */
function restTile(lines, box) {
  const label = `${counted(lines, "line")} outside these symbols`;
  return positioned(el("div.tile.rest", { title: label }, fits(box, MIN_LABEL) && text("span", label)), box, 0, 0);
}

function positioned(tile, box, hue, depth) {
  const { x, y, width, height } = snapped(box);
  tile.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;--hue:${hue};--depth:${Math.min(depth, 4)}`;
  return tile;
}

const childLines = (node) => node.children.reduce((sum, child) => sum + child.size, 0);
const childShare = (node) => Math.min(childLines(node) / node.size, 1);

/** The children get their share of the area, in the far corner. The rest stands for the node's own lines. */
function interior(node, box) {
  const scale = Math.sqrt(childShare(node));
  const width = Math.min(box.width * scale, box.width - 2 * INSET);
  const height = Math.min(box.height * scale, box.height - TITLE_HEIGHT - INSET);
  return { x: box.x + box.width - INSET - width, y: box.y + box.height - INSET - height, width, height };
}

/** On whole pixels, with one between neighbours. */
function snapped({ x, y, width, height }) {
  const [left, top] = [Math.round(x), Math.round(y)];
  return { x: left, y: top, width: Math.round(x + width) - left - 1, height: Math.round(y + height) - top - 1 };
}

const ARROWS = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowUp: ["y", -1], ArrowDown: ["y", 1] };

const mapEntry = () => byId("map").querySelector("[tabindex='0']");

/** Moves the focus onto the map, and then to the nearest outermost tile, or sibling, in the direction of the arrow. */
function moveOnMap(event) {
  const from = event.target;
  if (!from.box) return mapEntry()?.focus();
  const [axis, sign] = ARROWS[event.key];
  const span = ({ box }, on) => (on === "x" ? [box.x, box.x + box.width] : [box.y, box.y + box.height]);
  const across = axis === "x" ? "y" : "x";
  const gap = (tile) => (sign > 0 ? span(tile, axis)[0] - span(from, axis)[1] : span(from, axis)[0] - span(tile, axis)[1]);
  const shared = (tile) =>
    Math.min(span(tile, across)[1], span(from, across)[1]) - Math.max(span(tile, across)[0], span(from, across)[0]);
  const [next] = [...byId("map").children]
    .filter((tile) => tile.node && (tile.isReachable || tile.node.parent === from.node.parent) && gap(tile) > -0.5 && shared(tile) > 0.5)
    .sort((a, b) => Math.round(gap(a) - gap(b)) || shared(b) - shared(a));
  if (!next) return;
  [from.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}
