// Highlight the values of fields in one framed page, and tell which highlight was clicked.

const STATE = "data-sitesift-field";
const AROUND = "data-sitesift-around"; // The value is an attribute of the element, such as a link's address.
const CURRENT = "data-sitesift-current";
const squeezed = (text) => text.normalize().replace(/\s/g, "");

/** A click on words means the words, rather than the link around them. */
function markAt(element) {
  const shown = `:is([${STATE}="on"], [${STATE}="off"])`;
  const ofWords = element.textContent.trim() ? element.closest(`${shown}:not([${AROUND}])`) : null;
  return ofWords ?? (element.textContent.trim() && !element.matches(shown) ? null : element.closest(shown));
}

export class Marks {
  #page;
  #elements;
  #owners = new Map();

  /** `clicked(field)` is called for a click on a highlight, which no other listener then hears. */
  constructor(page, clicked) {
    this.#page = page;
    const named = page.querySelectorAll("[data-sitesift-selector]");
    this.#elements = new Map([...named].map((element) => [element.dataset.sitesiftSelector, element]));
    page.head.append(Object.assign(page.createElement("link"), { rel: "stylesheet", href: new URL("field-marks.css", import.meta.url) }));

    const hear = (event) => {
      const mark = markAt(event.target);
      if (!mark || event.button !== 0 || !page.getSelection().isCollapsed) return;
      event.stopPropagation();
      clicked(this.#owners.get(mark));
    };
    page.addEventListener("mouseup", hear, true);
  }

  /** `field` is any object that stands for the field. */
  add(field, selector, text) {
    const element = this.#elements.get(selector);
    if (!element && this.#elements.size) return;
    const mark = this.#wrapped(element, text) ?? element;
    if (!mark || this.#owners.has(mark)) return;
    this.#owners.set(mark, field);
    mark.toggleAttribute(AROUND, !squeezed(mark.textContent).includes(squeezed(text)) || !mark.textContent.trim());
  }

  /** `look(field)` gives its name, and its state: "on", "off", or "" for no highlight at all. */
  paint(look) {
    for (const [mark, field] of this.#owners) {
      const { name, state } = look(field);
      mark.setAttribute(STATE, state);
      mark.title = state ? name : "";
    }
  }

  /** Ring a field's highlights, and bring the first into view. False if none can be seen. */
  point(field) {
    for (const [mark, owner] of this.#owners) mark.toggleAttribute(CURRENT, owner === field);
    const [first] = [...this.#owners].find(([mark, owner]) => owner === field && mark.checkVisibility()) ?? [];
    if (!first) return false;
    const view = this.#page.defaultView;
    const { top, bottom } = first.getBoundingClientRect();
    // scrollIntoView would move the app's own page too.
    if (top < 0 || bottom > view.innerHeight) view.scrollBy(0, top - view.innerHeight / 4);
    return true;
  }

  /**
   * Where the value is part of one text, an element of its own around just those words. A page of JSON or
   * plain text names no element: there it is the first place where they stand alone and are not yet marked.
   */
  #wrapped(element, text) {
    if (!text) return null;
    const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/ /g, "\\s+");
    const words = new RegExp(element ? literal : `(?<!\\S)${literal}(?!\\S)`);
    const unfit = element ? "svg, select, textarea, style" : "sitesift-mark";
    const texts = this.#page.createTreeWalker(element ?? this.#page.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode()); ) {
      const found = words.exec(node.data);
      if (!found || node.parentElement.closest(unfit)) continue;
      const range = this.#page.createRange();
      range.setStart(node, found.index);
      range.setEnd(node, found.index + found[0].length);
      const mark = this.#page.createElement("sitesift-mark");
      range.surroundContents(mark);
      return mark;
    }
    return null;
  }
}
