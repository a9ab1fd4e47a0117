// Look at, scroll and press a page's lists. expansion.py decides what to do next.

const STEP = 0.8; // Of a screen, so that no part of a list goes by unseen.

const nextFrame = () =>
  new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 100); // A frame that is out of sight is never drawn.
  });

const scrollersOf = (container) => [
  ...lineage(container).filter((each) => /auto|scroll/.test(getComputedStyle(each).overflowY)),
  document.scrollingElement,
];

const topOf = (list) => list.rows[0].element.getBoundingClientRect().top;

class ListDriver {
  #starts = new Map(); // Where each scroller was at first.
  #buttons = [];
  #marks = [];
  #lastLook = null; // Until the page changes.
  #observer = new MutationObserver(() => (this.#lastLook = null));
  #lastTimer = 0;
  #wasPressed = false;
  #hasLeft = false;

  constructor({ asideWords, maxLabelLength, maxCaptionLength, writerOptions }) {
    this.asideWords = new Set(asideWords.split(" "));
    this.maxLabelLength = maxLabelLength;
    this.maxCaptionLength = maxCaptionLength;
    const series = document.body ? seriesByPath(this.asideWords) : new Map();
    const found = findLists(series).sort((one, other) => topOf(one) - topOf(other));
    this.firstPaths = new Set(series.keys());
    this.weight = Math.max(0, ...found.map((list) => list.weight));
    this.lists = found.map((list) => new TrackedList(list, writerOptions));
  }

  // From here on the page stays: whatever would load another in its place is refused.
  start() {
    const refuse = (event) => {
      this.#hasLeft = true;
      event?.preventDefault?.();
      return null;
    };
    window.navigation?.addEventListener?.("navigate", (event) => event.destination.sameDocument || refuse(event));
    window.open = refuse;
    this.forgetTimers();
  }

  // The keys are the fields of `ListsView`.
  look() {
    const timers = [...(window[Symbol.for("timers")] ?? [])];
    return {
      ...(this.#lastLook ??= this.#readLists()),
      has_left: this.#hasLeft,
      has_timers: timers.some(([id, due]) => id > this.#lastTimer && due > performance.now()),
      url: location.href,
    };
  }

  forgetTimers() {
    this.#lastTimer = setTimeout(() => {});
  }

  // Bring the last row to the top. A virtual list then shows the next rows, and leaves out none.
  async showEnd(index) {
    this.#wasPressed = false;
    const scrollers = this.#scrollersAround(index);
    const before = scrollers.map((each) => each.scrollTop);
    this.lists[index].last.scrollIntoView({ block: "start", inline: "nearest", behavior: "instant" });
    // A list that is too short to scroll may still wait for the event.
    for (const each of scrollers.every((each, at) => each.scrollTop === before[at]) ? scrollers : []) {
      const isPage = each === document.scrollingElement;
      (isPage ? document : each).dispatchEvent(new Event("scroll", { bubbles: isPage }));
    }
    await nextFrame();
  }

  // Go on until the list is behind, and after the last one to the bottom. False once there.
  async scrollOn(index) {
    const list = this.lists[index];
    for (const scroller of this.#scrollersAround(index)) {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      const isPage = scroller === document.scrollingElement;
      const isBehind = isPage && list.container.getBoundingClientRect().bottom < 0;
      if (isBehind && list !== this.lists.at(-1)) return false;
      scroller.scrollBy({ top: isBehind ? scrollHeight : STEP * clientHeight, behavior: "instant" });
      if (scroller.scrollTop > scrollTop + 1) return nextFrame().then(() => true);
    }
    return false;
  }

  async scrollBack() {
    for (const [scroller, top] of this.#starts) scroller.scrollTo({ top, behavior: "instant" });
    await nextFrame();
  }

  // Events go straight to the button, so an overlay that covers it takes none of them.
  async press(index) {
    [this.#wasPressed, this.#hasLeft] = [true, false];
    let target = this.#buttons[index].element; // The handler may be on any element down to the label.
    while (!target.matches(BUTTON) && target.children.length === 1) target = target.children[0];
    const options = { bubbles: true, cancelable: true, composed: true, view: window };
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      target.dispatchEvent(new PointerEvent(type, options));
    }
    await nextFrame();
  }

  // For each list that has lost rows: the ids of two empty tags around its place in the page, and all its rows.
  markRemoved(token) {
    this.unmark();
    const lists = this.lists.filter((list) => list.removed.length);
    const series = lists.length && seriesByPath(this.asideWords);
    return lists.map((list, index) => {
      const pair = ["start", "end"].map((side) =>
        Object.assign(document.createElement("data"), { id: `${token}-${index}-${side}`, hidden: true }),
      );
      this.#marks.push(...pair);
      return [pair[0].id, pair[1].id, list.enclose(series.get(list.path) ?? [], ...pair)];
    });
  }

  unmark() {
    for (const mark of this.#marks.splice(0)) mark.remove();
  }

  #readLists() {
    const { lists, asideWords, maxLabelLength } = this;
    for (const root of allRoots()) {
      this.#observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    }
    const series = seriesByPath(asideWords);
    const before = lists.map((list) => list.count);
    for (const list of lists) list.update(rowsOf(list, series, this.firstPaths), this.#wasPressed);
    if (lists.some((list, index) => list.count > before[index])) this.#wasPressed = false;
    this.#buttons = [...lists]
      .sort((one, other) => other.weight - one.weight)
      .flatMap((list) => buttonsAfter(list, this));
    const removed = lists.flatMap((list) => list.removed);
    return {
      counts: lists.map((list) => list.count),
      removed: removed.length,
      removed_size: removed.reduce((sum, row) => sum + row.markup.length, 0),
      buttons: this.#buttons.map((button) => describeButton(button, maxLabelLength)),
      is_filling: lists.some((list) => list.isFilling),
      is_lost: lists.some((list) => list.isLost),
    };
  }

  #scrollersAround(index) {
    const scrollers = scrollersOf(this.lists[index].container);
    for (const each of scrollers) if (!this.#starts.has(each)) this.#starts.set(each, each.scrollTop);
    return scrollers;
  }
}

function main(options) {
  return new ListDriver(options);
}
