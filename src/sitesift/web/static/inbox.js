// Read state and keys in the inbox. Opening a link is a GET, so marking it read is a request of its own.

const items = [...document.querySelectorAll(".inbox-items > li")];

async function setUnread(item, unread) {
  if (item.classList.contains("unread") === unread) return;
  showUnread(item, unread);
  const request = fetch(`${item.dataset.marks}?read=${!unread}`, { method: "POST", keepalive: true });
  const response = await request.catch(() => null);
  if (response?.status === 204) return;
  showUnread(item, !unread);
  const detail = response && `That could not be marked ${unread ? "unread" : "read"}: reload the page.`;
  document.dispatchEvent(new CustomEvent("complaint", { detail }));
}

function showUnread(item, unread) {
  if (item.classList.contains("unread") === unread) return;
  item.classList.toggle("unread", unread);
  item.querySelector(".mark").setAttribute("aria-pressed", unread);
  const known = document.getElementById("known");
  known.value = Number(known.value) + (unread ? 1 : -1);
  document.getElementById("unread-count").textContent = Number(known.value).toLocaleString("en");
}

for (const item of items) {
  item
    .querySelector(".mark")
    .addEventListener("click", () => setUnread(item, !item.classList.contains("unread")));
  for (const type of ["click", "auxclick"]) {
    item
      .querySelector(".headline a")
      .addEventListener(type, (event) => event.button < 2 && setUnread(item, false));
  }
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select")) return;
  const at = items.indexOf(event.target.closest("li"));
  const step = { j: 1, k: -1 }[event.key];
  if (step) items[Math.max(at + step, 0)]?.querySelector(".headline a").focus();
  if (event.key === "m") items[at]?.querySelector(".mark").click();
});
