// A change goes through the API. The page is then loaded again, so that it shows only what the service knows.

import { ApiError, call, toast } from "./api.js";

const NEWS = "sluice-news";

/**
 * @param {string} text
 * @param {number[]} [undoable] The anomalies whose last change it offers to take back.
 */
export function tellOnNextPage(text, undoable = []) {
  sessionStorage.setItem(NEWS, JSON.stringify({ text, undoable }));
}

/**
 * Loads the page again, which then tells of the change.
 * @param {string} text
 * @param {number[]} [undoable]
 */
export function reloadAndTell(text, undoable = []) {
  tellOnNextPage(text, undoable);
  location.reload();
}

export function tellOfLastChange() {
  const news = sessionStorage.getItem(NEWS);
  if (news === null) return;
  sessionStorage.removeItem(NEWS);
  const { text, undoable } = JSON.parse(news);
  const undo = async () => {
    await call("PATCH", "anomalies", { ids: undoable, undo: true });
    reloadAndTell("The change was undone.");
  };
  toast(text, undoable.length > 0 ? { action: { label: "Undo", act: () => attempt(undo) } } : {});
}

let isChanging = false;

/**
 * Makes one change at a time, so that a double click makes it once. A refusal is shown in the form, or else in a toast.
 * @param {() => Promise<void>} change It ends by leaving the page.
 * @param {HTMLFormElement} [form]
 */
export async function attempt(change, form) {
  if (isChanging) return;
  isChanging = true;
  try {
    await change();
  } catch (error) {
    isChanging = false;
    if (!(error instanceof ApiError)) throw error;
    if (form) showRefusal(form, error);
    else toast(error.message, { isProblem: true });
  }
}

// Back may bring the page back just as it was left.
window.addEventListener("pageshow", () => {
  isChanging = false;
});

/**
 * @param {HTMLFormElement} form
 * @param {ApiError} error
 */
function showRefusal(form, error) {
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  let words = error.message;
  const field = form.elements.namedItem(error.key ?? "");
  if (field instanceof HTMLElement) {
    field.setAttribute("aria-invalid", "true");
    field.focus();
    // The API calls it by its key, and the user by its label.
    const label = field.closest("label")?.firstChild?.textContent;
    if (label) words = words.replace(`\`${error.key}\``, `“${label}”`);
  }
  form.querySelector(".refusal")?.replaceChildren(words);
}

/**
 * @param {string} selector Of any number of forms.
 * @param {(values: Record<string, string>, form: HTMLFormElement) => Promise<void>} change
 */
export function onSubmit(selector, change) {
  for (const form of document.querySelectorAll(selector)) {
    if (!(form instanceof HTMLFormElement)) continue;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const values = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
      attempt(() => change(values, form), form);
    });
  }
}

/**
 * @param {string} selector Of any number of buttons.
 * @param {(button: HTMLButtonElement) => Promise<void>} change
 */
export function onClick(selector, change) {
  for (const button of document.querySelectorAll(selector)) {
    if (button instanceof HTMLButtonElement) button.addEventListener("click", () => attempt(() => change(button)));
  }
}
