// What the element of a frame tells about it. The keys are the fields of `FrameView`.

const NAMED_ANCESTORS = 3;
const MAX_WIDGET_WIDTH = 480; // Pixels. Chat windows are made to fit a phone.
const MAX_WIDGET_MARGIN = 120; // Room for the button that opens one.

// Whether it is small and in a lower corner of the window. A side panel reaches the top.
function isInCorner(box) {
  const margin = Math.max(innerHeight - box.bottom, Math.min(box.left, innerWidth - box.right));
  return box.width <= MAX_WIDGET_WIDTH && margin <= MAX_WIDGET_MARGIN && box.height < 0.9 * innerHeight;
}

function main(element, platforms) {
  const box = element.getBoundingClientRect();
  const lineage = [...lineageOf(element)].filter((each) => !each.matches("html, body"));
  const isOffPage = box.bottom + scrollY <= 0 || (document.dir !== "rtl" && box.right + scrollX <= -innerWidth);
  const isShown = isDrawn(element) && !isOffPage;
  const isLazy = element.loading === "lazy" || /lazy/i.test(namesOf(element));
  const lazySource = element.dataset.lazySrc ?? (isLazy ? element.dataset.src : null);
  const source = element.hasAttribute("srcdoc") ? "" : (element.src ?? element.data);
  const fixed = lineage.filter((each) => getComputedStyle(each).position === "fixed");
  return {
    source: /^https?:/.test(source) ? source : "",
    lazy_source: (lazySource && URL.parse(lazySource, document.baseURI)?.href) || "",
    is_lazy: element.loading === "lazy",
    width: isShown ? Math.round(box.width) : 0,
    height: isShown ? Math.round(box.height) : 0,
    names: lineage.slice(0, NAMED_ANCESTORS + 1).map(namesOf).join(" "),
    label: element.title || element.ariaLabel || "",
    floats: fixed.length > 0 || lineage.some(hasDialogRole),
    is_widget: fixed.some((each) => isInCorner(each.getBoundingClientRect())),
    asks_consent: lineage.some((each) => isConsentDialog(each, platforms)),
  };
}
