// The Import screen: a report, and its button, stand only as long as what they are about.

const form = document.getElementById("import");

form.addEventListener("input", () => {
  htmx.trigger(form, "htmx:abort");
  document.getElementById("report").replaceChildren();
});
form.elements.files.addEventListener("change", ({ target }) => {
  if (target.files.length) form.requestSubmit(document.getElementById("rehearse"));
});
// On a phone the report, with any faults that it names, lies below the screen.
document.getElementById("report").addEventListener("htmx:afterSwap", ({ currentTarget }) =>
  currentTarget.scrollIntoView({ block: "nearest" }),
);
