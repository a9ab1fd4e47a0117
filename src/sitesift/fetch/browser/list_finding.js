// Find a page's lists by their layout: the elements that repeat, and hold much of its text.

const MAX_LISTS = 3;
const MIN_WEIGHT_SHARE = 0.25; // Of the heaviest list. Lighter ones are filters, tags and the like.
const MAX_ROW_WEIGHT = 200; // Characters. Many short rows outweigh a few long sections.
const NO_TEXT = "script, style, template, noscript, svg, select";
const FRAME = `nav, dialog, body > header, body > footer, [role=navigation], [role=menu], [role=menubar],
  [role=banner], [role=contentinfo], [role=dialog], [role=tablist]`;
const NO_ROW = "td, th, b, i, em, strong, label, button, h1, h2";

const lineage = (node) => [...lineageOf(node)];
const nodesIn = (element) => [...childrenOf(element)];
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
const isShown = (element) => !element.matches(NO_TEXT)
  && (isDrawn(element) || getComputedStyle(element).display === "contents");
const rawText = (node) => node.nodeType === Node.TEXT_NODE ? node.data
  : isElement(node) && isShown(node) ? nodesIn(node).map(rawText).join(" ") : "";
const textOf = (node) => rawText(node).replace(/\s+/g, " ").trim();
const firstClass = (element) => (element.classList[0] ?? "").replace(/\d+/g, "");
const shapeOf = (element) => nodesIn(element).filter(isElement).slice(0, 3).map((each) => each.localName).join();
const isAside = (element, asideWords) => element.localName === "aside"
  || namesOf(element).toLowerCase().split(/[^a-z]+/).some((word) => asideWords.has(word));
const counts = (values) => values.reduce((found, each) => found.set(each, (found.get(each) ?? 0) + 1), new Map());
const commonest = (values) => Math.max(...counts(values).values());

// The elements that show something, by their path. A list may be spread over several like containers.
const containerNames = new WeakMap(); // Kept, since a container's class changes while it loads.
function seriesByPath(asideWords) {
  const series = new Map();
  (function measure(element, path, isApart) {
    if (!containerNames.has(element)) {
      containerNames.set(element, `${firstClass(element)}#${element.getAttribute("id")?.replace(/\d+/g, "")}`);
    }
    let length = element.localName === "img" ? 1 : 0;
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.TEXT_NODE) length += child.data.trim().length;
      if (!isElement(child) || !isShown(child) || child.matches(FRAME)) continue;
      const own = measure(child, `${path}/${child.localName}`, isApart || isAside(child, asideWords));
      length += own;
      if (!own || child.matches(NO_ROW)) continue;
      const key = `${path}.${containerNames.get(element)}/${child.localName}`;
      if (!series.has(key)) series.set(key, []);
      series.get(key).push({element: child, container: element, length: own, isApart});
    }
    return length;
  })(document.body, "", false);
  return series;
}

function weightOf(rows) {
  const elements = rows.map((row) => row.element);
  const total = rows.reduce((sum, row) => sum + row.length, 0), mean = total / rows.length;
  if (commonest(rows.map((row) => row.container)) < 2) return 0;
  const alike = Math.max(commonest(elements.map(firstClass)), commonest(elements.map(shapeOf)));
  const isLayout = alike < Math.max(2, rows.length / 2) || rows.some((row) => row.length > 0.8 * total);
  const isProse = elements[0].localName === "p" && mean > MAX_ROW_WEIGHT / 2;
  if (isLayout || isProse) return 0;
  const isFilter = mean < 40 && elements[0].querySelector("[type=checkbox], [type=radio]");
  const weight = rows.reduce((sum, row) => sum + Math.min(row.length, MAX_ROW_WEIGHT), 0);
  return weight * (rows[0].isApart ? 0.1 : 1) * (isFilter ? 0.3 : 1);
}

// The heaviest lists, less those that are only the parts of another's rows.
function findLists(series) {
  const weighed = [...series].map(([path, rows]) => ({path, rows, weight: weightOf(rows)}));
  weighed.sort((one, other) => other.weight - one.weight);
  const found = [];
  for (const list of weighed.filter((each) => each.weight > MIN_WEIGHT_SHARE * weighed[0].weight)) {
    const around = new Set(lineage(list.rows[0].container));
    const isPart = found.some(({rows}) => rows.length > 2 && rows.some((row) => around.has(row.element)));
    if (!isPart && found.length < MAX_LISTS) found.push(list);
  }
  return found;
}

const kindOf = (row) => `${row.localName}.${firstClass(row) || shapeOf(row)}`;

// A later batch may come in a box of its own, and so under a path that the page did not have at first.
function rowsOf(list, series, firstPaths) {
  const isBatch = (path, [row]) => !firstPaths.has(path) && !row.isApart && kindOf(row.element) === list.kind;
  return [...series].flatMap(([path, rows]) => (path === list.path || isBatch(path, rows) ? rows : []));
}
