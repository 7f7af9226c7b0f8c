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
  const { scans, batch, allBatches } = button.dataset;
  const request = { table: scans || null, batch: batch || null, all_batches: allBatches !== undefined };
  const { id } = await call("POST", "scans", request);
  location.assign(`/scans/${id}`);
});

tellOfLastChange();
