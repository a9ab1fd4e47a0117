// The Extract screen: each row of the list of fields is highlighted in every page, and clicks there edit the list.

import { Marks } from "./field-marks.js";
import { pageOf } from "./frames.js";
import { listenForPicks } from "./picking.js";

const form = document.getElementById("fields");
const list = document.getElementById("choices");
const typed = document.getElementById("typed");
const marksByPage = new Map(); // The marks of each page that has loaded, by its number.
let pending = Promise.resolve();

const boxOf = (row) => row.querySelector('[name="on"]');
const changed = () => form.dispatchEvent(new Event("input"));

function look(row) {
  const isOffered = !(row.matches(".union-only") && form.elements.combine?.value === "intersection");
  const isFolded = row.matches(".folded") && !form.elements.unfolded.checked;
  return { name: row.querySelector(".name").value, state: !isOffered || isFolded ? "" : boxOf(row).checked ? "on" : "off" };
}

function paint() {
  const looks = new Map([...list.children].map((row) => [row, look(row)]));
  for (const marks of marksByPage.values()) marks.paint((row) => looks.get(row));
}

function mark(row, numbers = [...marksByPage.keys()]) {
  for (const [number, selector, text] of JSON.parse(row.dataset.locations)) {
    if (numbers.includes(number)) marksByPage.get(number).add(row, selector, text);
  }
}

function reveal(row) {
  list.scrollTop += row.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2;
}

function toggle(row) {
  boxOf(row).checked = !boxOf(row).checked;
  reveal(row);
  changed();
}

/** One at a time, so that each is named knowing the others. */
function add(number, text, selector = "") {
  pending = pending.then(async () => {
    const last = list.lastElementChild;
    const request = { source: list, target: list, swap: "beforeend", values: { page: number, text, selector } };
    form.setAttribute("aria-busy", "true");
    await htmx.ajax("POST", form.dataset.adds, request).catch(() => {});
    form.removeAttribute("aria-busy");
    if (list.lastElementChild === last) return;
    mark(list.lastElementChild);
    reveal(list.lastElementChild);
    changed();
  });
}

function addTyped() {
  if (typed.value.trim()) add(0, typed.value);
  typed.select();
}

form.addEventListener("input", paint);
form.addEventListener("click", ({ target }) => {
  if (target.closest("#add-typed")) addTyped();
  if (!target.dataset.turns) return;
  for (const row of list.children) boxOf(row).checked = target.dataset.turns === "on";
  changed();
});
list.addEventListener("focusin", ({ target }) => marksByPage.forEach((marks) => marks.point(target.closest("li"))));
typed.addEventListener("input", (event) => event.stopPropagation());
typed.addEventListener("keydown", (event) => event.key === "Enter" && addTyped());
// A download straight after a click must hold that click's field.
document.querySelector(".uses").addEventListener("htmx:confirm", (event) => {
  event.preventDefault();
  pending.then(() => event.detail.issueRequest(true));
});

document.querySelectorAll("iframe").forEach(async (frame, number) => {
  const page = await pageOf(frame);
  const marks = new Marks(page, toggle);
  marksByPage.set(number, marks);
  for (const row of list.children) mark(row, [number]);
  paint();
  [...list.children].some((row) => marks.point(row));
  marks.point(null);
  listenForPicks(page, ({ text, selector }) => add(number, text, selector));
});
