// Building elements. Strings only ever become text nodes, so nothing from the repository is read as markup.

const PAGE_ROWS = 50;

const byId = (id) => document.getElementById(id);

/** `spec` is a tag with classes, such as "a.row". Children that are false, null or "" are left out. */
function el(spec, properties = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, ...children);
}

function fill(element, ...children) {
  if (children.length) element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

const text = (spec, ...children) => el(spec, {}, ...children);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const heading = (title, count) => text("h3", title, text("span.count", number(count)));

function badge(kind) {
  const letters = { folder: "/", file: "≡", function: "ƒ", constant: "k", block: "·", section: "#" };
  const isType = !(kind in letters) && kind !== "method" && kind !== "test";
  const letter = letters[kind] ?? (isType ? kind[0].toUpperCase() : kind[0]);
  return el(`span.badge.${isType ? "type" : kind}`, { title: kind, ariaHidden: "true" }, letter);
}

/** A link to a node: its name, a second line, and something at the far end. */
function nodeRow(node, detail, end, name = node.qualified) {
  const lines = text("span.lines", text("span.name", name), detail && text("span.detail", text("bdi", detail)));
  return el("a.row", { href: hashOf(node), title: node.target }, badge(node.kind), lines, end);
}

/** Draws a page of rows at a time, so that thousands of callers cost no more than fifty. */
function pagedList(items, draw, size = PAGE_ROWS) {
  const list = text("div.list");
  const more = el("button.more", { type: "button", onclick: () => addPage()?.focus() });
  let shown = 0;
  function addPage() {
    const rows = items.slice(shown, shown + (shown ? PAGE_ROWS * 4 : size)).map(draw);
    shown += rows.length;
    more.remove();
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    list.append(...rows, ...(shown < items.length ? [more] : []));
    return rows[0];
  }
  addPage();
  return list;
}
