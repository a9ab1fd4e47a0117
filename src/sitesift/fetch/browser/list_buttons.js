// Find what could be pressed just after a list. Which of it says "load more" is for the lexicon to tell.

const MAX_TEXTS_BEFORE_BUTTON = 20;
const OPENS_SOMETHING = "[aria-haspopup]:not([aria-haspopup=false]), [target=_blank], [download]";
const UNFOLDS_TEXT = "[class*=read-more i], [class*=readmore i]";
const HEADING = "h1, h2, h3, h4, h5, h6";
const BUTTON = "button, a, input[type=button], input[type=submit], [role=button], [onclick]";

function* nodesAfter(row, asideWords) {
  function* within(node) {
    const isApart = isElement(node) && (isAside(node, asideWords) || node.matches("body > footer, dialog"));
    if (isApart || (isElement(node) && !isShown(node))) return;
    yield node;
    if (isElement(node)) for (const child of childrenOf(node)) yield* within(child);
  }
  for (const node of lineage(row).slice(0, -2)) {
    const siblings = nodesIn(parentOf(node));
    for (const sibling of siblings.slice(siblings.indexOf(node) + 1)) yield* within(sibling);
  }
}

// Whether it is in one of several like boxes that share the list's rows, as an item's own "Show more" is.
function isInAnItem(button, list) {
  const around = new Set(lineage(button));
  const box = lineage(list.last).slice(1).find((each) => around.has(each));
  return 2 * list.shown.filter((row) => lineage(row.element).includes(box)).length <= list.shown.length;
}

const labelOf = (element) => textOf(element) || element.value || element.getAttribute("aria-label") || "";

// Whether it has a box to itself with one of these texts, as a description's "Show more" has.
function unfolds(button, longTexts, list) {
  if (!longTexts.length) return false;
  const box = lineage(button).find((each) => textOf(each).length > textOf(button).length);
  return !lineage(list.last).includes(box) && longTexts.some((text) => lineage(text).includes(box));
}

const isClipped = (element) => /hidden|clip/.test(getComputedStyle(element).overflowY)
  && element.scrollHeight > 1.5 * element.clientHeight;

// Whatever could be pressed between the list's end and the next heading or paragraph.
function buttonsAfter(list, {asideWords, maxLabelLength, maxCaptionLength}) {
  if (!list.last?.isConnected) return [];
  const found = new Set();
  // The button may be built like a row.
  const isRow = textOf(list.last).length <= maxLabelLength && list.shown.length > 2
    && (shapeOf(list.last) !== shapeOf(list.shown[0].element)
      || firstClass(list.last) !== firstClass(list.shown[0].element) || !shapeOf(list.last));
  if (isRow) {
    const inner = list.last.querySelector(BUTTON);
    found.add(inner && labelOf(inner) === textOf(list.last) ? inner : list.last);
  }
  const longTexts = [], aroundList = new Set(lineage(list.last));
  let texts = 0;
  for (const node of nodesAfter(list.last, asideWords)) {
    const text = node.nodeType === Node.TEXT_NODE ? node.data.trim() : "";
    if (isElement(node) && node.matches(BUTTON) && !unfolds(node, longTexts, list)) found.add(node);
    if (!text) continue;
    const around = lineage(parentOf(node)), button = around.slice(0, 4).find((each) => each.matches(BUTTON));
    const isHeading = !button && around.some((each) => each.matches(HEADING));
    if (isHeading || text.length > MAX_ROW_WEIGHT || ++texts > MAX_TEXTS_BEFORE_BUTTON) break;
    if (text.length > maxCaptionLength) {
      if (around.some((each) => !aroundList.has(each) && isClipped(each))) break;
      longTexts.push(parentOf(node));
    } else if (!unfolds(button ?? around[0], longTexts, list)) {
      found.add(button ?? around[0]);
    }
  }
  return [...found].filter((each) => !each.matches(`${OPENS_SOMETHING}, ${UNFOLDS_TEXT}`))
    .map((element) => ({element, list}));
}

function describeButton({element, list}, maxLabelLength) {
  const href = element.localName === "a" ? (element.getAttribute("href") ?? "").trim() : "";
  return {
    label: String(labelOf(element)).slice(0, maxLabelLength + 1),
    url: href && !/^(#|javascript:)/i.test(href) ? element.href : "",
    submits: Boolean(element.form) && element.type === "submit",
    is_disabled: element.matches(":disabled, .disabled, [aria-disabled=true], [aria-busy=true]"),
    is_in_item: isInAnItem(element, list),
  };
}
