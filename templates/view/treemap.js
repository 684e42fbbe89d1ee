// Squarified treemap layout (Bruls, Huizing and van Wijk, 2000).

/** `[node, box]` for each node with a size, filling `box`, which is `{x, y, width, height}`. */
function squarify(members, box) {
  const waiting = members.filter((node) => node.size > 0).sort((a, b) => b.size - a.size);
  const scale = (box.width * box.height) / waiting.reduce((sum, node) => sum + node.size, 0);
  const areas = waiting.map((node) => node.size * scale);
  const placed = [];
  let { x, y, width, height } = box;
  for (let first = 0; first < waiting.length; ) {
    const isColumn = width >= height;
    const side = isColumn ? height : width;
    const { last, area } = bestStrip(areas, first, side);
    const thickness = area / side;
    for (let offset = 0; first <= last; first++) {
      const length = areas[first] / thickness;
      const tile = isColumn
        ? { x, y: y + offset, width: thickness, height: length }
        : { x: x + offset, y, width: length, height: thickness };
      placed.push([waiting[first], tile]);
      offset += length;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return placed;
}

/** A strip along `side` takes tiles for as long as its worst aspect ratio improves. */
function bestStrip(areas, first, side) {
  const worst = (area, last) => Math.max((side * side * areas[first]) / area ** 2, area ** 2 / (side * side * areas[last]));
  let [last, area] = [first, areas[first]];
  while (last + 1 < areas.length && worst(area + areas[last + 1], last + 1) <= worst(area, last)) area += areas[++last];
  return { last, area };
}
