// Look at, scroll and press a page's lists. expansion.py decides what to do next.

const nextFrame = () => new Promise((done) => {
  requestAnimationFrame(() => setTimeout(done));
  setTimeout(done, 100); // A frame that is out of sight is never drawn.
});
const scrollersOf = (row) => [
  ...lineage(row).slice(1).filter((each) => /auto|scroll/.test(getComputedStyle(each).overflowY)),
  document.scrollingElement,
];

function main({maxLabelLength, writerOptions, ...options}) {
  const asideWords = new Set(options.asideWords.split(" "));
  const found = document.body ? findLists(asideWords) : [];
  const lists = found.map((list) => new TrackedList(list.key, writerOptions));
  const timers = window[Symbol.for("timers")] ?? new Map();
  const moved = new Map(); // Where each scroller was at first.
  let buttons = [], marks = [], wasPressed = false, hasLeft = false, lastTimer = 0;

  function scrollersAround(index) {
    const list = lists[index], row = list.last.isConnected ? list.last : list.shown[0].container.firstChild;
    const scrollers = scrollersOf(row ?? list.shown[0].container);
    for (const each of scrollers) if (!moved.has(each)) moved.set(each, each.scrollTop);
    return scrollers;
  }

  return {
    weight: found[0]?.weight ?? 0,

    // From here on the page stays: whatever would load another in its place is refused.
    start() {
      const refuse = (event) => {
        hasLeft = true;
        event?.preventDefault?.();
        return null;
      };
      window.navigation?.addEventListener?.("navigate", (event) => event.destination.sameDocument || refuse(event));
      window.open = refuse;
      for (const list of found) {
        for (const each of scrollersOf(list.rows[0].element)) if (!moved.has(each)) moved.set(each, each.scrollTop);
      }
      this.forgetTimers();
    },

    look() {
      const series = seriesByPath(asideWords), before = lists.map((list) => list.count);
      for (const list of lists) list.update(series.get(list.key) ?? [], wasPressed);
      if (lists.some((list, index) => list.count > before[index])) wasPressed = false;
      buttons = lists.flatMap((list) => buttonsAfter(list, asideWords, maxLabelLength));
      const removed = lists.flatMap((list) => list.removed);
      return {
        counts: lists.map((list) => list.count),
        removed: removed.length,
        removed_size: removed.reduce((sum, row) => sum + row.markup.length, 0),
        buttons: buttons.map((button) => describeButton(button, maxLabelLength)),
        is_filling: lists.some((list) => list.isFilling),
        is_lost: lists.some((list) => list.isLost),
        has_left: hasLeft,
        has_timers: [...timers].some(([id, due]) => id > lastTimer && due > performance.now()),
        url: location.href,
      };
    },

    forgetTimers() { lastTimer = setTimeout(() => {}); },

    // Bring the last row to the top. A virtual list then shows the next rows, and leaves out none.
    async showEnd(index) {
      wasPressed = false;
      const scrollers = scrollersAround(index), before = scrollers.map((each) => each.scrollTop);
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
        const isPast = lists.every((list) => list.shown[0].container.getBoundingClientRect().bottom < -clientHeight);
        scroller.scrollBy({top: isPast ? scrollHeight : 0.8 * clientHeight, behavior: "instant"});
        if (scroller.scrollTop > scrollTop + 1) return nextFrame().then(() => true);
      }
      return false;
    },

    // Events go straight to the button, so an overlay that covers it takes none of them.
    async press(index) {
      const {element} = buttons[index];
      [wasPressed, hasLeft] = [true, false];
      let target = element; // The handler may be on any element down to the label.
      while (!target.matches(BUTTON) && target.children.length === 1) target = target.children[0];
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
        target.dispatchEvent(new PointerEvent(type, {bubbles: true, cancelable: true, composed: true, view: window}));
      }
      await nextFrame();
    },

    // For each list that has lost rows: the ids of two empty tags around its place in the page, and all its rows.
    markRemoved(token) {
      this.unmark();
      const series = seriesByPath(asideWords);
      return lists.filter((list) => list.removed.length).map((list, index) => {
        const pair = ["start", "end"].map((side) =>
          Object.assign(document.createElement("data"), {id: `${token}-${index}-${side}`, hidden: true}));
        marks.push(...pair);
        return [pair[0].id, pair[1].id, list.enclose(series.get(list.key) ?? [], ...pair)];
      });
    },

    unmark() { for (const mark of marks.splice(0)) mark.remove(); },

    async scrollBack() {
      for (const [scroller, top] of moved) scroller.scrollTo({top, behavior: "instant"});
      await nextFrame();
    },
  };
}
