// Read a whole document, with the `Writer` of writer.js.

// Only the outermost element that is concealed is marked.
function markStyles(marks) {
  for (const element of document.querySelectorAll(`[${marks.style}]`)) element.removeAttribute(marks.style);
  const waiting = [...(document.body?.children ?? [])];
  while (waiting.length) {
    const element = waiting.pop();
    if (element.matches(NEVER_DRAWN)) continue;
    const style = styleOf(element, marks);
    if (style) element.setAttribute(marks.style, style);
    if (style === marks.concealed || element.localName === "svg") continue;
    for (const child of element.children) waiting.push(child);
  }
  document.documentElement.setAttribute(marks.style, marks.computed);
}

// The pieces with each run of markup as one string, which is far quicker to send. They end past `most`.
function joined(pieces, most) {
  const runs = [""];
  for (const piece of pieces) {
    if (most < 0) break;
    if (typeof piece === "string") {
      runs[runs.length - 1] += piece.slice(0, most + 1);
      most -= piece.length;
    } else runs.push(piece, "");
  }
  return runs;
}

function readFrame(options) {
  const [{ responseStatus: status } = {}] = performance.getEntriesByType("navigation");
  if (status >= 400 || location.protocol === "chrome-error:" || document.readyState === "loading") return null;
  const writer = new Writer(options, []);
  if (document.body) writer.writeChildren(document.body, { open: options.open, inPart: true });
  return { title: document.title, pieces: joined(writer.pieces, options.most) };
}

// `pieces` is null if the page has nothing to flatten. Without a list of `frames`, none are asked for.
function readPage(options, roots) {
  markStyles(options.marks);
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  const unflattened = (doctype + document.documentElement.outerHTML).slice(0, options.most + 1);
  if (!options.frames) return { unflattened };
  const dialogs = [...document.querySelectorAll(options.platforms), ...(document[DISMISSED] ?? [])];
  const changed = [...options.frames, ...dialogs, ...roots.slice(1).map((root) => root.host)];
  if (!changed.length) return { unflattened, pieces: null };
  const writer = new Writer(options, changed);
  writer.write(document.documentElement, { open: [] });
  return { unflattened, pieces: joined([doctype, ...writer.pieces], options.most) };
}

function main(options) {
  const roots = allRoots();
  // Frameworks copy what is typed into the value attribute, and the page is about to be stored.
  for (const input of selectIn(roots, "input[type=password]")) input.removeAttribute("value");
  return options.isFrame ? readFrame(options) : readPage(options, roots);
}
