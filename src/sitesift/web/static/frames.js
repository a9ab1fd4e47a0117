// A fetched page runs no script of its own. This one reaches into its frame from outside.

import { clearOverlays } from "./frame-overlays.js";

const SMALLEST_ZOOM = 0.5;

/** The frame's document, as soon as it is parsed. The load event would wait for every image. */
export async function pageOf(frame) {
  const isReady = (page) => page && page.URL !== "about:blank" && page.readyState !== "loading";
  await until(() => isReady(frame.contentDocument));
  const page = frame.contentDocument;
  // Nothing is drawn before the style sheets are in, and until then the frame says that it is loading.
  const sheets = [...page.querySelectorAll("link[rel~=stylesheet][href]")];
  until(() => page.readyState === "complete" || sheets.every(({ sheet }) => sheet)).then(() => {
    tidy(frame);
    frame.dataset.drawn = "";
  });
  const styles = Object.assign(page.createElement("link"), {
    rel: "stylesheet",
    href: new URL("frame.css", import.meta.url),
  });
  page.head.append(styles);
  page.addEventListener("click", (event) => event.preventDefault());
  page.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey } = event;
    document.body.dispatchEvent(
      new KeyboardEvent("keydown", { key, ctrlKey, metaKey, altKey, bubbles: true }),
    );
  });
  // A page may have another layout at another width, and once its images and imported styles are in.
  new ResizeObserver(() => "drawn" in frame.dataset && tidy(frame)).observe(frame.parentElement);
  frame.addEventListener("load", () => tidy(frame));
  // Over HTTP/1.1, slow images would hold all six connections while a form waits for one.
  document.addEventListener(
    "submit",
    (event) => event.target.matches("[data-leaves]") && frame.contentWindow.stop(),
    true,
  );
  frame.dataset.ready = "";
  return page;
}

/** Resolves once the page has its styles, and so its layout. */
export function whenDrawn(frame) {
  return until(() => "drawn" in frame.dataset);
}

async function until(holds) {
  while (!holds()) await new Promise((resume) => setTimeout(resume, 30));
}

function tidy(frame) {
  const page = frame.contentDocument;
  const own = [...page.querySelectorAll('link[href*="/files/"]')];
  if (!own.some((link) => hasRules(link.sheet))) page.documentElement.classList.add("sitesift-plain");
  clearOverlays(page);
  fit(frame);
}

function hasRules(sheet) {
  try {
    return sheet.cssRules.length > 0;
  } catch {
    return false; // It did not load.
  }
}

/** Shrink a page of fixed width until it fits. */
function fit(frame) {
  frame.style.removeProperty("--zoom");
  const { clientWidth, scrollWidth } = frame.contentDocument.documentElement;
  if (scrollWidth > clientWidth)
    frame.style.setProperty("--zoom", Math.max(SMALLEST_ZOOM, clientWidth / scrollWidth));
}
