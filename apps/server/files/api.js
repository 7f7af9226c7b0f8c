// How a page's script changes anything, and says that it has.

const TOAST_MILLISECONDS = 6000;

/** A refusal, or a service that could not be reached, whose status is 0. */
export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   * @param {string | null} key The key of the request that is at fault.
   */
  constructor(message, status, key) {
    super(message);
    this.status = status;
    this.key = key;
  }
}

/**
 * @param {string} method
 * @param {string} path Under `/api/v1/`.
 * @param {unknown} [body]
 * @returns {Promise<any>} The answer's JSON, or null if it has none.
 * @throws {ApiError}
 */
export async function call(method, path, body) {
  const response = await fetch(`/api/v1/${path}`, {
    method,
    headers: { "Content-Type": "application/json" },
    body: body === undefined ? null : JSON.stringify(body),
  }).catch(() => {
    throw new ApiError("The service cannot be reached.", 0, null);
  });
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer = isJson && response.status !== 204 ? await response.json() : null;
  if (response.ok) return answer;
  if (response.status === 401) throw new ApiError("You are signed out. Reload the page to sign in.", 401, null);
  throw new ApiError(answer?.error ?? `The service answered ${response.status}.`, response.status, answer?.key ?? null);
}

/**
 * @param {string} label
 * @param {() => void} act
 */
function toastButton(label, act) {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = label;
  button.addEventListener("click", act);
  return button;
}

/**
 * Shows a short message in place of the last. A problem, or one that offers an action, stays until it is dismissed.
 * @param {string} text
 * @param {{isProblem?: boolean, action?: {label: string, act: () => void}}} [more]
 */
export function toast(text, { isProblem = false, action } = {}) {
  const box = document.createElement("div");
  box.className = isProblem ? "toast is-problem" : "toast";
  const words = document.createElement("p");
  words.className = "sentence";
  words.textContent = text;
  box.append(words);
  if (action) box.append(toastButton(action.label, action.act));
  box.append(toastButton("Dismiss", () => box.remove()));
  document.getElementById("toasts")?.replaceChildren(box);
  if (action) {
    // So that the next Tab reaches it.
    box.tabIndex = -1;
    box.focus();
  }
  if (!isProblem && !action) setTimeout(() => box.remove(), TOAST_MILLISECONDS);
}
