// Helpers that see a page as it is drawn: through its open shadow roots and their slots.

const DISMISSED = Symbol.for("sitesift.dismissed"); // On a document: its consent dialogs that were refused.

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;

function* lineageOf(element) {
  for (let each = element; each; each = parentOf(each)) yield each;
}

function childrenOf(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : (element.shadowRoot ?? element).childNodes;
}

// The document, and every open shadow root in it.
function allRoots() {
  const roots = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) if (walker.currentNode.shadowRoot) roots.push(walker.currentNode.shadowRoot);
  }
  return roots;
}

const selectIn = (roots, selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);

const isDrawn = (element) => element.checkVisibility({ visibilityProperty: true });

const isConsentDialog = (element, platforms) => document[DISMISSED]?.has(element) || element.matches(platforms);

const hasDialogRole = (element) =>
  element.matches("dialog, [role=dialog], [role=alertdialog], [aria-modal=true]");

const namesOf = (element) => `${element.getAttribute("id") ?? ""} ${element.getAttribute("class") ?? ""}`;
