// What every page does.

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const opened = document.getElementById(event.target.closest("[data-opens]")?.getAttribute("data-opens") ?? "");
  if (opened instanceof HTMLDialogElement) opened.showModal();
  event.target.closest("[data-closes]")?.closest("dialog")?.close();
});
