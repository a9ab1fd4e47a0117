// Point at things in a frame: click a value or a part of the page, or drag over words.

export const SELECTOR = "data-sitesift-selector";
const HOVERED = "data-sitesift-hovered";
const LONGEST_CLICKED_VALUE = 300;
const AMOUNT = /^(?:[A-Z]{0,2}\p{Sc})?[\d\s.,'–-]+\p{Sc}?$/u;

export const textOf = (node) => node.textContent.replace(/\s+/g, " ").trim();
export const selectorOf = (element) => element.closest(`[${SELECTOR}]`)?.getAttribute(SELECTOR) ?? "";

/**
 * Calls `picked({ kind, text, selector, element, clicked })` for each pick in the document `page`.
 * `targetAt(clicked)` says what a click means just now, as `{ kind, element }`. A drag is always a value.
 */
export function listenForPicks(page, picked, targetAt = valueTarget) {
  const tell = ({ kind, element }, text, clicked) =>
    picked({ kind, text, element, clicked, selector: selectorOf(element) });
  let hovered;

  function hover(target) {
    hovered?.removeAttribute(HOVERED);
    (hovered = target?.element)?.setAttribute(HOVERED, target.kind);
  }

  function tellDragged() {
    const selection = page.getSelection();
    const words = selection.isCollapsed ? "" : selection.toString().trim();
    if (!words) return false;
    const holder = selection.getRangeAt(0).commonAncestorContainer;
    const element = holder.nodeType === Node.ELEMENT_NODE ? holder : holder.parentElement;
    selection.removeAllRanges();
    tell({ kind: "value", element }, words, element);
    return true;
  }

  page.addEventListener("mouseover", (event) => hover(event.buttons ? null : targetAt(pointedAt(event))));
  page.documentElement.addEventListener("mouseleave", () => hover(null));
  page.addEventListener("mouseup", (event) => {
    if (event.button !== 0 || event.detail > 1 || tellDragged()) return;
    const clicked = pointedAt(event);
    const target = targetAt(clicked);
    hover(null); // A finger never leaves.
    if (target) tell(target, textOf(target.element), clicked);
  });
}

/** Pages lay empty links and shades over their text, and the text is what is meant. */
function pointedAt({ target, clientX, clientY }) {
  if (target.closest("img, svg") || textOf(target)) return target;
  return target.ownerDocument.elementsFromPoint(clientX, clientY).find(textOf) ?? target;
}

export function valueTarget(element) {
  // Shops set a price's sign and cents in elements of their own.
  const isPiece = (piece) => textOf(piece).length < 8 && AMOUNT.test(textOf(piece.parentElement));
  while (element.parentElement && isPiece(element) && textOf(element.parentElement).length < 14) {
    element = element.parentElement;
  }
  const { length } = textOf(element);
  return length && length <= LONGEST_CLICKED_VALUE ? { kind: "value", element } : null;
}
