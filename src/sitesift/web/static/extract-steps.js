// Send the workbench's steps one at a time, and put the parts that come back in place.

const base = document.getElementById("fields").action;
const bar = document.querySelector(".step-bar");
const refusal = document.getElementById("refusal");
const partsIn = (root) => new Map([...root.querySelectorAll("[data-part]")].map((part) => [part.id, part.outerHTML]));
let shown = partsIn(document);
let latest = shown;
let queue = Promise.resolve(true);
let waiting = 0;

/** Resolves when every step that was asked for so far has been answered. */
export const settled = () => queue;

/** The revision that the server last told of, which may not be on the screen yet. */
export const revision = () => parsed(latest.get("undo")).firstElementChild.value;

/**
 * Resolves to whether the step was taken. `values` may be a function, which is asked when the step's turn comes.
 * The parts are replaced after the last answer only, since an earlier one would undo a later click.
 */
export function step(path, values) {
  waiting += 1;
  bar.setAttribute("aria-busy", "true");
  refusal.textContent = "";
  queue = queue.then(async () => {
    const isTaken = await send(path, typeof values === "function" ? values() : values);
    if (--waiting === 0) {
      bar.removeAttribute("aria-busy");
      render();
    }
    return isTaken;
  });
  return queue;
}

async function send(path, values) {
  try {
    const request = { method: "POST", headers: { "HX-Request": "true" }, body: new URLSearchParams(values) };
    const response = await fetch(base + path, request);
    const text = await response.text();
    if (response.headers.has("HX-Redirect")) location.assign(response.headers.get("HX-Redirect"));
    else if (response.ok) return Boolean((latest = partsIn(parsed(text))));
    else if (response.headers.get("Content-Type")?.startsWith("text/plain")) refusal.textContent = text;
    else refusal.textContent = `The server answered ${response.status}. Try again in a moment.`;
  } catch {
    document.dispatchEvent(new CustomEvent("complaint"));
  }
  return false;
}

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

function render() {
  const pagesOf = (parts) => parsed(parts.get("choosing")).firstElementChild.dataset.pages;
  if (pagesOf(latest) !== pagesOf(shown)) return location.reload();
  document.dispatchEvent(new Event("beforeStep"));
  for (const [id, html] of latest) {
    // A refused step leaves a control as it was clicked, and not as it is.
    if (html !== shown.get(id) || id === "choosing" || id === "row-chooser") replace(document.getElementById(id), html);
  }
  shown = latest;
  document.dispatchEvent(new Event("afterStep"));
}

/** The scroll position, the focus and a name that is being typed carry over. */
function replace(old, html) {
  const part = parsed(html).firstElementChild;
  const { scrollTop, scrollLeft } = old.querySelector("[data-scrolls]") ?? {};
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const { value, selectionStart, selectionEnd } = focused ?? {};
  old.replaceWith(part);
  htmx.process(part);
  part.querySelector("[data-scrolls]")?.scrollTo(scrollLeft, scrollTop);
  const twin = focused && (focused.id ? document.getElementById(focused.id) : part.querySelector("select"));
  if (twin?.matches(".name")) twin.value = value;
  twin?.focus({ preventScroll: true });
  if (twin?.matches(".name")) twin.setSelectionRange(selectionStart, selectionEnd);
}
