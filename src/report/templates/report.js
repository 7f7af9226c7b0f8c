// Adds to a report what it can do without: filters and search, which live in the URL's fragment, and short ways
// through its long lists.

const FILTERS = ["search", "table", "check", "status"];
/** A list with more tab stops than this becomes one, and the arrow keys move inside it. */
const MOST_TAB_STOPS = 12;
const STOPS = "a[href]:not(svg a), summary, .scroll";
/** What is brought up to date when it comes into view, since a report may have hundreds. */
const BLOCKS = ".scanned-head, .check, .anomaly";

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
function all(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * The text that a search looks in. Column names and charts are left out, since they would match everywhere.
 * @param {Element} root
 */
function textNodesOf(root) {
  /** @type {Text[]} */
  const nodes = [];
  for (let child = root.firstChild; child; child = child.nextSibling) {
    if (child instanceof Text) nodes.push(child);
    else if (
      child instanceof HTMLElement &&
      !child.matches("thead, .further, .trend, .records-title > :not(.records-file)")
    ) {
      for (const node of textNodesOf(child)) nodes.push(node);
    }
  }
  return nodes;
}

/** @type {WeakMap<Element, string>} */
const texts = new WeakMap();

/**
 * @param {Element | null} element
 * @param {RegExp} pattern
 */
function holds(element, pattern) {
  if (!element) return false;
  const text =
    texts.get(element) ??
    textNodesOf(element)
      .map((node) => node.data)
      .join("\n");
  texts.set(element, text);
  return text.search(pattern) >= 0;
}

/**
 * @param {Element} block
 * @param {RegExp} pattern
 */
function mark(block, pattern) {
  for (const node of textNodesOf(block)) {
    if (node.parentElement?.closest("mark, [hidden]")) continue;
    for (const match of [...node.data.matchAll(pattern)].reverse()) {
      const found = node.splitText(match.index);
      found.splitText(match[0].length);
      const marked = document.createElement("mark");
      found.replaceWith(marked);
      marked.append(found);
    }
  }
}

/** @param {Element} root */
function unmark(root) {
  const marks = all(root, "mark");
  const parents = new Set(marks.map((marked) => marked.parentNode));
  for (const marked of marks) marked.replaceWith(...marked.childNodes);
  for (const parent of parents) parent?.normalize();
}

/**
 * A cell of the column that is at fault in the most rows.
 * @param {Element} frame
 */
function commonestFault(frame) {
  /** @type {Map<string | undefined, HTMLElement[]>} */
  const byColumn = new Map();
  for (const cell of all(frame, "tbody:not([hidden]) .fault")) {
    if (!byColumn.has(cell.dataset.column)) byColumn.set(cell.dataset.column, []);
    byColumn.get(cell.dataset.column)?.push(cell);
  }
  return [...byColumn.values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

/**
 * Scrolls Source Records sideways to what a search found, or else to the fault.
 * @param {Element} frame
 */
function revealCell(frame) {
  const cell = frame.querySelector("td mark")?.closest("td") ?? commonestFault(frame);
  frame.scrollLeft = 0;
  if (!cell?.parentElement) return;
  const pinned = [...cell.parentElement.children].filter((each) => getComputedStyle(each).position === "sticky");
  if (pinned.includes(cell)) return;
  const bounds = cell.getBoundingClientRect();
  const edges = frame.getBoundingClientRect();
  const hiddenPart = bounds.right + 24 - edges.right;
  const room = bounds.left - (pinned.at(-1)?.getBoundingClientRect().right ?? edges.left);
  frame.scrollLeft = Math.min(hiddenPart, room);
}

/**
 * What lies above an element has only a guessed height until it is near the window, so the place is sought again as
 * that settles.
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
function bringIntoView(element, block, frames = 4) {
  element.scrollIntoView({ block, inline: "nearest" });
  if (frames > 0) requestAnimationFrame(() => bringIntoView(element, block, frames - 1));
}

/** A list that is one tab stop. */
class ArrowList {
  /**
   * @param {HTMLElement} list
   * @param {HTMLElement} hint It names the keys.
   */
  constructor(list, hint) {
    this.stops = all(list, STOPS);
    list.addEventListener("focusin", (event) => {
      this.enterAt(event.target);
      hint.hidden = !this.stops.some((stop) => stop.matches(":focus-visible"));
    });
    list.addEventListener("focusout", () => {
      hint.hidden = true;
    });
    list.addEventListener("keydown", (event) => this.move(event));
  }

  shown() {
    return this.stops.filter((stop) => !stop.closest("[hidden]"));
  }

  /** @param {EventTarget | null} entry */
  enterAt(entry) {
    if (!this.stops.some((stop) => stop === entry)) return;
    for (const stop of this.stops) stop.tabIndex = stop === entry ? 0 : -1;
  }

  /** @param {KeyboardEvent} event */
  move(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const shown = this.shown();
    const at = shown.indexOf(/** @type {HTMLElement} */ (event.target));
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: shown.length - 1 }[event.key];
    if (at < 0 || next === undefined || !shown[next] || scrollsFurther(shown[at], event.key)) return;
    event.preventDefault();
    shown[next].focus();
  }
}

/**
 * Whether the key has more of a tall table to show.
 * @param {Element} frame
 * @param {string} key
 */
function scrollsFurther(frame, key) {
  if (!frame.matches(".scroll")) return false;
  if (key === "ArrowUp") return frame.scrollTop > 0;
  return key === "ArrowDown" && frame.scrollTop + frame.clientHeight < frame.scrollHeight - 1;
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
function counted(count, one, many) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

class Report {
  /** @type {RegExp | null} */
  pattern = null;
  /** Whether the last entry of the browser's history is a search that is still being typed. */
  isTyping = false;

  /**
   * @param {HTMLElement} root
   * @param {HTMLFormElement} form
   */
  constructor(root, form) {
    this.root = root;
    this.form = form;
    this.lists = all(root, ".checks, .anomalies")
      .filter((list) => all(list, STOPS).length > MOST_TAB_STOPS)
      .map((list) => new ArrowList(list, all(root, ".keys")[0]));
    this.watcher = new IntersectionObserver((entries) => this.prepareSeen(entries), { rootMargin: "200px" });
    form.hidden = false;
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", (event) => this.readForm(event.target === this.field("search")));
    form.addEventListener("change", () => this.readForm(false));
    root.addEventListener("click", (event) => this.follow(event));
    addEventListener("popstate", () => this.readUrl());
  }

  /** @param {string} name */
  field(name) {
    return /** @type {HTMLInputElement | HTMLSelectElement} */ (this.form.elements.namedItem(name));
  }

  /**
   * The URL is whole, since in a notebook's frame a bare fragment would be taken for one of the notebook's.
   * @param {string} fragment
   * @param {boolean} replaces
   */
  record(fragment, replaces) {
    const url = new URL(location.href);
    url.hash = fragment;
    if (url.href === location.href) return;
    if (replaces) history.replaceState(null, "", url);
    else history.pushState(null, "", url);
  }

  /** @param {boolean} isTyped */
  readForm(isTyped) {
    const chosen = FILTERS.map((name) => [name, this.field(name).value]).filter(([, value]) => value);
    const fragment = new URLSearchParams(chosen).toString();
    const replaces = isTyped && this.isTyping;
    this.isTyping = isTyped;
    if (`#${fragment}` === (location.hash || "#")) return;
    this.record(fragment, replaces);
    this.filter();
    this.revealFirstFind();
  }

  readUrl() {
    const chosen = new URLSearchParams(location.hash.slice(1));
    for (const name of FILTERS) {
      const field = this.field(name);
      field.value = chosen.get(name) ?? "";
      if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.value = "";
    }
    this.isTyping = false;
    this.filter();
  }

  /** @param {MouseEvent} event */
  follow(event) {
    const link = event.target instanceof Element ? event.target.closest('a[href^="#"]') : null;
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.record(link.getAttribute("href") ?? "", false);
    this.readUrl();
    const target = this.revealTarget() ?? this.field("search");
    if (!this.form.contains(target)) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }

  /** Brings what the URL names into view, and returns it if it is an element. */
  revealTarget() {
    const named = document.getElementById(location.hash.slice(1));
    const target = /** @type {HTMLElement | null | undefined} */ (named?.closest(".check, .anomaly, .scanned"));
    if (target) bringIntoView(target, "start");
    else this.revealFirstFind();
    return target;
  }

  revealFirstFind() {
    if (!this.pattern) return;
    for (const block of all(this.root, BLOCKS)) {
      if (block.closest("[hidden]")) continue;
      this.prepare(block);
      const found = block.querySelector("mark");
      if (!found) continue;
      bringIntoView(found, "nearest");
      return;
    }
  }

  filter() {
    const [search, table, check, status] = FILTERS.map((name) => this.field(name).value.trim());
    const pattern = search ? new RegExp(search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi") : null;
    const isNarrowed = Boolean(search || check || status);
    this.pattern = pattern;
    unmark(this.root);
    for (const section of all(this.root, ".scanned")) {
      const wanted = pattern && holds(section.querySelector("h2"), pattern) ? null : pattern;
      const isOfTable = !table || section.dataset.table === table;
      for (const item of all(section, "[data-checks]"))
        item.hidden = !(isOfTable && passes(item, check, status, wanted));
      for (const group of all(section, ".anomaly:not([data-checks]), .checks, .anomalies"))
        group.hidden = isEmpty(group);
      section.hidden = !isOfTable || (isNarrowed && isEmpty(section));
    }
    this.root.classList.toggle("narrowed", isNarrowed);
    for (const chart of all(this.root, ".check details")) {
      chart.toggleAttribute("open", chart.closest(".check")?.id === `check=${check}`);
    }
    this.tell(isNarrowed || Boolean(table));
    for (const list of this.lists) list.enterAt(list.shown()[0] ?? null);
    this.watcher.disconnect();
    for (const block of all(this.root, BLOCKS)) this.watcher.observe(block);
  }

  /** @param {boolean} isFiltered */
  tell(isFiltered) {
    const checks = all(this.root, ".check:not([hidden])").length;
    const anomalies = all(this.root, "[data-checks]:not(.check, [hidden])").length;
    const found = `${counted(checks, "check", "checks")} and ${counted(anomalies, "anomaly", "anomalies")}.`;
    const [line] = all(this.form, ".matches");
    line.hidden = !isFiltered;
    all(line, "[role=status]")[0].textContent = checks + anomalies > 0 ? found : "Nothing matches.";
  }

  /** @param {Element} block */
  prepare(block) {
    this.watcher.unobserve(block);
    if (this.pattern) mark(block, this.pattern);
    for (const frame of all(block, ".scroll")) revealCell(frame);
  }

  /** @param {IntersectionObserverEntry[]} entries */
  prepareSeen(entries) {
    for (const entry of entries) if (entry.isIntersecting) this.prepare(entry.target);
  }
}

/**
 * @param {HTMLElement} item A check or an anomaly.
 * @param {string} check
 * @param {string} status
 * @param {RegExp | null} pattern
 */
function passes(item, check, status, pattern) {
  if (check && !item.dataset.checks?.split(" ").includes(check)) return false;
  if (status && !item.dataset.statuses?.split(" ").includes(status)) return false;
  if (!pattern || holds(item, pattern)) return true;
  return holds(item.closest(".scroll")?.previousElementSibling ?? null, pattern);
}

/** @param {Element} group */
function isEmpty(group) {
  return !group.querySelector("[data-checks]:not([hidden])");
}

const root = document.querySelector(".report");
const form = root?.querySelector(".report-filters");
if (root instanceof HTMLElement && form instanceof HTMLFormElement) {
  const report = new Report(root, form);
  report.readUrl();
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (arrival?.type !== "back_forward") report.revealTarget();
}
