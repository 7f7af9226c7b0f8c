// What every page does.

import { call } from "./api.js";
import { onClick, tellOfLastChange } from "./changes.js";

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const opened = document.getElementById(event.target.closest("[data-opens]")?.getAttribute("data-opens") ?? "");
  if (opened instanceof HTMLDialogElement) opened.showModal();
  event.target.closest("[data-closes]")?.closest("dialog")?.close();
});

onClick("[data-scans]", async (button) => {
  const table = button.dataset.scans;
  const { id } = await call("POST", "scans", table ? { table } : {});
  location.assign(`/scans/${id}`);
});

tellOfLastChange();
