// The Compare screen: views, the filter for kinds, the current change, and linked scrolling.

import { stepToArea } from "./compare-visual.js";
import { pageOf } from "./frames.js";

const NARROW = "(width < 56rem)";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [offer, bubble, dialog, position] = ["offer", "bubble", "tuning", "position"].map((id) =>
  document.getElementById(id),
);
const frames = all("iframe");
const pages = new Map(); // By frame, once it has loaded: frames load when they are first shown.
const shownItems = () => all(".section[open] > .changes > li:not([hidden])");
const marksOf = (item, page) => all(`[data-sitesift-change~="${item.dataset.number}"]`, page);
const isVisual = () => document.querySelector(".workbench").dataset.view === "visual";
let current;
let clickedWords = "";
let counting; // Each open section reports a toggle as the page loads, and one count does for all.
let leader; // The frame that the reader is scrolling. The other follows, and must not lead back.

function setView(view) {
  document.querySelector(`[name="view"][value="${view}"]`).checked = true;
  document.querySelector(".workbench").dataset.view = view;
  reveal();
}

function filter() {
  for (const { value, checked } of all(".kinds input")) {
    all(`.panel [data-kind="${value}"]`).forEach((item) => (item.hidden = !checked));
    pages.forEach((page) => page.documentElement.classList.toggle(`sitesift-no-${value}`, !checked));
  }
  choose(shownItems().includes(current) ? current : shownItems()[0]);
}

function count() {
  counting = 0;
  const items = shownItems();
  position.textContent = items.includes(current) ? `Change ${items.indexOf(current) + 1} of ${items.length}` : "Changes";
}

function choose(item) {
  current?.removeAttribute("aria-current");
  if (item !== current) clickedWords = "";
  current = item;
  bubble.hidden = true;
  offer.hidden = !item;
  count();
  if (!item) return;
  item.setAttribute("aria-current", "true");
  if (offer.parentElement !== item) item.append(offer);
  all("[data-follows]").forEach((button) => (button.hidden = !("followable" in item.dataset)));
  const list = item.closest(".body");
  const [box, room] = [item, list].map((element) => element.getBoundingClientRect());
  const top = room.top + item.closest(".section").firstElementChild.offsetHeight; // Its title sticks there.
  if (box.top < top || box.bottom > room.bottom) list.scrollTop += box.top - top;
  pages.forEach((page) => {
    all(".sitesift-current", page).forEach((mark) => mark.classList.remove("sitesift-current"));
    marksOf(item, page).forEach((mark) => mark.classList.add("sitesift-current"));
  });
}

/** Scroll each page to the current change, or to where it would be. */
function reveal() {
  leader = null;
  const marked = frames.filter((frame) => {
    const mark = current && pages.has(frame) && marksOf(current, pages.get(frame)).find(isVisible);
    if (mark)
      frame.contentWindow.scrollBy(0, mark.getBoundingClientRect().top - frame.contentWindow.innerHeight / 3);
    return mark;
  });
  const sides = marked.filter((frame) => frame.closest(".side"));
  if (sides.length === 1) follow(sides[0]);
}

const isVisible = (element) => element.getClientRects().length > 0;

/** Keep the other side level: between the changes that both pages show, in proportion. */
function follow(frame) {
  const [from, to] = [frame, frames[1 - frames.indexOf(frame)]].map((one) => pages.get(one));
  if (!from || !to) return;
  const [here, there] = [heights(from), heights(to)];
  const pairs = [
    [0, 0],
    ...[...here].filter(([key]) => there.has(key)).map(([key, top]) => [top, there.get(key)]),
  ];
  pairs.sort(([a], [b]) => a - b).push([from, to].map((page) => page.scrollingElement.scrollHeight));
  const { scrollTop, scrollLeft, clientHeight } = from.scrollingElement;
  const line = Math.min(clientHeight / 3, scrollTop);
  const next = Math.max(
    1,
    pairs.findIndex(([top]) => top > scrollTop + line),
  );
  const [[a, b], [c, d]] = [pairs[next - 1], pairs[next]];
  to.defaultView.scrollTo(scrollLeft, b + ((scrollTop + line - a) * (d - b)) / (c - a || 1) - line);
}

function heights(page) {
  const marks = all('[data-sitesift-kind="content"]:not([data-sitesift-op="moved"])', page)
    .filter(isVisible)
    .reverse();
  return new Map(
    marks.map((mark) => [
      mark.dataset.sitesiftChange,
      mark.getBoundingClientRect().top + page.defaultView.scrollY,
    ]),
  );
}

function onHighlight(frame, event) {
  bubble.hidden = true;
  const mark = event.target.closest("[data-sitesift-change]");
  const numbers = mark?.dataset.sitesiftChange.split(" ") ?? [];
  const item = all(".changes > li:not([hidden])").find(({ dataset }) => numbers.includes(dataset.number));
  if (!item) return;
  item.closest(".section").open = true;
  choose(item);
  clickedWords = mark.textContent.slice(0, 200);
  bubble.hidden = false;
  const box = frame.getBoundingClientRect();
  const zoom = box.width / frame.offsetWidth;
  const left = box.left + event.clientX * zoom - bubble.offsetWidth / 2;
  bubble.style.left = `${Math.max(8, Math.min(left, innerWidth - bubble.offsetWidth - 8))}px`;
  bubble.style.top = `${Math.min(box.top + event.clientY * zoom + 16, innerHeight - bubble.offsetHeight - 8)}px`;
}

async function tune(button) {
  if (!current || button.hidden || dialog.open || isVisual()) return;
  const { number, mark } = current.dataset;
  dialog.replaceChildren();
  const query = new URLSearchParams({ number, mark, words: clickedWords });
  await htmx.ajax("GET", `${button.dataset.tune}?${query}`, { source: button, target: dialog });
  bubble.hidden = true;
  if (dialog.firstElementChild) dialog.showModal();
}

function goTo(item) {
  if (!item || dialog.open) return;
  choose(item);
  reveal();
  if (document.querySelector('[data-view="list"]')) item.scrollIntoView({ block: "nearest" });
}

function step(by) {
  if (isVisual()) stepToArea(by);
  else goTo(shownItems()[shownItems().indexOf(current) + by]);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return goTo(target.closest(".changes > li"));
  if (button.dataset.tune) tune(button);
  if (button.dataset.step) step(Number(button.dataset.step));
  if ("closes" in button.dataset) dialog.close();
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches(".changes > li")) goTo(target);
  if (key === "Escape") bubble.hidden = true;
});
// A section was folded or unfolded. The event does not bubble.
document.querySelector(".panel").addEventListener("toggle", () => (counting ||= requestAnimationFrame(count)), true);
document.addEventListener("change", ({ target }) => {
  if (target.name === "view") setView(target.value);
  if (target.closest(".kinds")) filter();
});

frames.forEach(async (frame) => {
  const page = await pageOf(frame);
  pages.set(frame, page);
  page.addEventListener("click", (event) => onHighlight(frame, event));
  for (const type of ["pointerover", "pointerdown", "wheel", "keydown"])
    page.addEventListener(type, () => (leader = frame), true);
  page.addEventListener("scroll", () => {
    if (leader !== frame) return;
    bubble.hidden = true;
    if (frame.closest(".side")) follow(frame);
  });
  frame.addEventListener("load", () => leader || reveal()); // Images and styles have moved things.
  filter();
  reveal();
});
filter();
setView(
  document.querySelector('[name="view"]:checked')?.value ?? (matchMedia(NARROW).matches ? "merged" : "sides"),
);
