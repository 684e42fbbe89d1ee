// The tree of folders, files and symbols.

const DATA = JSON.parse(byId("data").textContent);
const SHELVES = { source: "Source", test: "Tests", other: "Docs and other" };

const nodes = new Map();

function addNode(parent, facts) {
  const node = { parent, children: [], level: parent ? parent.level + 1 : 0, key: facts.target, ...facts };
  for (let repeat = 2; nodes.has(node.key); repeat++) node.key = `${facts.target}#${repeat}`;
  nodes.set(node.key, node);
  parent?.children.push(node);
  return node;
}

const root = addNode(null, { kind: "folder", name: DATA.name, qualified: DATA.name, path: "", target: "" });

function folderOf(path) {
  const folder = path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
  const name = folder.split("/").at(-2);
  return (
    nodes.get(folder) ?? addNode(folderOf(folder), { kind: "folder", name, qualified: name, path: folder, target: folder })
  );
}

const files = DATA.files.map(([path, language, role, lines, family]) => {
  const name = path.split("/").at(-1);
  const shelf = role in SHELVES ? role : "other";
  const facts = { kind: "file", name, qualified: name, path, target: path, language, role, lines, family, shelf };
  const file = addNode(folderOf(path), facts);
  return Object.assign(file, { file, size: Math.max(lines, 1) });
});

const symbols = [];
for (const [fileAt, parentAt, name, qualified, kind, start, end, signature, doc, isTest] of DATA.symbols) {
  const file = files[fileAt];
  const { path } = file;
  const target = kind === "block" ? `${path}:${start}-${end}` : `${path}::${qualified}`;
  const facts = { kind, name, qualified, path, target, file, start, end, signature, doc, isTest };
  const lines = end - start + 1;
  symbols.push(addNode(symbols[parentAt] ?? file, { ...facts, lines, size: lines, into: [], from: [] }));
}

const isSymbol = (node) => "start" in node;
const escaped = (text) => encodeURIComponent(text.toWellFormed()).replace(/%2F|%3A|%2C/g, decodeURIComponent);
const hashOf = (node) => `#${escaped(node.key)}`;
const placeOf = (node) => (isSymbol(node) ? `${node.path}:${node.start}` : node.path);
const scopeOf = (node) => node.file ?? node;
const isTestCode = (node) => Boolean(node.isTest) || scopeOf(node).shelf === "test";

function lineage(node) {
  return node ? [...lineage(node.parent), node] : [];
}

function holds(outer, node) {
  while (node.level > outer.level) node = node.parent;
  return node === outer;
}

function commonFolder(members) {
  let folder = members[0] ?? root;
  while (folder.kind !== "folder" || !members.every((member) => holds(folder, member))) folder = folder.parent;
  return folder;
}

/** The node and everything in it. */
function within(node, found = []) {
  found.push(node);
  for (const child of node.children) within(child, found);
  return found;
}

/** Switches on the node's kinds of file, if none of them is on. */
function reveal(node, shelves) {
  const inside = within(scopeOf(node)).filter((each) => each.kind === "file");
  if (!inside.some((file) => shelves.has(file.shelf))) for (const file of inside) shelves.add(file.shelf);
}

/** Gives each folder the lines of its files, and the size and common shelf of those on `shelves`. */
function weigh(folder, shelves) {
  folder.size = folder.lines = 0;
  for (const child of folder.children) {
    if (child.kind === "folder") weigh(child, shelves);
    else child.size = shelves.has(child.shelf) ? Math.max(child.lines, 1) : 0;
    folder.size += child.size;
    folder.lines += child.lines;
  }
  const shown = new Set(folder.children.filter((child) => child.size > 0).map((child) => child.shelf));
  folder.shelf = shown.size === 1 ? [...shown][0] : null;
}
