// The workbench: each row of the list of fields is highlighted in every page, and clicks there edit the list.

import { correct, selectedCell } from "./extract-cells.js";
import { revision, settled, step } from "./extract-steps.js";
import { Marks, unmarked } from "./field-marks.js";
import { pageOf } from "./frames.js";
import { listenForPicks, selectorOf, valueTarget } from "./picking.js";

const RENAME_MILLISECONDS = 700;
const form = document.getElementById("fields");
const typed = document.getElementById("typed");
const frames = [...document.querySelectorAll("iframe")];
const marksByPage = new Map(); // The marks of each page that has loaded, by its number.
let renaming = null;

const rows = () => [...document.getElementById("choices").children];
const rowOf = (field) => rows().find((row) => row.dataset.field === field);
const boxOf = (row) => row.querySelector('[name="on"]');
const nameOf = (row) => row.querySelector(".name").value;

function paint() {
  const stateOf = (row) => (boxOf(row).checked ? "on" : row.checkVisibility() ? "off" : "");
  const looks = new Map(rows().map((row) => [row.dataset.field, { name: nameOf(row), state: stateOf(row) }]));
  for (const marks of marksByPage.values()) marks.paint((field) => looks.get(field));
}

function mark(numbers = [...marksByPage.keys()]) {
  const seen = rows().filter((row) => row.checkVisibility());
  const places = seen.flatMap(({ dataset: { field, locations } }) =>
    JSON.parse(locations).map(([page, row, selector, text]) => ({ field, page, row, selector, text })),
  );
  for (const number of numbers) marksByPage.get(number).set(places.filter(({ page }) => page === number));
  paint();
}

function reveal(row) {
  const list = row.parentElement;
  const [inner, outer] = [row, list].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
}

/** Only the rows that were touched are sent, so a tab that was left open undoes nothing. */
function choose(touched) {
  finishRenaming();
  paint();
  const valuesOf = (row) => [["key", row.dataset.field], ["name", nameOf(row)], ...(boxOf(row).checked ? [["on", row.dataset.field]] : [])];
  step("", touched.flatMap(valuesOf));
}

function finishRenaming() {
  if (!renaming) return;
  const { field, timer } = renaming;
  clearTimeout(timer);
  renaming = null;
  if (rowOf(field)) choose([rowOf(field)]);
}

function toggle(field) {
  const row = rowOf(field);
  boxOf(row).checked = !boxOf(row).checked;
  reveal(row);
  choose([row]);
}

async function add(page, text, selector = "") {
  const before = new Set(rows().filter((row) => boxOf(row).checked).map((row) => row.dataset.field));
  const isTaken = await step("/fields", { page, text, selector });
  const added = rows().find((row) => boxOf(row).checked && !before.has(row.dataset.field));
  if (added) reveal(added);
  return isTaken;
}

async function addTyped() {
  const text = typed.value;
  if (text.trim() && (await add(0, text)) && typed.value === text) typed.value = "";
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.name === "on") choose([target.closest("li")]);
  if (target.name === "combine") step("", { combine: target.value });
  if (target.name === "unfolded") step("", { unfolded: target.checked ? "on" : "" });
  if (target.name !== "name") return;
  clearTimeout(renaming?.timer);
  renaming = { field: target.closest("li").dataset.field, timer: setTimeout(finishRenaming, RENAME_MILLISECONDS) };
});
// The focus also leaves when a step replaces the list, and then comes back.
form.addEventListener("focusout", () => queueMicrotask(() => document.activeElement.matches(".name") || finishRenaming()));
form.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target === typed) addTyped();
  else if (key === "Enter") finishRenaming();
});
form.addEventListener("click", ({ target }) => {
  const field = target.closest("li")?.dataset.field;
  if (target.closest("#add-typed")) addTyped();
  else if (target.closest("[data-deletes]")) step("/fields/remove", { field });
  else if (field && target.name !== "on") marksByPage.forEach((marks) => marks.point(field));
  if (!target.dataset.turns) return;
  const seen = rows().filter((row) => row.checkVisibility());
  for (const row of seen) boxOf(row).checked = target.dataset.turns === "on";
  choose(seen);
});

document.addEventListener("change", ({ target }) => target.name === "rows" && step("/rows", { rows: target.value }));
document.addEventListener("click", ({ target }) => {
  if (target.closest("#undo")) step("/undo", () => ({ revision: revision() }));
  if (target.dataset.rows) step("/rows", { rows: target.dataset.rows });
  if (!target.dataset.opens) return;
  const menu = document.getElementById(target.dataset.opens);
  menu.open = true;
  menu.querySelector("input").focus();
});
// A download straight after a click must hold that click's field.
document.querySelector(".uses").addEventListener("htmx:confirm", (event) => {
  event.preventDefault();
  finishRenaming();
  settled().then(() => event.detail.issueRequest(true));
});
document.addEventListener("afterStep", () => mark());
document.addEventListener("cellSelected", () => {
  const cell = selectedCell();
  marksByPage.forEach((marks) => marks.point(null));
  if (!cell) return;
  marksByPage.get(Number(cell.page))?.point(cell.field, Number(cell.row));
  const pane = frames[cell.page].closest(".pane");
  const { top, height } = pane.getBoundingClientRect();
  pane.parentElement.scrollTo({ left: pane.offsetLeft - pane.parentElement.firstElementChild.offsetLeft });
  if (top < -height / 2) pane.scrollIntoView({ block: "start" });
});

/** A picture stands for its address. A long text is a value only for a cell that asks for one. */
function targetAt(clicked) {
  const element = unmarked(clicked);
  const isLongValue = selectedCell() && !element.querySelector("div, p, li, td") && element.textContent.trim();
  return valueTarget(element) ?? (element.matches("img") || isLongValue ? { kind: "value", element } : null);
}

frames.forEach(async (frame, number) => {
  const page = await pageOf(frame);
  const marks = new Marks(page, ({ field, text, selector }, element) => {
    const cell = selectedCell();
    // The highlight that is being corrected may be too wide or too narrow, so there the element counts.
    if (cell && (cell.field === field || selector !== selectorOf(element))) return false;
    if (cell) correct({ page: number, text, selector });
    else toggle(field);
    return true;
  });
  marksByPage.set(number, marks);
  mark([number]);
  rows().some((row) => marks.point(row.dataset.field));
  marks.point(null);
  const picked = ({ text, selector }) => (selectedCell() ? correct({ page: number, text, selector }) : add(number, text, selector));
  listenForPicks(page, picked, targetAt);
});
