// The Add screen: each pick in the frame becomes a row of the form, and stays marked on the page.

import { pageOf } from "./frames.js";
import { listenForPicks } from "./picking.js";

const PICKED = "data-sitesift-picked";
const form = document.getElementById("choices");
const list = document.getElementById("picks");
const typed = document.getElementById("typed");
const squeezed = (text = "") => text.normalize().replace(/\s/g, "").toLowerCase();
let page;
let pending = Promise.resolve();

/** One at a time, so that each is named knowing the others. Picking a thing again takes it off. */
function pick({ kind, text, selector }) {
  pending = pending.then(async () => {
    const isSame = ({ dataset }) =>
      dataset.kind === kind &&
      dataset.selector === selector &&
      (kind === "region" || squeezed(dataset.text) === squeezed(text));
    const twin = [...list.children].find(isSame);
    if (twin) twin.remove();
    else {
      const values = { kind, selector, text: kind === "value" ? text : "" };
      await htmx
        .ajax("POST", form.dataset.picks, { source: list, target: list, swap: "beforeend", values })
        .catch(() => {});
    }
    showPicks();
  });
}

function showPicks() {
  const picks = [...list.children].map((row) => row.dataset);
  for (const element of page?.querySelectorAll("[data-sitesift-selector]") ?? []) {
    const found = picks.find(({ selector }) => selector === element.dataset.sitesiftSelector);
    if (found) element.setAttribute(PICKED, found.kind);
    else element.removeAttribute(PICKED);
  }
  for (const offer of form.querySelectorAll("[data-offers]")) {
    offer.hidden = picks.some(({ selector }) => selector === offer.dataset.selector);
  }
}

function pickTyped() {
  if (typed.value.trim()) pick({ kind: "value", text: typed.value, selector: "" });
  typed.select();
}

form.addEventListener("click", ({ target }) => {
  const offer = target.closest("[data-offers]");
  if (offer) pick({ kind: "value", text: offer.dataset.offers, selector: offer.dataset.selector });
  if (target.id === "follow-typed") pickTyped();
  if (target.closest("[data-removes]")) {
    target.closest("li").remove();
    showPicks();
  }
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

page = await pageOf(document.querySelector("iframe"));
listenForPicks(page, pick, () => document.querySelector('[name="mode"]:checked')?.value ?? "value");
