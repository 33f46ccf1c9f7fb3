// Keys and small comforts. Every page works without this file.
"use strict";

const address = new URL(location.href);
for (const name of ["token", "first", "last", "count", "skipped", "restored"]) {
  address.searchParams.delete(name);
}
// A refused form is answered with its finding's page, which a reload must not post again.
address.pathname = document.querySelector("[data-path]")?.dataset.path ?? address.pathname;
history.replaceState(null, "", address);

const rows = [...document.querySelectorAll(".queue > li")];
let current = Math.max(rows.findIndex((row) => row.classList.contains("current")), 0);

function moveTo(place) {
  current = Math.min(Math.max(place, 0), rows.length - 1);
  rows.forEach((row, n) => row.classList.toggle("current", n === current));
  rows[current]?.scrollIntoView({ block: "nearest" });
}
if (current) moveTo(current);
rows.forEach((row, n) => row.addEventListener("focusin", () => moveTo(n)));
if (location.hash === "#correct") document.querySelector("[name=value]")?.focus();

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("input:not([type=checkbox]), select")) {
    if (event.key === "Escape") event.target.blur();
    // Enter in the reason would otherwise press the form's first button.
    if (event.key === "Enter" && event.target.name === "reason") {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  const key = event.key.toLowerCase();
  if (rows.length && (key === "j" || key === "k")) return moveTo(current + (key === "j" ? 1 : -1));
  if (event.repeat || (key === "enter" && event.target.matches("a, button"))) return;
  const wanted = `[data-key="${CSS.escape(key)}"]`;
  const control =
    rows[current]?.querySelector(wanted) ??
    [...document.querySelectorAll(wanted)].find((one) => !one.closest(".queue"));
  if (!control) return;
  event.preventDefault();
  const cause = control.form?.elements.whole_cause;
  if (cause && event.shiftKey) cause.checked = true;
  if (control.matches("input")) control.focus();
  else control.click();
});

// The second click of a double click can land on the next page, and so on another finding.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});

for (const field of document.querySelectorAll("[data-submits]")) {
  field.addEventListener("change", () => field.form.submit());
}

if (document.querySelector("#running")) {
  setInterval(async () => {
    const busy = await (await fetch("/runs/busy")).json();
    if (!busy) location.reload();
  }, 700);
}
