// An overlay is `{levels, legend, noun}`: a map from nodes to a level of colour, 0 being the strongest, and their names.

const FORMS = { body: [0, "code"], line: [2, "one line"], pointer: [3, "sent earlier"] };
const MAX_MARK_LEVEL = 3;

function impactOverlay(subject, depth, isStrict) {
  const starts = symbolsOf(subject);
  const reached = reach(starts, depth, isStrict);
  const levels = new Map([...reached].map(([symbol, step]) => [symbol, Math.min(step.depth, MAX_MARK_LEVEL)]));
  for (const node of [subject, ...starts]) levels.set(node, 0);
  const legend = ["changed", "depth 1", "depth 2", depth > MAX_MARK_LEVEL ? "depth 3 or more" : "depth 3"];
  return { subject, reached, levels, legend: [...legend.slice(0, depth + 1).entries()] };
}

const nodeOfItem = (item) => symbols[item.symbol] ?? files[item.file];

function promptOverlay(prompt) {
  const levels = new Map();
  for (const item of prompt.items) {
    const node = nodeOfItem(item);
    if (node) levels.set(node, Math.min(FORMS[item.form][0], levels.get(node) ?? MAX_MARK_LEVEL));
  }
  return { levels, legend: Object.values(FORMS) };
}

/** Each holder takes the strongest level in it, and counts what is drawn there. */
function marksOf(overlay) {
  const marks = new Map();
  for (const [marked, level] of overlay.levels) {
    if (marked.file?.size === 0) continue;
    const counts = !overlay.reached || overlay.reached.has(marked);
    for (let node = marked; node; node = node.parent) {
      const mark = marks.get(node) ?? { level, count: 0, isOwn: false };
      marks.set(node, mark);
      mark.level = Math.min(mark.level, level);
      mark.count += counts;
      mark.isOwn ||= node === marked;
    }
  }
  return marks;
}
