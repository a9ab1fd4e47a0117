// Point at things in a frame: click a value, drag over words, or click a region.

const SELECTOR = "data-sitesift-selector";
const HOVERED = "data-sitesift-hovered";
const LONGEST_CLICKED_VALUE = 300;
const AMOUNT = /^(?:[A-Z]{0,2}\p{Sc})?[\d\s.,'–-]+\p{Sc}?$/u;

const textOf = (node) => node.textContent.replace(/\s+/g, " ").trim();

/**
 * Calls `picked({ kind, text, selector, element })` for each pick in the document `page`.
 * `kind()` says what a click means just now: "value" or "region". A drag is always a value.
 */
export function listenForPicks(page, picked, kind = () => "value") {
  const target = (event) => (kind() === "region" ? regionAt(event.target) : valueAt(event.target));
  const tell = (kind, element, text) =>
    picked({ kind, text, element, selector: element.closest(`[${SELECTOR}]`)?.getAttribute(SELECTOR) ?? "" });
  let hovered;

  function hover(element) {
    hovered?.removeAttribute(HOVERED);
    (hovered = element)?.setAttribute(HOVERED, kind());
  }

  function tellDragged() {
    const selection = page.getSelection();
    const words = selection.isCollapsed ? "" : selection.toString().trim();
    if (!words) return false;
    const holder = selection.getRangeAt(0).commonAncestorContainer;
    selection.removeAllRanges();
    tell("value", holder.nodeType === Node.ELEMENT_NODE ? holder : holder.parentElement, words);
    return true;
  }

  page.addEventListener("mouseover", (event) => hover(event.buttons ? null : target(event)));
  page.documentElement.addEventListener("mouseleave", () => hover(null));
  page.addEventListener("mouseup", (event) => {
    if (event.button !== 0 || event.detail > 1 || tellDragged()) return;
    const element = target(event);
    if (element) tell(kind(), element, textOf(element));
  });
}

function valueAt(element) {
  // Shops set a price's sign and cents in elements of their own.
  const isPiece = (piece) => textOf(piece).length < 8 && AMOUNT.test(textOf(piece.parentElement));
  while (element.parentElement && isPiece(element) && textOf(element.parentElement).length < 14) {
    element = element.parentElement;
  }
  const { length } = textOf(element);
  return length && length <= LONGEST_CLICKED_VALUE ? element : null;
}

/** The nearest box that holds more than one line of the page. */
function regionAt(element) {
  const isBlock = (one) => !one.ownerDocument.defaultView.getComputedStyle(one).display.startsWith("inline");
  const blocksIn = (one) => [...one.children].filter((child) => isBlock(child) && textOf(child)).length;
  for (let one = element; one && !one.matches("body, html"); one = one.parentElement) {
    if (blocksIn(one) > 1) return one.hasAttribute(SELECTOR) ? one : null;
  }
  return element.matches(`[${SELECTOR}]:not(body, html)`) ? element : null;
}
