// Find what may be consent dialogs, and their buttons. Their wording is judged in consent.py.

const CONTROLS = "button, a, [role=button], input[type=button], input[type=submit]";
const OWN_CONTENT = "main, [role=main], article";
const PAGE_PARTS = `${OWN_CONTENT}, nav`;
const MAX_TEXT = 6000; // Characters. A platform's own dialog may have more.
const MAX_LABEL = 100;

// The text of a node, less that of the elements that match `without`.
function shownText(node, without) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || getComputedStyle(node).display === "none") return "";
  if (without && node.matches(without)) return "";
  return ` ${Array.from(childrenOf(node), (child) => shownText(child, without)).join("")} `;
}

const spaced = (text) => text.replace(/\s+/g, " ").trim();

// Whether it stands apart from the page's own content.
function isApart(element) {
  if (element.matches("html, body")) return false;
  const names = namesOf(element);
  const isNamed = /cookie|consent|gdpr/i.test(names) && /banner|bar\b|notice|pop-?up|modal|dialog/i.test(names);
  if (hasDialogRole(element)) return true;
  const floats = /fixed|sticky/.test(getComputedStyle(element).position);
  // A cookie policy may have such a name too, and a button to withdraw consent.
  if (!floats && (!isNamed || element.closest(OWN_CONTENT) || element.querySelector("h1"))) return false;
  if (element.querySelector(PAGE_PARTS)) return false;
  // An app may be fixed to the window as a whole.
  return isNamed || spaced(shownText(element)).length < spaced(shownText(document.body)).length;
}

// Its `prose` is its text less its links and buttons. A known platform's wording is not needed.
function wordingOf({ element, isPlatforms }) {
  if (isPlatforms) return { text: "", prose: "" };
  return { text: spaced(shownText(element)), prose: spaced(shownText(element, CONTROLS)) };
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
    const label = spaced(shownText(element)) || element.value || element.ariaLabel || element.title || "";
    if (label.length > MAX_LABEL) continue;
    const leavesSite = /^https?:/.test(element.protocol) && element.origin !== location.origin;
    const button = { element, label, refuses: refusers.has(element), leavesSite };
    for (const holder of holders) dialogs.get(holder).buttons.push(button);
  }
  // The innermost come first.
  return [...dialogs.values()]
    .reverse()
    .filter((dialog) => dialog.buttons.length)
    .map((dialog) => ({ ...dialog, ...wordingOf(dialog) }))
    .filter((dialog) => dialog.text.length <= MAX_TEXT);
}
