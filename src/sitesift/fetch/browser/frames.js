// What the element of a frame tells about it. The keys are the fields of `FrameView`.

const NAMED_ANCESTORS = 3;

function main(element, platforms) {
  const box = element.getBoundingClientRect();
  const lineage = [...lineageOf(element)].filter((each) => !each.matches("html, body"));
  const isOffPage = box.bottom + scrollY <= 0 || (document.dir !== "rtl" && box.right + scrollX <= -innerWidth);
  const isShown = isDrawn(element) && !isOffPage;
  const isLazy = element.loading === "lazy" || /lazy/i.test(namesOf(element));
  const lazySource = element.dataset.lazySrc ?? (isLazy ? element.dataset.src : null);
  const source = element.hasAttribute("srcdoc") ? "" : (element.src ?? element.data);
  return {
    source: /^https?:/.test(source) ? source : "",
    lazy_source: (lazySource && URL.parse(lazySource, document.baseURI)?.href) || "",
    is_lazy: element.loading === "lazy",
    width: isShown ? Math.round(box.width) : 0,
    height: isShown ? Math.round(box.height) : 0,
    names: lineage.slice(0, NAMED_ANCESTORS + 1).map(namesOf).join(" "),
    label: element.title || element.ariaLabel || "",
    floats: lineage.some((each) => hasDialogRole(each) || getComputedStyle(each).position === "fixed"),
    asks_consent: lineage.some((each) => isConsentDialog(each, platforms)),
  };
}
