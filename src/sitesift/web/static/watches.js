// Choose watches in the list: some, all on this page, or all that match.

const boxes = () => [...document.querySelectorAll('[name="ids"]')];

/** How many watches an action would reach. */
function chosenCount() {
  const matching = document.querySelector('[name="matching"]:checked');
  return matching ? Number(matching.value) : boxes().filter((box) => box.checked).length;
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches('#all, [name="ids"], [name="matching"]')) return;
  if (target.id === "all") boxes().forEach((box) => (box.checked = target.checked));
  const ticked = boxes().filter((box) => box.checked).length;
  const isWholePage = ticked === boxes().length;
  Object.assign(document.getElementById("all"), {
    checked: isWholePage,
    indeterminate: ticked > 0 && !isWholePage,
  });
  const matching = document.querySelector('[name="matching"]');
  if (matching && !isWholePage) matching.checked = false;
  const label = document.getElementById("chosen");
  label.textContent = ticked ? `${chosenCount().toLocaleString("en")} chosen` : label.dataset.otherwise;
});

document.addEventListener("htmx:confirm", (event) => {
  if (!event.detail.elt.matches('#found [value="delete"]')) return;
  const count = chosenCount();
  const which = count === 1 ? "1 watch and all its" : `${count.toLocaleString("en")} watches and all their`;
  if (!confirm(`Delete ${which} history? That cannot be undone.`)) event.preventDefault();
});
