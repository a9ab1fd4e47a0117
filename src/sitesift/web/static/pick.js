// The Add screen: the choice is highlighted on the page, and each pick there becomes a row of the form.

import { pageOf, whenDrawn } from "./frames.js";
import { PickedPage } from "./pick-page.js";
import { listenForPicks, selectorOf, valueTarget } from "./picking.js";

const frame = document.querySelector("iframe");
const form = document.getElementById("choices");
const picked = document.getElementById("picked");
const list = document.getElementById("picks");
const typed = document.getElementById("typed");
const extentsOf = new WeakMap(); // For the row of a region, what Wider and Narrower step through.
let page;
let pending = Promise.resolve();

const squeezed = (text = "") => text.normalize().replace(/\s/g, "").toLowerCase();
const rows = () => [...list.children];
const choice = () => form.querySelector('[name="choice"]:checked').value;
const alertOf = (row) => row.querySelector('select[name="region_alert"]');
const isOfItems = (row) => alertOf(row)?.value === "items";
const isValue = (row) => row.dataset.kind === "value";
const elementOf = (row) => page.at(row.dataset.selector);

/** One at a time, so that each pick knows the others. */
function inTurn(task) {
  pending = pending.then(task).catch(reportError);
}

/** The server's row for a pick, at the end of the list. Null if it was refused. */
async function fetchRow({ kind, selector, text }) {
  const last = list.lastElementChild;
  const values = { kind, selector, text: kind === "value" ? text : "" };
  const request = { source: list, target: list, swap: "beforeend", values };
  picked.disabled = false; // The names that are taken go with the request.
  form.setAttribute("aria-busy", "true");
  await htmx.ajax("POST", form.dataset.picks, request).catch(() => {});
  form.removeAttribute("aria-busy");
  return list.lastElementChild === last ? null : list.lastElementChild;
}

/** Picking a thing again takes it off. */
async function pick(target) {
  const { kind, text, selector, element, clicked } = target;
  if (kind === "price") return pickPrice();
  const isSame = ({ dataset }) =>
    dataset.kind === kind &&
    dataset.selector === selector &&
    (kind !== "value" || squeezed(dataset.text) === squeezed(text));
  const twin = rows().find(isSame);
  if (twin) return choice() === "picked" ? remove(twin) : choose("picked", twin);

  const row = await fetchRow(target);
  if (!row) return show();
  if (kind !== "value") extentsOf.set(row, page.extentsAround(clicked, element));
  for (const other of rows()) if (other !== row && excludeEachOther(row, other)) other.remove();
  // Whoever has set a limit for the price means to keep it.
  if (choice() === "price" && form.elements.price_alert.value !== "any") form.elements.price.checked = true;
  choose("picked", row);
}

/** Beside other values, the price is one more. */
function pickPrice() {
  if (choice() !== "picked" || !rows().some(isValue)) return choose("price");
  form.elements.price.click();
}

/** A watch of items follows one list and nothing else, and a region within another would add nothing. */
function excludeEachOther(...pair) {
  if (pair.some(isOfItems)) return true;
  const [one, other] = pair.map(elementOf);
  return !pair.some(isValue) && (one.contains(other) || other.contains(one));
}

/** The row is found by its extents, since an earlier press may have replaced it meanwhile. */
async function adjust(extents, step) {
  const row = rows().find((one) => extentsOf.get(one) === extents);
  const element = row && neighbour(row, step);
  if (!element) return;
  const next = await fetchRow({ ...page.asTarget(element), selector: selectorOf(element) });
  if (!next) return;
  if (alertOf(next) && rows().length > 2) alertOf(next).value = "text";
  const hadFocus = row.contains(document.activeElement);
  if (step === "next") extents.splice(0, Infinity, ...page.extentsAround(element, element));
  extentsOf.set(next, extents);
  row.replaceWith(next);
  show();
  page.reveal();
  if (hadFocus) next.querySelector(`[data-step="${step}"]`).focus();
}

function neighbour(row, step) {
  if (step === "next") return page.partAfter(elementOf(row));
  const extents = extentsOf.get(row);
  return extents[extents.indexOf(elementOf(row)) + (step === "wider" ? 1 : -1)];
}

function remove(row) {
  row.remove();
  if (rows().length) show();
  else choose(form.elements.price?.checked ? "price" : form.dataset.suggested);
}

function choose(value, row) {
  const radio = form.querySelector(`[name="choice"][value="${value}"]`);
  radio.checked = true;
  show();
  (row ?? radio.closest(".choice")).scrollIntoView({ block: "nearest" });
}

/** Bring the form and the highlights into line with the choice. */
function show() {
  const isPicked = choice() === "picked";
  const { price } = form.elements;
  picked.disabled = !isPicked;
  if (price) price.checked &&= isPicked && rows().some(isValue);
  for (const option of list.querySelectorAll('option[value="items"]')) option.disabled = rows().length > 1;
  for (const offer of form.querySelectorAll("[data-offers]")) {
    offer.hidden = rows().some((row) => row.dataset.selector === offer.dataset.selector);
  }
  for (const button of list.querySelectorAll("[data-step]")) {
    // Not `disabled`, which would drop the keyboard's focus.
    button.ariaDisabled = !neighbour(button.closest("li"), button.dataset.step);
  }
  if (!page) return;
  const marks = isPicked ? rows().flatMap(marksOfRow) : marksOfChoice(choice());
  page.highlight(price?.checked ? [...marks, ...marksOfChoice("price")] : marks);
}

function marksOfChoice(name) {
  const look = { price: "value", items: "item", main_content: "text" }[name];
  return page.elementsOf(name).map((element) => [element, look]);
}

function marksOfRow(row) {
  if (isOfItems(row)) return page.all(JSON.parse(row.dataset.items)).map((item) => [item, "item"]);
  return [[elementOf(row), isValue(row) ? "value" : "region"]];
}

function targetAt(element) {
  const mode = document.querySelector('[name="mode"]:checked')?.value ?? "value";
  if (mode === "value") return valueTarget(element);
  if (mode === "region") return page.regionAt(element);
  const price = form.dataset.suggested === "price" && page.elementsOf("price")[0];
  return price && price.contains(element) ? { kind: "price", element: price } : page.targetAt(element);
}

function pickTyped() {
  const text = typed.value;
  if (text.trim()) inTurn(() => pick({ kind: "value", text, selector: "" }));
  typed.select();
}

/** For the keyboard, a start from which Wider, Narrower and Next reach the rest. */
async function pickFirstRegion() {
  await ready;
  const [clicked = frame.contentDocument.body] = page.elementsOf("main_content");
  const target = page.regionAt(clicked);
  if (!target) return;
  const rowOfIt = () => rows().find((row) => !isValue(row) && elementOf(row) === target.element);
  if (rowOfIt()) choose("picked");
  else await pick({ ...target, clicked, selector: selectorOf(target.element) });
  rowOfIt()?.querySelector("[data-step]").focus();
  page.reveal();
}

form.addEventListener("click", ({ target }) => {
  const { dataset, id } = target.closest("button") ?? { dataset: {} };
  const row = target.closest("#picks li");
  if (dataset.offers) inTurn(() => pick({ kind: "value", text: dataset.offers, selector: dataset.selector }));
  if (dataset.step) inTurn(() => adjust(extentsOf.get(row), dataset.step));
  if ("removes" in dataset) remove(row);
  if (id === "follow-typed") pickTyped();
  if (id === "first-region") inTurn(pickFirstRegion);
});
form.addEventListener("change", ({ target }) => {
  show();
  if (target.name === "choice") page?.reveal();
  if (target.matches(".condition select")) target.closest(".condition").scrollIntoView({ block: "nearest" });
});
typed.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  pickTyped();
});
// A quick second click must not start the watch before the first click's value is in the form.
form.addEventListener("htmx:confirm", (event) => {
  if (event.target !== form) return;
  event.preventDefault();
  pending.then(() => event.detail.issueRequest(true));
});

const ready = pageOf(frame).then((document) => {
  page = new PickedPage(document, JSON.parse(form.dataset.highlights));
  listenForPicks(document, (target) => inTurn(() => pick(target)), targetAt);
  show();
  whenDrawn(frame).then(() => page.reveal());
});
