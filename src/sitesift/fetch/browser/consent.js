// Find what may be consent dialogs, and their buttons. Their wording is judged in consent.py.

const CONTROLS = "button, a, [role=button], input[type=button], input[type=submit]";
const PAGE_PARTS = "main, [role=main], article, nav";
const MAX_TEXT = 6000; // Characters. A platform's own dialog may have more.
const MAX_LABEL = 100;

function shownText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || getComputedStyle(node).display === "none") return "";
  return ` ${Array.from(childrenOf(node), shownText).join("")} `;
}

const spaced = (text) => text.replace(/\s+/g, " ").trim();

// Whether it stands apart from the page's own content.
function isApart(element) {
  if (element.matches("html, body")) return false;
  const names = namesOf(element);
  const isNamed = /cookie|consent|gdpr/i.test(names) && /banner|bar\b|notice|pop-?up|modal|dialog/i.test(names);
  if (hasDialogRole(element)) return true;
  if (!(isNamed || /fixed|sticky/.test(getComputedStyle(element).position))) return false;
  if (element.querySelector(PAGE_PARTS)) return false;
  // An app may be fixed to the window as a whole.
  return isNamed || spaced(shownText(element)).length < spaced(shownText(document.body)).length;
}

// `floats` and `asksConsent` are said of the frame that this document is in.
function main({ platforms, refusals, floats, asksConsent }) {
  const roots = allRoots();
  const [platformDialogs, refusers] = [platforms, refusals].map((each) => new Set(selectIn(roots, each)));
  const dialogs = new Map();
  const around = new Map(); // For each element, the dialogs that it is in, from the inside out.

  function dialogsAround(element) {
    if (!element) return [];
    if (around.has(element)) return around.get(element);
    const outer = dialogsAround(parentOf(element));
    const isFrame = element === document.body && (asksConsent || (floats && !element.querySelector(PAGE_PARTS)));
    const isPlatforms = (isFrame && asksConsent) || platformDialogs.has(element);
    const isDialog = isPlatforms || isFrame || isApart(element);
    if (isDialog) dialogs.set(element, { element, isPlatforms, isFrame, buttons: [] });
    around.set(element, isDialog ? [element, ...outer] : outer);
    return around.get(element);
  }

  for (const element of new Set([...refusers, ...selectIn(roots, CONTROLS)])) {
    const holders = dialogsAround(parentOf(element));
    if (!holders.length || !isDrawn(element) || holders.some((each) => document[DISMISSED]?.has(each))) continue;
    const label = spaced(shownText(element)) || element.value || element.ariaLabel || element.title;
    if (label.length > MAX_LABEL) continue;
    const button = { element, label, refuses: refusers.has(element) };
    for (const holder of holders) dialogs.get(holder).buttons.push(button);
  }
  // The innermost come first.
  return [...dialogs.values()]
    .reverse()
    .filter((dialog) => dialog.buttons.length)
    .map((dialog) => ({ ...dialog, text: dialog.isPlatforms ? "" : spaced(shownText(dialog.element)) }))
    .filter((dialog) => dialog.text.length <= MAX_TEXT);
}
