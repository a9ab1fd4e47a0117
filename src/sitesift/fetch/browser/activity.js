// A fingerprint of a document's text and its count of elements. Not of attributes: animations rewrite those for ever.

function main() {
  let hash = 0;
  let elements = 0;
  for (const root of allRoots()) {
    const text = (root.documentElement ?? root).textContent ?? "";
    for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
    elements += root.querySelectorAll("*").length;
  }
  return [location.href, document.readyState, elements, hash];
}
