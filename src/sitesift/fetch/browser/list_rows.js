// Remember every row that a list has shown, since a virtual list takes away those that are out of sight.

const MAX_HEADER_ROWS = 2;
const PARKED = -2000; // Pixels. Spare rows wait far above the page.

function markupOf(row, writerOptions) {
  const writer = new Writer({...writerOptions, frames: [], isFrame: window !== window.parent}, []);
  writer.write(row, {open: row.localName === "tr" || row.localName === "tbody" ? ["table"] : [], inPart: true});
  return writer.pieces.join("");
}

const isSamePlace = (one, other) => Math.abs(one.top - other.top) < Math.min(one.height, other.height) / 2 + 1
  && Math.abs(one.left - other.left) < Math.min(one.width, other.width) / 2 + 1;
const byPlace = (one, other) => isSamePlace(one, {...other, left: one.left}) ? one.left - other.left
  : one.top - other.top;

// One list, with every row that it has shown. Rows with equal text are told apart by their place.
class TrackedList {
  earlier = []; // Rows that a press replaced.
  passed = []; // Rows that were taken away as they scrolled out of sight.
  shown = [];
  batches = new Set();
  copies = new WeakMap();
  drift = 0; // How far the layout has moved the rows since the first look.
  isLost = false;

  constructor({path, weight, rows}, writerOptions) {
    Object.assign(this, {path, weight, writerOptions, kind: kindOf(rows[rows.length >> 1].element)});
  }

  get count() { return this.earlier.length + this.passed.length + this.shown.length; }
  get removed() { return [...this.earlier, ...this.passed]; }
  get last() { return this.shown.at(-1)?.element; }
  get container() { return this.shown.at(-1).container; }
  // Placeholders all say the same.
  get isFilling() { return this.shown.length > 1 && this.shown.at(-1).text === this.shown.at(-2).text; }

  update(found, wasPressed) {
    const rows = this.describe(found), before = this.shown;
    this.isLost = !rows.length && (wasPressed || !before[0]?.container.isConnected);
    if (!rows.length) return;
    const now = counts(rows.map((row) => row.text)), then = counts(before.map((row) => row.text));
    const batch = rows.map((row) => row.text).join("\n");
    if (wasPressed && 2 * before.filter((row) => now.has(row.text)).length < before.length) {
      this.isLost = this.batches.has(batch); // Past its end, it starts again.
      if (this.isLost) return;
      this.earlier = [...this.removed, ...before];
      this.passed = [];
    } else {
      const isUnique = (row) => now.get(row.text) === 1 && then.get(row.text) === 1;
      this.follow(rows, isUnique);
      // Rows go from the top, below any header. One that goes from elsewhere was never meant to stay.
      const edge = (rows[MAX_HEADER_ROWS] ?? rows.at(-1)).top;
      const gone = before.filter((row) => !isUnique(row) && row.top < edge
        && !rows.some((other) => isSamePlace(row, other)));
      const isBack = (row) => now.has(row.text)
        && rows.some((other) => other.text === row.text && isSamePlace(row, other));
      this.passed = [...this.passed.filter((row) => !isBack(row)), ...gone];
    }
    if (wasPressed || !before.length) this.batches.add(batch);
    this.shown = rows;
  }

  // Undo a shift of the whole list, as when the heights of earlier rows have been measured.
  follow(rows, isUnique) {
    const shifts = this.shown.filter(isUnique).slice(-5)
      .map((row) => rows.find((other) => other.text === row.text).top - row.top).sort((one, other) => one - other);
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
        this.copies.set(element, {source, markup: markupOf(element, this.writerOptions)});
      }
      const place = {top: top + scrolled.get(container) - this.drift, left, width, height};
      return {element, container, text, markup: this.copies.get(element).markup, ...place};
    }).filter((row) => row.top + this.drift > PARKED).sort(byPlace);
  }

  // Put `start` and `end` around the rows that are in the page, and give what should stand there.
  enclose(found, start, end) {
    const live = found.map((row) => row.element);
    start.slot = end.slot = live[0]?.slot ?? "";
    if (live.length) {
      live[0].before(start);
      live.at(-1).after(end);
    } else {
      this.container.append(start, end);
    }
    return [...this.earlier, ...[...this.passed, ...this.shown].sort(byPlace)].map((row) => row.markup).join("");
  }
}
