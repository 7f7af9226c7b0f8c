// The list of anomalies: its filters, and triage of those that are selected.

import { onClick, onSubmit } from "./changes.js";
import { triage } from "./triage.js";

const narrowing = document.getElementById("narrowing");
if (narrowing instanceof HTMLFormElement) {
  narrowing.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) {
      if (value === "") formData.delete(name);
    }
  });
  // After Back, the form must say what the list was narrowed by, and not what was then typed into it.
  window.addEventListener("pageshow", (event) => {
    if (event.persisted) narrowing.reset();
  });
}

const boxes = [...document.querySelectorAll("input")].filter((input) => input.name === "anomaly");
const selectAll = document.getElementById("select-all");

function selected() {
  return boxes.filter((box) => box.checked).map((box) => Number(box.value));
}

/** @param {HTMLInputElement} all */
function showSelection(all) {
  const count = selected().length;
  all.checked = count === boxes.length;
  all.indeterminate = count > 0 && count < boxes.length;
  document.getElementById("selection")?.toggleAttribute("hidden", count === 0);
  document.getElementById("selected")?.replaceChildren(`${count} selected`);
}

/**
 * By Tab, the buttons lie beyond the whole list.
 * @param {KeyboardEvent} event
 */
function triageOnEnter(event) {
  if (event.key !== "Enter" || selected().length === 0) return;
  event.preventDefault();
  document.querySelector("dialog")?.showModal();
}

if (selectAll instanceof HTMLInputElement) {
  selectAll.addEventListener("change", () => {
    for (const box of boxes) box.checked = selectAll.checked;
    showSelection(selectAll);
  });
  for (const box of boxes) box.addEventListener("change", () => showSelection(selectAll));
  for (const box of [selectAll, ...boxes]) box.addEventListener("keydown", triageOnEnter);
}

onClick("#selection [data-status]", (button) => triage(selected(), { status: button.dataset.status }));

onSubmit("#triage-form", ({ status, assignee, unassign, comment }) =>
  triage(selected(), {
    status: status || undefined,
    assignee: unassign ? "" : assignee.trim() || undefined,
    comment: comment.trim() || undefined,
  }),
);
