// Finds a page's lists by their layout, scrolls them, presses their buttons, and remembers the rows that the
// page takes away again. `expansion.py` decides what to do next.
({asideWords, maxLabelLength, styleMark, styles}) => {
  const MAX_LISTS = 3;
  const MIN_WEIGHT_SHARE = 0.25;  // Of the heaviest list. Lighter ones are filters, tags and the like.
  const MAX_ROW_WEIGHT = 200;  // Characters. Many short rows outweigh a few long sections.
  const MAX_TEXTS_BEFORE_BUTTON = 20;
  const PARKED = -2000;  // Pixels. Spare rows wait far above the page.
  const NO_TEXT = "script, style, template, noscript, svg, select";
  const FRAME = `nav, dialog, body > header, body > footer, [role=navigation], [role=menu], [role=menubar],
    [role=banner], [role=contentinfo], [role=dialog], [role=tablist]`;
  const NO_ROW = "td, th, b, i, em, strong, label, button, h1, h2";
  const HEADING = "h1, h2, h3, h4, h5, h6";
  const BUTTON = "button, a, input[type=button], input[type=submit], [role=button], [onclick]";

  // The tree as it is drawn, through open shadow roots.

  const childrenOf = node => {
    const assigned = node.localName === "slot" ? node.assignedNodes() : [];
    return assigned.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
  };
  const parentOf = node => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
  const lineage = node => {
    const found = [];
    for (; node; node = parentOf(node)) found.push(node);
    return found;
  };
  const isElement = node => node.nodeType === Node.ELEMENT_NODE;
  const isShown = element => !element.matches(NO_TEXT)
    && (element.checkVisibility({visibilityProperty: true}) || getComputedStyle(element).display === "contents");
  const rawText = node => node.nodeType === Node.TEXT_NODE ? node.data
    : isElement(node) && isShown(node) ? childrenOf(node).map(rawText).join(" ") : "";
  const textOf = node => rawText(node).replace(/\s+/g, " ").trim();
  const firstClass = element => (element.classList[0] ?? "").replace(/\d+/g, "");
  const shapeOf = element => childrenOf(element).filter(isElement).slice(0, 3).map(each => each.localName).join();
  const isAside = element => element.localName === "aside"
    || `${element.getAttribute("class")} ${element.id}`.toLowerCase().split(/[^a-z]+/)
      .some(word => asideWords.includes(word));
  const counts = values => values.reduce((found, each) => found.set(each, (found.get(each) ?? 0) + 1), new Map());
  const commonest = values => Math.max(...counts(values).values());

  // Lists.

  // The elements that show something, by their path. A list may be spread over several like containers.
  const names = new WeakMap();  // Kept, since a container's class changes while it loads.
  function seriesByPath() {
    const series = new Map();
    (function measure(element, path, isApart) {
      if (!names.has(element)) names.set(element, `${firstClass(element)}#${element.id.replace(/\d+/g, "")}`);
      let length = element.localName === "img" ? 1 : 0;
      for (const child of childrenOf(element)) {
        if (child.nodeType === Node.TEXT_NODE) length += child.data.trim().length;
        if (!isElement(child) || !isShown(child) || child.matches(FRAME)) continue;
        const own = measure(child, `${path}/${child.localName}`, isApart || isAside(child));
        length += own;
        if (!own || child.matches(NO_ROW)) continue;
        const key = `${path}.${names.get(element)}/${child.localName}`;
        if (!series.has(key)) series.set(key, []);
        series.get(key).push({element: child, container: element, length: own, isApart});
      }
      return length;
    })(document.body, "", false);
    return series;
  }

  function weightOf(rows) {
    const elements = rows.map(row => row.element);
    const total = rows.reduce((sum, row) => sum + row.length, 0), mean = total / rows.length;
    if (commonest(rows.map(row => row.container)) < 2) return 0;
    const alike = Math.max(commonest(elements.map(firstClass)), commonest(elements.map(shapeOf)));
    const isLayout = alike < Math.max(2, rows.length / 2) || rows.some(row => row.length > 0.8 * total);
    const isProse = elements[0].localName === "p" && mean > MAX_ROW_WEIGHT / 2;
    if (isLayout || isProse) return 0;
    const isFilter = mean < 40 && elements[0].querySelector("[type=checkbox], [type=radio]");
    const weight = rows.reduce((sum, row) => sum + Math.min(row.length, MAX_ROW_WEIGHT), 0);
    return weight * (rows[0].isApart ? 0.1 : 1) * (isFilter ? 0.3 : 1);
  }

  // The heaviest lists, less those that are only the parts of another's rows.
  function findLists() {
    const weighed = [...seriesByPath()].map(([key, rows]) => ({key, rows, weight: weightOf(rows)}));
    weighed.sort((one, other) => other.weight - one.weight);
    const found = [];
    for (const list of weighed.filter(each => each.weight > MIN_WEIGHT_SHARE * weighed[0].weight)) {
      const around = new Set(lineage(list.rows[0].container));
      const isPart = found.some(other => other.rows.length > 2 && other.rows.some(row => around.has(row.element)));
      if (!isPart && found.length < MAX_LISTS) found.push(list);
    }
    return found;
  }

  // A copy that outlives the row, with its shadow roots and its styles written out.
  const inert = document.implementation.createHTMLDocument();
  function copyOf(node) {
    const copy = inert.importNode(node);
    if (!isElement(node)) return copy;
    const style = getComputedStyle(node);
    if (node.matches("input[type=password]")) copy.removeAttribute("value");
    if (!node.matches(NO_TEXT) && !isShown(node)) copy.setAttribute(styleMark, styles.concealed);
    else if (style.textDecorationLine.includes("line-through")) copy.setAttribute(styleMark, styles.struck);
    for (const child of childrenOf(node)) if (!(node.shadowRoot && child.localName === "style")) copy.append(copyOf(child));
    return copy;
  }

  const isSamePlace = (one, other) => Math.abs(one.top - other.top) < Math.min(one.height, other.height) / 2 + 1
    && Math.abs(one.left - other.left) < Math.min(one.width, other.width) / 2 + 1;
  const byPlace = (one, other) => isSamePlace(one, {...other, left: one.left}) ? one.left - other.left
    : one.top - other.top;

  // One list, with every row that it has shown. Rows with equal text are told apart by their place.
  class TrackedList {
    earlier = [];  // Rows that a press replaced.
    passed = [];  // Rows that were taken away as they scrolled out of sight.
    shown = [];
    batches = new Set();
    copies = new WeakMap();
    drift = 0;  // How far the layout has moved the rows since the first look.
    isLost = false;

    constructor(key) { this.key = key; }

    get count() { return this.earlier.length + this.passed.length + this.shown.length; }
    get removed() { return [...this.earlier, ...this.passed]; }
    get last() { return this.shown.at(-1)?.element; }
    // Placeholders all say the same.
    get isFilling() { return this.shown.length > 1 && this.shown.at(-1).text === this.shown.at(-2).text; }

    update(found, wasPressed) {
      const rows = this.describe(found), before = this.shown;
      this.isLost = !rows.length && (wasPressed || !before[0]?.container.isConnected);
      if (!rows.length) return;
      const now = counts(rows.map(row => row.text)), then = counts(before.map(row => row.text));
      const batch = rows.map(row => row.text).join("\n");
      if (wasPressed && 2 * before.filter(row => now.has(row.text)).length < before.length) {
        this.isLost = this.batches.has(batch);  // Past its end, it starts again.
        if (this.isLost) return;
        this.earlier = [...this.removed, ...before];
        this.passed = [];
      } else {
        const isUnique = row => now.get(row.text) === 1 && then.get(row.text) === 1;
        this.follow(rows, isUnique);
        const gone = before.filter(row => !isUnique(row) && row.top < rows.at(-1).top
          && !rows.some(other => isSamePlace(row, other)));
        const isBack = row => now.has(row.text) && rows.some(other => other.text === row.text && isSamePlace(row, other));
        this.passed = [...this.passed.filter(row => !isBack(row)), ...gone];
      }
      if (wasPressed || !before.length) this.batches.add(batch);
      this.shown = rows;
    }

    // Undo a shift of the whole list, going by a row that is still in the same element or has not moved far.
    follow(rows, isUnique) {
      const shifts = this.shown.filter(isUnique).slice(-5)
        .map(row => rows.find(other => other.text === row.text).top - row.top).sort((one, other) => one - other);
      const shift = shifts[shifts.length >> 1] ?? 0;
      this.drift += shift;
      for (const row of rows) row.top -= shift;
    }

    describe(found) {
      const scrolled = new Map();
      return found.map(({element, container}) => {
        if (!scrolled.has(container)) {
          scrolled.set(container, lineage(container).reduce((sum, each) => sum + each.scrollTop, 0));
        }
        const {top, left, width, height} = element.getBoundingClientRect();
        const link = element.closest("a") ?? element.querySelector("a");
        const text = `${textOf(element)} ${link?.getAttribute("href") ?? ""}`, source = text + element.innerHTML;
        if (this.copies.get(element)?.source !== source) {
          this.copies.set(element, {source, markup: copyOf(element).outerHTML});
        }
        const place = {top: top + scrolled.get(container) - this.drift, left, width, height};
        return {element, container, text, markup: this.copies.get(element).markup, ...place};
      }).filter(row => row.top + this.drift > PARKED).sort(byPlace);
    }

    // Put `start` and `end` around the rows that are in the page, and give what should stand there.
    enclose(start, end) {
      const live = (seriesByPath().get(this.key) ?? []).map(row => row.element);
      if (live.length) {
        live[0].before(start);
        live.at(-1).after(end);
      } else {
        this.shown[0].container.append(start, end);
      }
      return [...this.earlier, ...[...this.passed, ...this.shown].sort(byPlace)].map(row => row.markup).join("");
    }
  }

  // Buttons.

  function* nodesAfter(row) {
    function* within(node) {
      if (isElement(node) && (!isShown(node) || isAside(node) || node.matches("body > footer, dialog"))) return;
      yield node;
      if (isElement(node)) for (const child of childrenOf(node)) yield* within(child);
    }
    for (const node of lineage(row).slice(0, -2)) {
      const siblings = childrenOf(parentOf(node));
      for (const sibling of siblings.slice(siblings.indexOf(node) + 1)) yield* within(sibling);
    }
  }

  // Whether it is in one of several like boxes that share the list's rows, as an item's own "Show more" is.
  function isInAnItem(button, list) {
    const around = new Set(lineage(button));
    const box = lineage(list.last).slice(1).find(each => around.has(each));
    return 2 * list.shown.filter(row => lineage(row.element).includes(box)).length <= list.shown.length;
  }

  const labelOf = element => textOf(element) || element.value || element.getAttribute("aria-label") || "";

  // Whatever could be pressed between the list's end and the next heading or paragraph.
  function buttonsAfter(list) {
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
    let texts = 0;
    for (const node of nodesAfter(list.last)) {
      const text = node.nodeType === Node.TEXT_NODE ? node.data.trim() : "";
      if (isElement(node) && node.matches(BUTTON)) found.add(node);
      if (!text) continue;
      const around = lineage(parentOf(node)), button = around.slice(0, 4).find(each => each.matches(BUTTON));
      const isHeading = !button && around.some(each => each.matches(HEADING));
      if (isHeading || text.length > MAX_ROW_WEIGHT || ++texts > MAX_TEXTS_BEFORE_BUTTON) break;
      found.add(button ?? around[0]);
    }
    return [...found].filter(each => !each.matches("[aria-haspopup]:not([aria-haspopup=false])"))
      .map(element => ({element, list}));
  }

  function describeButton({element, list}) {
    const href = element.localName === "a" ? (element.getAttribute("href") ?? "").trim() : "";
    return {
      label: String(labelOf(element)).slice(0, maxLabelLength + 1),
      url: href && !/^(#|javascript:)/i.test(href) ? element.href : "",
      submits: Boolean(element.form) && element.type === "submit",
      is_disabled: element.matches(":disabled, .disabled, [aria-disabled=true], [aria-busy=true]"),
      is_in_item: isInAnItem(element, list),
    };
  }

  // The driver.

  const nextFrame = () => new Promise(done => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 100);  // A frame that is out of sight is never drawn.
  });
  const scrollersOf = row => [
    ...lineage(row).slice(1).filter(each => /auto|scroll/.test(getComputedStyle(each).overflowY)),
    document.scrollingElement,
  ];
  const found = document.body ? findLists() : [];
  const lists = found.map(list => new TrackedList(list.key));
  const timers = window[Symbol.for("timers")] ?? new Map();
  const moved = new Map();  // Where each scroller was at first.
  let buttons = [], marks = [], wasPressed = false, hasLeft = false, lastTimer = 0;

  function scrollersAround(index) {
    const list = lists[index], row = list.last.isConnected ? list.last : list.shown[0].container.firstChild;
    const scrollers = scrollersOf(row ?? list.shown[0].container);
    for (const each of scrollers) if (!moved.has(each)) moved.set(each, each.scrollTop);
    return scrollers;
  }

  return {
    weight: () => found[0]?.weight ?? 0,

    // From here on the page stays: whatever would load another in its place is refused.
    start() {
      const refuse = event => {
        hasLeft = true;
        event?.preventDefault?.();
        return null;
      };
      window.navigation?.addEventListener?.("navigate", event => event.destination.sameDocument || refuse(event));
      window.open = refuse;
      for (const list of found) {
        for (const each of scrollersOf(list.rows[0].element)) if (!moved.has(each)) moved.set(each, each.scrollTop);
      }
      this.forgetTimers();
    },

    look() {
      const series = seriesByPath(), before = lists.map(list => list.count);
      for (const list of lists) list.update(series.get(list.key) ?? [], wasPressed);
      if (lists.some((list, index) => list.count > before[index])) wasPressed = false;
      buttons = lists.flatMap(buttonsAfter);
      const removed = lists.flatMap(list => list.removed);
      return {
        counts: lists.map(list => list.count),
        removed: removed.length,
        removed_size: removed.reduce((sum, row) => sum + row.markup.length, 0),
        buttons: buttons.map(describeButton),
        is_filling: lists.some(list => list.isFilling),
        is_lost: lists.some(list => list.isLost),
        has_left: hasLeft,
        has_timers: [...timers].some(([id, due]) => id > lastTimer && due > performance.now()),
        url: location.href,
      };
    },

    forgetTimers() { lastTimer = setTimeout(() => {}); },

    // Bring the last row to the top. A virtual list then shows the next rows, and leaves out none.
    async showEnd(index) {
      wasPressed = false;
      const scrollers = scrollersAround(index), before = scrollers.map(each => each.scrollTop);
      lists[index].last.scrollIntoView({block: "start", inline: "nearest", behavior: "instant"});
      if (scrollers.every((each, at) => each.scrollTop === before[at])) {  // A short list cannot be scrolled.
        for (const each of scrollers) {
          const isPage = each === document.scrollingElement;
          (isPage ? document : each).dispatchEvent(new Event("scroll", {bubbles: isPage}));
        }
      }
      await nextFrame();
    },

    // Go on by most of a screen, or faster once the list is far behind. False at the bottom.
    async scrollOn(index) {
      for (const scroller of scrollersAround(index)) {
        const {scrollTop, scrollHeight, clientHeight} = scroller;
        const isPast = lists.every(list => list.shown[0].container.getBoundingClientRect().bottom < -clientHeight);
        scroller.scrollBy({top: isPast ? scrollHeight : 0.8 * clientHeight, behavior: "instant"});
        if (scroller.scrollTop > scrollTop + 1) return nextFrame().then(() => true);
      }
      return false;
    },

    // Events go straight to the button, so an overlay that covers it takes none of them.
    async press(index) {
      const {element} = buttons[index];
      [wasPressed, hasLeft] = [true, false];
      let target = element;  // The handler may be on any element down to the label.
      while (!target.matches(BUTTON) && target.children.length === 1) target = target.children[0];
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
        target.dispatchEvent(new PointerEvent(type, {bubbles: true, cancelable: true, composed: true, view: window}));
      }
      await nextFrame();
    },

    // For each list that has lost rows, two empty tags around its place in the page, and all its rows.
    markRemoved(token) {
      // An earlier reading has marked as hidden the rows that a press may have shown since.
      for (const each of document.querySelectorAll(`[${styleMark}]`)) each.removeAttribute(styleMark);
      return lists.filter(list => list.removed.length).map((list, index) => {
        const pair = ["start", "end"].map(side => Object.assign(
          document.createElement("template"), {id: `${token}-${index}-${side}`}));
        marks.push(...pair);
        return [pair[0].outerHTML, pair[1].outerHTML, list.enclose(...pair)];
      });
    },

    unmark() { for (const mark of marks.splice(0)) mark.remove(); },

    async scrollBack() {
      for (const [scroller, top] of moved) scroller.scrollTo({top, behavior: "instant"});
      await nextFrame();
    },
  };
}
