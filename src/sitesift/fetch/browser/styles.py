"""Note in the page's markup what its computed style hides or strikes out."""

import json

from sitesift.document.html.visibility import COMPUTED, STYLE_MARK
from sitesift.document.segments import TextStyle

_NAMES = {"mark": STYLE_MARK, "computed": COMPUTED} | {style.name.lower(): style.value for style in TextStyle}

# A block of statements. Only the outermost element of each style is marked.
MARK_STYLES = """{
  const {mark, computed, concealed, struck} = NAMES;
  const waiting = [...document.body?.children ?? []];
  while (waiting.length) {
    const element = waiting.pop();
    if (element.matches("script, style, link, meta, template, noscript, input[type=hidden]")) continue;
    const style = getComputedStyle(element);
    if (style.display === "none" || style.visibility !== "visible") {
      element.setAttribute(mark, concealed);
      continue;
    }
    if (style.textDecorationLine.includes("line-through")) element.setAttribute(mark, struck);
    if (element.localName !== "svg") for (const child of element.children) waiting.push(child);
  }
  document.documentElement.setAttribute(mark, computed);
}""".replace("NAMES", json.dumps(_NAMES))
