// With no script to close or shrink them, a page's banners and sticky headers would cover it for good.

const CONTENT = "main, [data-sitesift-kind~=content]";
const MAX_BAR_SHARE = 0.4; // Of the frame's height.

/** Bars scroll away with the page, and other floating boxes go, unless they hold its content. */
export function clearOverlays(page) {
  const view = page.defaultView;
  // All are judged before any is moved, so that the page is laid out once.
  const remedies = [...page.body.querySelectorAll("*")].map((box) => [box, remedyFor(box, view)]);
  for (const [box, styles] of remedies) {
    for (const [name, value] of Object.entries(styles ?? {})) box.style.setProperty(name, value, "important");
  }
}

function remedyFor(box, view) {
  const { position, opacity } = view.getComputedStyle(box);
  const inFlow = { position: "relative", inset: "auto" };
  if (position === "sticky") return inFlow;
  // Its text would fade in as the page is scrolled.
  const isFaded = opacity === "0" && ["static", "relative"].includes(position);
  if (isFaded && box.textContent.trim()) return { opacity: "1" };
  const isDialog = position === "absolute" && box.matches("dialog, [role$=dialog], [aria-modal=true]");
  if (!(position === "fixed" || isDialog) || !box.checkVisibility()) return null;

  const { top, width, height } = box.getBoundingClientRect();
  const isBar = height < MAX_BAR_SHARE * view.innerHeight && width > view.innerWidth / 2;
  if (isBar && Math.abs(top) < height && !isDialog) return { ...inFlow, transform: "none" };
  if (!holdsContent(box)) return { display: "none" };
  return isBar ? inFlow : { position: "absolute" };
}

function holdsContent(box) {
  const isMost = box.textContent.length > box.ownerDocument.body.textContent.length / 2;
  const heading = box.querySelector("h1");
  const hasTitle = heading && box.ownerDocument.querySelectorAll("h1").length === 1;
  return isMost || hasTitle || box.matches(CONTENT) || box.querySelector(CONTENT);
}
