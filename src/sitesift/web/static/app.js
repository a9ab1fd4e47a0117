// What every page does: tell of refused requests, show local times, and answer to single keys.

const TOAST_MILLISECONDS = 6000;
const toast = document.getElementById("toast");
const exactly = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const toTheSecond = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
let toastTimer;

function tell(message) {
  toast.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), TOAST_MILLISECONDS);
}

function errorPlace(event) {
  return event.detail.elt.closest("form")?.querySelector("[data-error]");
}

function complain(event, message) {
  if (event.detail.elt.matches("[data-quietly]")) return;
  const place = errorPlace(event);
  if (!place) return tell(message);
  place.textContent = message;
  place.scrollIntoView({ block: "nearest" });
}

document.addEventListener("htmx:beforeRequest", (event) => {
  errorPlace(event)?.replaceChildren();
  const { elt, requestConfig, xhr } = event.detail;
  const button = elt.closest("button") ?? requestConfig.triggeringEvent?.submitter;
  button?.setAttribute("aria-busy", "true");
  xhr.addEventListener("loadend", () => button?.removeAttribute("aria-busy"));
});
document.addEventListener("htmx:responseError", (event) => {
  const { xhr } = event.detail;
  const ours = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  complain(event, ours ? xhr.responseText : `The server answered ${xhr.status}. Try again in a moment.`);
});
document.addEventListener("htmx:sendError", (event) =>
  complain(event, "sitesift does not answer. Is it still running?"),
);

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
  if (event.target.closest?.("input:not([type=checkbox], [type=radio]), textarea, select")) return;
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
