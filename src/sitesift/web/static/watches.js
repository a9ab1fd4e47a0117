// Choose watches in the list.

document.addEventListener("change", ({ target }) => {
  if (!target.matches('#all, [name="ids"]')) return;
  const boxes = [...document.querySelectorAll('[name="ids"]')];
  if (target.id === "all") boxes.forEach((box) => (box.checked = target.checked));
  const count = boxes.filter((box) => box.checked).length;
  const label = document.getElementById("chosen");
  label.textContent = count ? `${count} chosen` : label.dataset.otherwise;
  Object.assign(document.getElementById("all"), {
    checked: count === boxes.length,
    indeterminate: count > 0 && count < boxes.length,
  });
});
