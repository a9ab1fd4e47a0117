// Highlight the values of fields in one framed page, and tell which highlight was clicked.

import { SELECTOR } from "./picking.js";

const STATE = "data-sitesift-field";
const AROUND = "data-sitesift-around"; // The value is an attribute of the element, such as a link's address.
const CURRENT = "data-sitesift-current";
const MARK = "sitesift-mark";
const LONGEST_WRAPPED = 2000; // Of a longer value, the whole element is marked.
const squeezed = (text) => text.normalize().replace(/\s/g, "");

/** The page's own element, where this is one that a highlight has added. */
export const unmarked = (element) => element.closest(`:not(${MARK})`);

export class Marks {
  #page;
  #elements;
  #places = new Map(); // By the element that shows it. A value that runs over several texts has several.

  /** `clicked(place, element)` is called for a click on a highlight. If it gives true, no other listener hears it. */
  constructor(page, clicked) {
    this.#page = page;
    const named = page.querySelectorAll(`[${SELECTOR}]`);
    this.#elements = new Map([...named].map((element) => [element.getAttribute(SELECTOR), element]));
    page.head.append(Object.assign(page.createElement("link"), { rel: "stylesheet", href: new URL("field-marks.css", import.meta.url) }));

    const hear = (event) => {
      const place = this.#placeAt(event.target);
      if (!place || event.button !== 0 || event.detail > 1 || !page.getSelection().isCollapsed) return;
      if (clicked(place, event.target)) event.stopPropagation();
    };
    page.addEventListener("mouseup", hear, true);
  }

  /** Each place is `{ field, row, selector, text }`. The longest are marked first, so that parts lie within wholes. */
  set(places) {
    for (const mark of this.#places.keys()) {
      if (mark.matches(MARK)) mark.replaceWith(...mark.childNodes);
      else for (const name of [STATE, AROUND, CURRENT, "title"]) mark.removeAttribute(name);
    }
    this.#places.clear();
    this.#page.body.normalize();
    for (const place of places.toSorted((one, other) => other.text.length - one.text.length)) this.#add(place);
  }

  /** `look(field)` gives its name, and its state: "on", "off", or "" for no highlight at all. */
  paint(look) {
    for (const [mark, { field }] of this.#places) mark.setAttribute(STATE, look(field).state);
    for (const mark of this.#places.keys()) {
      // A part of a highlighted value is not shown as a value of its own, since a click means the whole.
      const place = this.#placeAt(mark);
      const isPart = place && place !== this.#places.get(mark) && !mark.hasAttribute(AROUND);
      if (isPart) mark.setAttribute(STATE, "");
      if (mark.getAttribute(STATE)) mark.title = look(this.#places.get(mark).field).name;
      else mark.removeAttribute("title");
    }
  }

  /** Ring a field's highlights, or those in one row, and bring the first into view. False if none can be seen. */
  point(field, row) {
    const isMeant = (place) => place.field === field && (row === undefined || place.row === row);
    for (const [mark, place] of this.#places) mark.toggleAttribute(CURRENT, isMeant(place));
    const seen = [...this.#places].filter(([mark]) => mark.checkVisibility());
    seen.sort(([, one], [, other]) => one.row - other.row);
    // An empty cell has no highlight, but its row has.
    const [first] = seen.find(([, place]) => isMeant(place)) ?? seen.find(([, place]) => row && place.row === row) ?? [];
    if (!first) return false;
    const view = this.#page.defaultView;
    const { top, bottom } = first.getBoundingClientRect();
    // scrollIntoView would move the app's own page too.
    if (top < 0 || bottom > view.innerHeight) view.scrollBy(0, top - view.innerHeight / 4);
    return true;
  }

  /** A click on words means the whole value that they are part of, rather than a fragment or the link around them. */
  #placeAt(element) {
    const marks = [];
    for (let one = element; one; one = one.parentElement) if (one.getAttribute(STATE)) marks.push(one);
    return this.#places.get(element.textContent.trim() ? marks.findLast((mark) => !mark.hasAttribute(AROUND)) : marks[0]);
  }

  #add(place) {
    const element = this.#elements.get(place.selector);
    if (!element && this.#elements.size) return;
    const marks = this.#wrapped(element, place.text);
    for (const mark of marks) this.#places.set(mark, place);
    if (marks.length || !element || this.#places.has(element)) return;
    this.#places.set(element, place);
    element.toggleAttribute(AROUND, !squeezed(element.textContent).includes(squeezed(place.text)) || !element.textContent.trim());
  }

  /**
   * Elements of their own around just the value's words. A page of JSON or plain text names no element: there
   * it is the first place where they stand alone and are not yet marked.
   */
  #wrapped(element, text) {
    if (!squeezed(text)) return [];
    const unfit = element ? "svg, select, textarea, style" : MARK;
    const walker = this.#page.createTreeWalker(element ?? this.#page.body, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) if (!walker.currentNode.parentElement.closest(unfit)) nodes.push(walker.currentNode);
    const [start, end] = find(text, nodes.map(({ data }) => data).join(element ? "" : "\n"), !element) ?? [];
    const marks = [];
    let offset = 0;
    for (const node of start === undefined ? [] : nodes) {
      const [from, to] = [Math.max(start - offset, 0), Math.min(end - offset, node.length)];
      offset += node.length + !element;
      if (from >= to || !node.data.slice(from, to).trim()) continue;
      const range = this.#page.createRange();
      range.setStart(node, from);
      range.setEnd(node, to);
      marks.push(this.#page.createElement(MARK));
      range.surroundContents(marks.at(-1));
    }
    return marks;
  }
}

/** Where the value starts and ends in the text, however it is spaced, and as whole words if it stands so. */
function find(value, text, mustStandAlone) {
  const literal = [...squeezed(value)].map((sign) => sign.replace(/[\\^$.*+?()[\]{}|]/, "\\$&")).join("\\s*");
  const forms = mustStandAlone ? [`(?<!\\S)${literal}(?!\\S)`] : [`(?<!\\w)${literal}(?!\\w)`, literal];
  for (const form of value.length > LONGEST_WRAPPED ? [] : forms) {
    const found = new RegExp(form).exec(text);
    if (found) return [found.index, found.index + found[0].length];
  }
  return null;
}
