// The state as an address, such as `#shop/cart.py::pay?tab=impact&show=source,test`, for Back, Reload and bookmarks.

const MAX_DEPTH_OFFERED = 6;
const MAX_KEY_CHARS = 5000;
const TAB_NAMES = ["details", "impact", "prompts"];
const DEFAULT_SHELVES = files.some((file) => file.shelf === "source") ? ["source"] : Object.keys(SHELVES);

/** What is at its default is left out. */
function addressOf({ selected, scope, shelves, tab, subject, depth, isStrict, prompt }) {
  const shown = Object.keys(SHELVES).filter((shelf) => shelves.has(shelf)).join();
  const settings = {
    tab: tab !== "details" && tab,
    of: tab === "impact" && subject !== selected && subject.key,
    map: scope !== scopeOf(selected) && scope.key,
    show: shown !== DEFAULT_SHELVES.join() && shown,
    depth: depth !== DATA.depth && depth,
    strict: isStrict && "1",
    prompt: prompt !== DATA.prompts[0] && prompt.time,
  };
  const pairs = Object.entries(settings).filter(([, value]) => value !== false);
  const query = pairs.map(([name, value]) => `${name}=${escaped(String(value))}`).join("&");
  return hashOf(selected) + (query && `?${query}`);
}

/** `missing` is what the address names and the page lacks. */
function stateOf(address) {
  const [, place, query] = address.match(/^#?([^?]*)\??(.*)/);
  const settings = new URLSearchParams(query);
  const keys = [unescaped(place), settings.get("of")];
  const selected = nearestNode(keys[0]);
  const depth = Number(settings.get("depth"));
  const scope = nodes.get(settings.get("map"));
  const shelves = new Set(settings.get("show")?.split(",") ?? DEFAULT_SHELVES);
  if (!settings.has("show")) reveal(selected, shelves);
  return {
    selected,
    /** The folder or file that fills the map. */
    scope: scopeOf(scope ?? selected),
    shelves,
    tab: TAB_NAMES.find((tab) => tab === settings.get("tab")) ?? "details",
    subject: keys[1] === null ? selected : nearestNode(keys[1]),
    depth: Number.isInteger(depth) && depth >= 1 && depth <= MAX_DEPTH_OFFERED ? depth : DATA.depth,
    isStrict: settings.has("strict"),
    prompt: DATA.prompts.find((prompt) => String(prompt.time) === settings.get("prompt")) ?? DATA.prompts[0],
    missing: keys.find((key) => key !== null && !nodes.has(key)),
  };
}

function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** For a link from an older page: the type, file or folder that held it. */
function nearestNode(key) {
  for (let end = Math.min(key.length, MAX_KEY_CHARS); end > 0; end--) {
    const holder = (end === key.length || key[end - 1] === "/" || ".:#".includes(key[end])) && nodes.get(key.slice(0, end));
    if (holder) return holder;
  }
  return root;
}
