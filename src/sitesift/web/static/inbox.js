// Read state and keys in the inbox. Opening a link is a GET, so marking it read is a request of its own.

const stories = [...document.querySelectorAll(".stories > li")];

function setUnread(story, unread) {
  if (story.classList.contains("unread") === unread) return;
  navigator.sendBeacon(`${story.dataset.marks}?read=${!unread}`);
  story.classList.toggle("unread", unread);
  story.querySelector(".mark").setAttribute("aria-pressed", unread);
  const known = document.getElementById("known");
  known.value = Number(known.value) + (unread ? 1 : -1);
  document.getElementById("unread-count").textContent = Number(known.value).toLocaleString("en");
}

for (const story of stories) {
  story
    .querySelector(".mark")
    .addEventListener("click", () => setUnread(story, !story.classList.contains("unread")));
  for (const type of ["click", "auxclick"]) {
    story
      .querySelector(".headline a")
      .addEventListener(type, (event) => event.button < 2 && setUnread(story, false));
  }
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select")) return;
  const at = stories.indexOf(event.target.closest("li"));
  const step = { j: 1, k: -1 }[event.key];
  if (step) stories[Math.max(at + step, 0)]?.querySelector(".headline a").focus();
  if (event.key === "m") stories[at]?.querySelector(".mark").click();
});
