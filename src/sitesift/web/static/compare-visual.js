// The Visual view of the Compare screen: the slider between two screenshots, and the current area.

const pane = document.querySelector(".pane.visual");
const find = (selector) => pane.querySelector(selector);

function wipeTo(percent) {
  const slider = find("[type=range]");
  slider.value = percent;
  find(".wipe").style.setProperty("--wipe", `${slider.value}%`);
}

function drag({ target, buttons, clientX }) {
  const layers = target.closest(".layers");
  if (!layers || buttons !== 1) return;
  const { left, width } = layers.getBoundingClientRect();
  wipeTo(((clientX - left) / width) * 100);
}

/** Go to the next changed area, or with -1 to the one before. */
export function stepToArea(step) {
  const areas = [...pane.querySelectorAll(".outlines rect")];
  const current = find(".outlines .current");
  const area = areas[areas.indexOf(current) + step];
  if (!area) return;
  current?.classList.remove("current");
  area.classList.add("current");
  find("#area-position").textContent = `Area ${areas.indexOf(area) + 1} of ${areas.length}`;
  const room = find(".screenshots");
  room.scrollTop += area.getBoundingClientRect().top - room.getBoundingClientRect().top - room.clientHeight / 3;
}

pane?.addEventListener("htmx:afterSettle", () => {
  const wipe = find(".wipe");
  wipe?.style.setProperty("--width", `${wipe.dataset.width}px`);
  stepToArea(1);
});
pane?.addEventListener("input", ({ target }) => target.type === "range" && wipeTo(target.value));
pane?.addEventListener("pointermove", drag);
// A finger that comes down may be about to scroll.
pane?.addEventListener("pointerdown", (event) => event.pointerType === "mouse" && drag(event));
