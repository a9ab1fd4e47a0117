// The previewed page of the Add screen: what a click on it means, and what is highlighted.

import { SELECTOR, textOf, valueTarget } from "./picking.js";

const PICKED = "data-sitesift-picked";
const LONGEST_LIKELY_VALUE = 80;

export class PickedPage {
  #page;
  #bySelector;
  #lists;
  #choices;

  /** `choices` and `lists` are as web/picker/highlights.py gives them. */
  constructor(page, { choices, lists }) {
    const elements = page.querySelectorAll(`[${SELECTOR}]`);
    this.#page = page;
    this.#bySelector = new Map([...elements].map((one) => [one.getAttribute(SELECTOR), one]));
    this.#choices = choices;
    this.#lists = lists
      .map(({ container, items }) => ({ container: this.at(container), items: this.all(items) }))
      .filter(({ container }) => container);
  }

  at(selector) {
    return this.#bySelector.get(selector);
  }

  all(selectors = []) {
    return selectors.map((selector) => this.at(selector)).filter(Boolean);
  }

  /** The elements that a choice follows. */
  elementsOf(choice) {
    const elements = this.all(this.#choices[choice]);
    return choice === "price" ? elements.map((one) => valueTarget(one)?.element ?? one) : elements;
  }

  #isList(element) {
    return this.#lists.some(({ container }) => container === element);
  }

  /** A list if the click is in one, or else a value if it is on a few words, or else a region. */
  targetAt(element) {
    const value = valueTarget(element);
    const isValue =
      value &&
      textOf(value.element).length <= LONGEST_LIKELY_VALUE &&
      blocksIn(value.element).length < 2 &&
      !element.closest("h2, h3, h4, h5, h6");
    return this.#listAt(element) ?? (isValue ? value : this.regionAt(element));
  }

  /** A list, or the nearest box of several lines, or just the paragraph if its box is most of the page. */
  regionAt(element) {
    const boxes = lineage(element).filter(isPart);
    const block = boxes.find((one) => isBlock(one) && textOf(one));
    const around = boxes.find((one) => blocksIn(one).length > 1);
    const isMostOfPage = around && 2 * around.innerText?.length > this.#page.body.innerText.length;
    const box = !around || (isMostOfPage && block?.matches("p, blockquote, pre")) ? block : around;
    return this.#listAt(element) ?? (box ? this.asTarget(box) : null);
  }

  asTarget(element) {
    return { kind: this.#isList(element) ? "list" : "region", element };
  }

  #listAt(element) {
    const around = this.#lists.filter(({ container }) => container.contains(element));
    const list =
      around.find(({ items }) => items.some((item) => item.contains(element))) ??
      around.find(({ items }) => items.some((item) => element.contains(item))); // Between its items.
    return list && { kind: "list", element: list.container };
  }

  /** What Wider and Narrower step through: the parts around a click, each with more text than the last. */
  extentsAround(clicked, picked) {
    const extents = [];
    const rank = (one) => (one === picked ? 2 : this.#isList(one) ? 1 : 0); // Among those with one text.
    for (const one of lineage(innermost(picked.contains(clicked) ? clicked : picked))) {
      if (!rank(one) && !(isPart(one) && textOf(one))) continue;
      if (!extents.length || textOf(one) !== textOf(extents.at(-1))) extents.push(one);
      else if (rank(one) > rank(extents.at(-1))) extents.splice(-1, 1, one);
    }
    return extents;
  }

  /** The part beside this one. After the last comes the first. */
  partAfter(element) {
    const own = lineage(element).findLast((one) => textOf(one) === textOf(element));
    const parts = own.parentElement ? blocksIn(own.parentElement).filter(isPart) : [];
    const next = parts[(parts.indexOf(own) + 1) % parts.length];
    if (!next || next === own) return undefined;
    const fills = ({ container }) => next.contains(container) && textOf(container) === textOf(next);
    return this.#lists.find(fills)?.container ?? next;
  }

  /** `marks` are pairs of an element and how it looks: see frame.css. */
  highlight(marks) {
    for (const element of this.#page.querySelectorAll(`[${PICKED}]`)) element.removeAttribute(PICKED);
    for (const [element, look] of marks) element?.setAttribute(PICKED, look);
  }

  /** Scroll to the first highlighted text, unless some is in sight. Only the frame moves. */
  reveal() {
    const view = this.#page.defaultView;
    const lines = [...this.#page.querySelectorAll(`[${PICKED}]`)].map(firstLineOf).filter(Boolean);
    const isInSight = ({ top, bottom }) => top >= 0 && bottom <= view.innerHeight * 0.85;
    if (lines.length && !lines.some(isInSight)) view.scrollBy(0, lines[0].top - view.innerHeight / 4);
  }
}

/** Where its text begins, which may be far below a picture. */
function firstLineOf(element) {
  const texts = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const range = element.ownerDocument.createRange();
  while (texts.nextNode()) {
    range.selectNode(texts.currentNode);
    const [line] = range.getClientRects();
    if (line && textOf(texts.currentNode)) return line;
  }
  return null;
}

const isPart = (one) => one.matches(`[${SELECTOR}]:not(body, html)`);
const isBlock = (one) => !one.ownerDocument.defaultView.getComputedStyle(one).display.startsWith("inline");
const blocksIn = (one) =>
  [...one.children].filter((child) => child.checkVisibility() && isBlock(child) && textOf(child));
const lineage = (one) => (one ? [one, ...lineage(one.parentElement)] : []);

/** Down through the children with the most text, so that a click on a margin can be narrowed too. */
function innermost(element) {
  const [largest] = blocksIn(element).sort((one, other) => textOf(other).length - textOf(one).length);
  return largest ? innermost(largest) : element;
}
