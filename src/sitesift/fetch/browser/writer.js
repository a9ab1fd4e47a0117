// Write an element's markup as it is drawn: with its shadow roots in place, and its styles marked.

const NEVER_DRAWN = "script, style, link, meta, template, noscript, input[type=hidden]";
// In a frame or a shadow root, these would act on the whole page once it is one document.
const ACTS_ON_THE_PAGE = "script, style, link, base, template, noscript, meta:not([itemprop]), title:not(svg *)";
const ADDRESSES = /^(href|src|poster|action|formaction|data-(src|lazy-src|original|lazy))$/;
// A parser ends one of these where it meets another, so the inner one gets the name on the right.
const NEVER_NESTED = { a: "span", button: "span", form: "div", li: "div", dd: "div", dt: "div" };
const TABLE_PARTS = new Set(["caption", "tbody", "td", "tfoot", "th", "thead", "tr"]);
// A parser drops these, or else all that is around or after them.
const STAND_INS = { html: "div", body: "div", frame: "iframe", frameset: "div", plaintext: "pre", xmp: "pre" };

const escaped = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

// What the computed style does to an element's text, if anything.
function styleOf(element, marks) {
  const style = getComputedStyle(element);
  if (style.display === "none" || style.visibility !== "visible") return marks.concealed;
  return style.textDecorationLine.includes("line-through") ? marks.struck : null;
}

const absolute = (address) =>
  /^\s*(#|$)/.test(address) ? address : (URL.parse(address, document.baseURI)?.href ?? address);

function withAbsoluteAddresses(name, value) {
  if (ADDRESSES.test(name)) return absolute(value);
  if (!name.endsWith("srcset")) return value;
  return value.replace(/([^\s,]\S*[^\s,])(,+\s|\s+[^,]*|,*$)/g, (_, address, size) => absolute(address) + size);
}

// A `place` says where a node stands: which elements are `open` around it, whether it is `inPart`
// (a frame or a shadow host), and whether its style `isSettled` by an element around it.
class Writer {
  pieces = []; // Markup, and an object in the place of each frame's content.
  #blocks = 0;

  constructor(options, changed) {
    Object.assign(this, options);
    this.voids = new Set(options.voids.split(" "));
    this.blocks = new Set(options.blocks.split(" "));
    this.holders = new Set(changed.flatMap((element) => [...lineageOf(element)]));
  }

  write(node, place) {
    if (node.nodeType === Node.TEXT_NODE) this.pieces.push(escaped(node.data));
    if (node.nodeType !== Node.ELEMENT_NODE || isConsentDialog(node, this.platforms)) return;
    const isThePages = !this.isFrame && node.getRootNode() === document;
    if (!isThePages && node.matches(ACTS_ON_THE_PAGE)) return;
    const isAsItStands = !(place.inPart || this.holders.has(node)) || node.matches("script, style, template, noscript");
    if (isAsItStands) this.pieces.push(node.outerHTML);
    else this.#writeElement(node, place);
  }

  writeChildren(element, place) {
    for (const child of childrenOf(element)) this.write(child, place);
    if (!element.shadowRoot) return;
    // What has no slot is not drawn, but data needs none.
    for (const child of element.children) {
      if (!child.assignedSlot && child.matches(NEVER_DRAWN)) this.write(child, place);
    }
  }

  #writeElement(element, place) {
    const isRoot = element === document.documentElement || element === document.body;
    const style = isRoot || place.isSettled || element.matches(NEVER_DRAWN) ? null : styleOf(element, this.marks);
    if (element instanceof HTMLSlotElement && place.inPart && !style) return this.writeChildren(element, place);

    let name = isRoot ? element.localName.replace("frameset", "body") : this.#nameOf(element, place.open);
    const start = this.pieces.push("") - 1;
    const blocksBefore = this.#blocks;
    if (name !== "iframe") {
      const isList = /^(ul|ol|menu|dl)$/.test(name);
      const open = isList ? place.open.filter((each) => !/^(li|dd|dt)$/.test(each)) : place.open;
      this.writeChildren(element, {
        open: Object.hasOwn(NEVER_NESTED, name) || name === "table" ? [...open, name] : open,
        inPart: place.inPart || Boolean(element.shadowRoot),
        isSettled: place.isSettled || style === this.marks.concealed || name === "svg" || name === "head",
      });
    }
    if (name === "p" && this.#blocks > blocksBefore) name = "div"; // A parser ends a paragraph at a block.
    if (this.blocks.has(name)) this.#blocks++;
    const mark = element === document.documentElement ? this.marks.computed : style;
    this.pieces[start] = `<${name}${this.#attributesOf(element, mark)}>`;
    if (!this.voids.has(name)) this.pieces.push(`</${name}>`);

    const frame = this.frames.indexOf(element);
    if (frame < 0) return;
    this.#blocks++;
    this.pieces.push({ frame, open: place.open, id: element.id, classes: element.className });
  }

  #nameOf({ localName: name }, open) {
    if (open.includes(name) && name !== "table") return NEVER_NESTED[name];
    if (TABLE_PARTS.has(name) && !open.includes("table")) return "div";
    return Object.hasOwn(STAND_INS, name) ? STAND_INS[name] : name;
  }

  #attributesOf(element, style) {
    let markup = "";
    for (const name of element.getAttributeNames()) {
      if (name === this.marks.style) continue;
      const value = element.getAttribute(name) ?? "";
      markup += ` ${name}="${escaped(this.isFrame ? withAbsoluteAddresses(name, value) : value)}"`;
    }
    if (style) markup += ` ${this.marks.style}="${style}"`;
    return element.shadowRoot ? `${markup} ${this.marks.shadow}=""` : markup;
  }
}
