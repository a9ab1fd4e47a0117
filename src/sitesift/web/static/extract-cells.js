// Choose a cell of the workbench's table, by pointer or by keyboard, and correct it.

import { step } from "./extract-steps.js";

const form = document.getElementById("correction");
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const cells = () => [...document.querySelectorAll("#table td")];
let selectedId = null;
let textsBefore = new Map();

/** The field, page and row of the cell that is being corrected, or null. */
export function selectedCell() {
  const cell = selectedId && document.getElementById(selectedId);
  return cell ? { field: cell.dataset.field, ...cell.parentElement.dataset } : null;
}

/** `values` has the text, and for a click its page and selector. */
export async function correct(values) {
  const id = selectedId;
  const { row, ...cell } = selectedCell();
  const isOnItsPage = String(values.page ?? cell.page) === cell.page; // On another, that row is some other item.
  const isTaken = await step("/corrections", { ...cell, ...(isOnItsPage && { row }), ...values });
  if (isTaken && id === selectedId) stop();
}

function select(cell) {
  document.getElementById(selectedId)?.removeAttribute("aria-selected");
  selectedId = cell?.id ?? null;
  cell?.setAttribute("aria-selected", "true");
  form.hidden = !cell;
}

function start(cell) {
  select(cell);
  document.getElementById("refusal").textContent = "";
  document.getElementById("corrected-name").textContent = cell.closest("table").rows[0].cells[cell.cellIndex].textContent;
  form.elements.text.value = cell.querySelector("[role=img]") ? "" : cell.textContent;
  // On a phone, the keyboard would cover the page that is to be tapped.
  if (matchMedia("(pointer: fine)").matches) {
    form.elements.text.focus({ preventScroll: true });
    form.elements.text.select();
  }
  document.dispatchEvent(new Event("cellSelected"));
}

function stop() {
  if (form.contains(document.activeElement)) document.getElementById(selectedId)?.focus({ preventScroll: true });
  select(null);
  document.getElementById("refusal").textContent = "";
  document.dispatchEvent(new Event("cellSelected"));
}

document.addEventListener("click", ({ target }) => {
  const cell = target.closest("#table td");
  if (cell && cell.id !== selectedId) start(cell);
  else if (cell || target.closest("#stop-correcting")) stop();
  else if (target.closest("#no-value")) correct({ text: "" });
});
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Escape" && selectedId) stop();
  if (!target.matches?.("#table td") || !(key === "Enter" || key in MOVES)) return;
  event.preventDefault();
  if (key === "Enter") return start(target);
  const [down, right] = MOVES[key];
  const next = target.closest("table").rows[target.parentElement.rowIndex + down]?.cells[target.cellIndex + right];
  if (next?.matches("td")) next.focus();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  correct({ text: form.elements.text.value });
});

document.addEventListener("beforeStep", () => {
  textsBefore = new Map(cells().map((cell) => [cell.id, cell.textContent]));
});
document.addEventListener("afterStep", () => {
  for (const cell of cells()) {
    cell.classList.toggle("changed", (textsBefore.get(cell.id) ?? cell.textContent) !== cell.textContent);
  }
  select(document.getElementById(selectedId));
});
