const filters = document.querySelector(".report-filters");
if (filters instanceof HTMLElement) filters.hidden = false;
