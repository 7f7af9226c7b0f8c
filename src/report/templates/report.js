const filters = document.getElementById("filters");
const chosen = (id) => document.getElementById(id).value;
const allows = (id, values) => !chosen(id) || values.split(" ").includes(chosen(id));

function applyFilters() {
  const words = chosen("search").toLowerCase().trim();
  for (const section of document.querySelectorAll("section")) {
    const named = section.querySelector("h2").textContent.toLowerCase().includes(words);
    for (const item of section.querySelectorAll("[data-checks]")) {
      const found = named || item.textContent.toLowerCase().includes(words);
      item.hidden = !(found && allows("check", item.dataset.checks) && allows("status", item.dataset.statuses));
    }
    const narrowed = words || chosen("check") || chosen("status");
    const empty = !section.querySelector("[data-checks]:not([hidden])");
    section.hidden = !allows("table", section.dataset.table) || Boolean(narrowed && empty);
    section.querySelector("h3")?.toggleAttribute("hidden", !section.querySelector(".anomaly:not([hidden])"));
  }
  document.getElementById("nothing").hidden = Boolean(document.querySelector("section:not([hidden])"));
}

filters.hidden = false;
for (const event of ["input", "change"]) filters.addEventListener(event, applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());

// The cell at fault may lie beyond the edge of a wide table.
for (const frame of document.querySelectorAll(".scroll")) {
  const fault = frame.querySelector(".fault");
  if (fault) frame.scrollLeft = fault.offsetLeft + Math.min(fault.offsetWidth, 200) + 24 - frame.clientWidth;
}
