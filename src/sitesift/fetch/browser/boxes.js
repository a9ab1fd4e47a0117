// Measure where each element lies, in the order of the markup: see model/element_boxes.py.

// The screenshot does this too, but each element must be measured where the picture will show it.
function endAnimations() {
  for (const animation of allRoots().flatMap((root) => root.getAnimations())) {
    try {
      animation.finish();
    } catch {
      animation.cancel(); // An endless one has no end to go to.
    }
  }
}

function lineFor(element, maxNameLength) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const edges = [left + scrollX, top + scrollY, right + scrollX, bottom + scrollY].map(Math.round);
  const name = `${element.localName} ${namesOf(element)}`.replace(/\s+/g, " ").trim();
  return `${edges.join(" ")} ${name.slice(0, maxNameLength)}`;
}

function main({ maxElements, maxNameLength }) {
  endAnimations();
  const lines = [];
  const waiting = [document.documentElement];
  while (waiting.length && lines.length < maxElements) {
    const element = waiting.pop();
    lines.push(lineFor(element, maxNameLength));
    for (const child of [...childrenOf(element)].reverse()) {
      if (child.nodeType === Node.ELEMENT_NODE) waiting.push(child);
    }
  }
  return lines.join("\n");
}
