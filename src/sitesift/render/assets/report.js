// The frames run no script of their own, so this one scrolls them and switches their highlights.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const frames = all("iframe");
const [before, after] = frames;
let current = null;
let leader = null;

function show(item) {
  if (!item) return;
  current?.removeAttribute("aria-current");
  current = item;
  leader = null;
  item.setAttribute("aria-current", "true");
  item.scrollIntoView({ block: "nearest" });
  const shown = frames.filter((frame) => {
    const page = frame.contentDocument;
    all(".sitesift-current", page).forEach((mark) => mark.classList.remove("sitesift-current"));
    const marks = all(`[data-sitesift-change~="${item.dataset.change}"]`, page);
    marks.forEach((mark) => mark.classList.add("sitesift-current"));
    marks[0]?.scrollIntoView({ block: "center", behavior: "instant" });
    return marks.length;
  });
  if (shown.includes(before) !== shown.includes(after)) follow(shown.includes(before) ? before : after);
}

function step(by) {
  const items = all("li:not([hidden])");
  show(items[Math.max(0, items.indexOf(current) + by)]);
}

// Line up the nearest highlight that both pages have, or else scroll in proportion.
function follow(frame) {
  const [from, to] = [frame, frame === before ? after : before].map((one) => one.contentDocument.scrollingElement);
  const [ours, theirs] = [from, to].map(tops);
  const distance = (change) => Math.abs(ours.get(change) - from.clientHeight / 2);
  const [nearest] = [...ours.keys()].filter((change) => theirs.has(change)).sort((a, b) => distance(a) - distance(b));
  const room = (page) => page.scrollHeight - page.clientHeight;
  const top = nearest
    ? to.scrollTop + theirs.get(nearest) - ours.get(nearest)
    : (from.scrollTop * room(to)) / (room(from) || 1);
  to.scrollTo({ top, behavior: "instant" });
}

function tops(page) {
  const marks = all('[data-sitesift-change]:not([data-sitesift-op="moved"])', page).filter((mark) => mark.offsetParent);
  return new Map(marks.reverse().map((mark) => [mark.dataset.sitesiftChange, mark.getBoundingClientRect().top]));
}

function filter() {
  for (const { value, checked } of all(".kind input")) {
    all(`li.${value}`).forEach((item) => (item.hidden = !checked));
    frames.forEach((frame) => frame.contentDocument.documentElement.classList.toggle(`sitesift-no-${value}`, !checked));
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
  if (event.key === "Enter" && event.target.dataset.change) show(event.target);
}

addEventListener("load", () => {
  for (const frame of frames) frame.contentDocument.addEventListener("keydown", onKey);
  for (const frame of [before, after]) {
    const page = frame.contentDocument;
    for (const type of ["pointermove", "wheel", "touchstart"]) page.addEventListener(type, () => (leader = frame));
    page.addEventListener("scroll", () => leader === frame && follow(frame));
  }
  addEventListener("keydown", onKey);
  all("li").forEach((item) => item.addEventListener("click", () => show(item)));
  all("button").forEach((button) => button.addEventListener("click", () => step(Number(button.dataset.step))));
  all(".kind input").forEach((box) => box.addEventListener("change", filter));
  all("nav input").forEach((radio) => radio.addEventListener("change", () => show(current)));
  filter();
  step(1);
});
