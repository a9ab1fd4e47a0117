// What every page does: tell of refused requests, show local times, and answer to single keys.

const NO_ANSWER = "sitesift does not answer. Is it still running?";
const toast = document.getElementById("toast");
const exactly = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const toTheSecond = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** The toast lies over everything, and stays until the next click or Escape. */
function tell(message) {
  toast.showPopover();
  toast.textContent = message;
}
document.addEventListener("complaint", (event) => tell(event.detail ?? NO_ANSWER));

function errorPlace(element) {
  return element.closest(":is(form, .rows > li):has([data-error])")?.querySelector("[data-error]");
}

/** Whether its first and last lines are on the screen, with nothing over them. */
function isInView(element) {
  const { left, width, top, bottom } = element.getBoundingClientRect();
  return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
}

function bringIntoView(element) {
  if (!isInView(element)) element.scrollIntoView({ block: "nearest" });
  if (!isInView(element)) element.scrollIntoView({ block: "center" });
  return isInView(element);
}

function complain({ detail: { elt } }, message) {
  if (elt.matches("[data-quietly]")) return;
  const place = errorPlace(elt);
  if (place) place.textContent = message;
  const choice = elt.querySelector("[data-conflict]:not([hidden])");
  if (choice) bringIntoView(choice);
  if (!place || !bringIntoView(place)) tell(message);
}

/** With a ticket, offer the choice between the user's change and a newer one, in place of Save. */
function showConflict(form, ticket) {
  const choice = form?.querySelector("[data-conflict]");
  if (!choice) return;
  choice.hidden = !ticket;
  form.querySelector("[data-saves]").hidden = Boolean(ticket);
  for (const button of choice.children) button.value = ticket;
}
document.addEventListener("conflict", (event) => showConflict(event.target, event.detail.value));

/** What an earlier action said must not pass for the outcome of a later one. */
function clearOutcomes() {
  document.querySelector(".flash")?.remove();
  for (const outcome of document.querySelectorAll("[data-outcome]")) outcome.replaceChildren();
}
window.addEventListener("pageshow", (event) => event.persisted && clearOutcomes());
document.addEventListener("input", ({ target }) => {
  target.form?.querySelector("[data-outcome]")?.replaceChildren();
  showConflict(target.form, "");
});

document.addEventListener("htmx:beforeRequest", (event) => {
  const { elt, requestConfig, xhr } = event.detail;
  errorPlace(elt)?.replaceChildren();
  showConflict(elt.closest("form"), "");
  if (requestConfig.verb !== "get") clearOutcomes();
  const button = elt.closest("button") ?? requestConfig.triggeringEvent?.submitter;
  button?.setAttribute("aria-busy", "true");
  xhr.addEventListener("loadend", () => button?.removeAttribute("aria-busy"));
});
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.matches("[data-outcome]")) bringIntoView(target);
});
document.addEventListener("htmx:responseError", (event) => {
  const { xhr } = event.detail;
  const ours = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  complain(event, ours ? xhr.responseText : `The server answered ${xhr.status}. Try again in a moment.`);
});
document.addEventListener("htmx:sendError", (event) => complain(event, NO_ANSWER));

// The browser cannot point at a control that is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

/** Two versions of one minute would read alike in a list. */
function sharesItsMinute({ dataset, previousElementSibling, nextElementSibling }) {
  const minute = dataset.time?.slice(0, 16);
  const neighbours = [previousElementSibling, nextElementSibling];
  return minute && neighbours.some((one) => one?.dataset.time?.startsWith(minute));
}

function localise(root) {
  for (const element of root.querySelectorAll("time[datetime], [data-time]")) {
    const style = sharesItsMinute(element) ? toTheSecond : exactly;
    const local = style.format(new Date(element.dateTime ?? element.dataset.time));
    if (element.matches("[data-local], [data-time]"))
      element.textContent = local + (element.dataset.suffix ?? "");
    else element.title = local;
  }
}
localise(document);
document.addEventListener("htmx:load", (event) => localise(event.target));

// An element with data-key="x" is pressed by that key.
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest?.("input:not([type=checkbox], [type=radio], [type=range]), textarea, select")) return;
  const element = document.querySelector(`[data-key~="${CSS.escape(event.key)}"]`);
  if (!element) return;
  event.preventDefault();
  if (element.matches("[type=search]")) element.focus();
  else element.click();
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}
document.addEventListener("click", (event) => closeMenus(event.target.closest(".menu")));

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submits]")) event.target.form.requestSubmit();
});
document.addEventListener("focusin", (event) => {
  if (event.target.matches("[data-selects]")) event.target.select();
});
document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-bookmarklet]")) return;
  event.preventDefault();
  tell("Drag this button to your bookmarks bar, then click it on a page that you want to watch.");
});
