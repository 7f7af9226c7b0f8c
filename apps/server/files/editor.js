// The check editor's form, which is made from the rule catalogue.

import { ApiError, call } from "./api.js";
import { tellOnNextPage } from "./changes.js";
import { fieldFor, fromPage, isChoice, make, withCode } from "./editor_fields.js";

/**
 * @typedef {object} Rule As `/api/v1/rules` gives it.
 * @property {string} name
 * @property {string} scope
 * @property {string} summary
 * @property {string} explanation
 * @property {boolean} record_anomalies
 * @property {import("./editor_fields.js").Parameter[]} parameters
 */

const SCOPES = { row: "Each row", key: "Keys", table: "The whole table" };
const MESSAGE_FIELD = "anomaly_message_field";
/** The keys of any check that say what a failure does, in the form's order. */
const REPORT_KEYS = ["on_fail", "name", "description"];

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Fills a `<datalist>`, which is made if need be.
 * @param {string} id
 * @param {string} table
 */
async function offerColumns(id, table) {
  const list = byId(id) ?? document.body.appendChild(make("datalist", { id }));
  list.replaceChildren();
  list.dataset.table = table;
  try {
    /** @type {{items: {name: string, type: string | null, masked: boolean}[]}} */
    const { items } = await call("GET", `tables/${encodeURIComponent(table)}/columns`);
    if (list.dataset.table !== table) return;
    list.replaceChildren(...items.map((each) => new Option(each.masked ? "masked" : (each.type ?? ""), each.name)));
  } catch (error) {
    byId("columns-problem").hidden = false;
    byId("columns-problem").textContent =
      `The columns of ${table} cannot be offered, so type their names: ${messageOf(error)}`;
  }
}

class Editor {
  /**
   * @param {HTMLElement} form
   * @param {Rule[]} rules
   */
  constructor(form, rules) {
    this.form = form;
    this.frame = /** @type {HTMLElement} */ (form.parentElement);
    this.rules = rules;
    this.table = form.dataset.table ?? "";
    this.tableUrl = form.dataset.tableUrl ?? "/";
    /** @type {string[]} */
    this.tables = JSON.parse(form.dataset.tables ?? "[]");
    /** @type {Record<string, any>} */
    const saved = JSON.parse(form.dataset.check ?? "null") ?? {};
    /** The check that a save replaces, if any. @type {{id?: string, version?: string}} */
    this.target = { id: saved.id, version: saved.version };
    /** What was given under any rule so far, which another rule takes over. */
    this.given = new Map(Object.entries(saved).map(([key, value]) => [key, fromPage(value) ?? undefined]));
    /** @type {Map<string, import("./editor_fields.js").Field>} */
    this.fields = new Map();
    this.chooser = /** @type {HTMLSelectElement} */ (byId("rule"));
    this.toggle = /** @type {HTMLInputElement} */ (byId("custom-toggle"));
    this.toggle.checked = MESSAGE_FIELD in saved;
    this.offerRules(saved.rule ?? rules[0].name);
    this.showRule();
    this.listen();
    this.frame.hidden = false;
  }

  /** @param {string} chosen */
  offerRules(chosen) {
    for (const [scope, label] of Object.entries(SCOPES)) {
      const rules = this.rules.filter((rule) => rule.scope === scope);
      const options = rules.map((rule) => new Option(`${rule.name} — ${rule.summary}`, rule.name));
      this.chooser.append(make("optgroup", { label }, ...options));
    }
    this.chooser.value = chosen;
  }

  listen() {
    this.chooser.addEventListener("change", () => this.changeRule());
    this.toggle.addEventListener("change", () => this.showMessageField());
    this.form.addEventListener("input", () => this.markTrialAsStale());
    this.form.addEventListener("input", () => this.showMessageField());
    this.form.addEventListener("change", (event) => {
      if (event.target === byId("key-other_table")) this.offerOtherColumns();
    });
    // Enter in a field only validates.
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.act(() => this.validate());
    });
    byId("save").addEventListener("click", () => this.act(() => this.save()));
    byId("delete-form")?.addEventListener("submit", (event) => {
      event.preventDefault();
      /** @type {HTMLDialogElement} */ (byId("delete-dialog")).close();
      this.act(() => this.remove());
    });
  }

  changeRule() {
    for (const [name, field] of this.fields) this.given.set(name, field.value());
    // A list of one field and a single field stand for each other.
    const first = [this.given.get(this.fields.has("fields") ? "fields" : "field")].flat()[0];
    if (typeof first === "string") this.given.set(this.fields.has("fields") ? "field" : "fields", first);
    this.showRule();
  }

  showRule() {
    const rule = this.rules.find((each) => each.name === this.chooser.value) ?? this.rules[0];
    byId("rule-explanation").replaceChildren(...withCode(`${rule.summary} ${rule.explanation}`));
    for (const id of ["own-fields", "row-fields", "report-fields", "custom-fields"]) byId(id).replaceChildren();
    this.fields.clear();
    const place = (/** @type {{name: string}} */ parameter) => REPORT_KEYS.indexOf(parameter.name);
    for (const parameter of rule.parameters.toSorted((one, other) => place(one) - place(other))) {
      const field = fieldFor(parameter, this.initialFor(parameter), this.tables);
      this.fields.set(parameter.name, field);
      byId(sectionOf(parameter)).append(field.element);
    }
    byId("custom").hidden = !rule.record_anomalies;
    this.showMessageField();
    this.offerOtherColumns();
  }

  /**
   * Another rule's choice of the same name, or its map, is of no use to this one.
   * @param {import("./editor_fields.js").Parameter} parameter
   */
  initialFor(parameter) {
    const value = this.given.get(parameter.name);
    if (parameter.type === "choice" && !isChoice(parameter, value)) return undefined;
    const holdsMap = [value].flat().some((item) => item instanceof Object);
    return holdsMap && parameter.type !== "names_or_map" ? undefined : value;
  }

  showMessageField() {
    byId("custom-fields").hidden = !this.toggle.checked;
    byId("custom-unused").hidden = !(this.toggle.checked && this.hasTolerance());
  }

  hasTolerance() {
    const coverage = String(this.fields.get("coverage")?.value() ?? "100%");
    const isPartial = Number.parseFloat(coverage) < (coverage.includes("%") ? 100 : 1);
    return isPartial || this.fields.get("max_failed_rows")?.value() !== undefined;
  }

  offerOtherColumns() {
    const table = this.fields.get("other_table")?.value();
    if (table !== undefined) offerColumns("other-columns", String(table));
  }

  markTrialAsStale() {
    if (!byId("trial-result").querySelector(".trial-check, .notice")) return;
    byId("trial-result").classList.add("is-stale");
    byId("trial-state").textContent = "The check has changed since";
  }

  /** The check as the form has it. */
  check() {
    const values = Object.fromEntries([...this.fields].map(([name, field]) => [name, field.value()]));
    if (!this.toggle.checked) {
      delete values[MESSAGE_FIELD];
    } else if (this.fields.has(MESSAGE_FIELD) && values[MESSAGE_FIELD] === undefined) {
      throw new ApiError("Choose a column, or turn the custom description off.", 400, MESSAGE_FIELD);
    }
    return { ...this.target, table: this.table, rule: this.chooser.value, ...values };
  }

  async validate() {
    const check = this.check();
    byId("trial-state").textContent = `Checking ${this.table}…`;
    try {
      const { html } = await call("POST", "checks/validate?html=true", check);
      // The service's templates have escaped every text in it.
      byId("trial-result").innerHTML = html;
    } finally {
      byId("trial-state").textContent = "";
    }
    byId("trial-result").classList.remove("is-stale");
    byId("trial-state").textContent = "Not saved";
    if (JSON.stringify(check) !== JSON.stringify(this.check())) this.markTrialAsStale();
    byId("trial").scrollTop = 0;
    // On a narrow screen it lies below the form.
    if (byId("trial").getBoundingClientRect().top > this.form.getBoundingClientRect().bottom) byId("trial").focus();
  }

  async save() {
    const { id } = this.target;
    const saved = await (id ? call("PUT", `checks/${id}`, this.check()) : call("POST", "checks", this.check()));
    location.replace(`/checks/${saved.id}/edit?saved`);
  }

  async remove() {
    await call("DELETE", `checks/${this.target.id}?version=${this.target.version}`);
    tellOnNextPage("The check is deleted.");
    location.assign(this.tableUrl);
  }

  /**
   * One thing at a time. Whatever goes wrong, what was typed stays.
   * @param {() => Promise<void>} work
   */
  async act(work) {
    if (this.frame.ariaBusy) return;
    this.frame.ariaBusy = "true";
    byId("problem").hidden = true;
    for (const field of this.fields.values()) field.refuse("");
    try {
      await work();
    } catch (error) {
      await this.showError(error);
    }
    this.frame.ariaBusy = null;
  }

  /** @param {unknown} error */
  async showError(error) {
    const key = error instanceof ApiError ? error.key : null;
    const field = this.fields.get(key ?? "");
    if (field) {
      field.refuse(messageOf(error));
    } else if (key === "version" || (error instanceof ApiError && error.status === 404)) {
      await this.showConflict();
    } else {
      showProblem(make("p", { className: "sentence" }, ...withCode(messageOf(error))));
    }
  }

  /** Says what has become of the check, and lets the user go on from there. */
  async showConflict() {
    const found = await call("GET", `checks/${this.target.id}`).catch((error) => error);
    if (found instanceof ApiError && found.status !== 404) return showProblem(make("p", {}, found.message));
    const now = found instanceof ApiError ? null : found;
    const goOn = make(
      "button",
      { type: "button", className: "button small" },
      now ? "Replace it with mine" : "Add mine as a new check",
    );
    goOn.addEventListener("click", () => {
      this.target = { id: now?.id, version: now?.version };
      this.act(() => this.save());
    });
    const what = now
      ? "Someone has changed this check since you opened it. It is now:"
      : "Someone has removed this check, or changed what it measures, since you opened it.";
    const look = make("a", { href: this.tableUrl, target: "_blank" }, `See the checks of ${this.table}`);
    showProblem(
      make("p", {}, make("strong", {}, "Nothing was saved. "), what),
      ...(now ? [make("pre", { className: "editor-entry" }, now.yaml)] : []),
      make("div", { className: "actions" }, goOn, look),
    );
  }
}

/** @param {import("./editor_fields.js").Parameter} parameter */
function sectionOf(parameter) {
  if (!parameter.common) return "own-fields";
  if (parameter.name === MESSAGE_FIELD) return "custom-fields";
  return REPORT_KEYS.includes(parameter.name) ? "report-fields" : "row-fields";
}

/** @param {Node[]} parts */
function showProblem(...parts) {
  byId("problem").replaceChildren(...parts);
  byId("problem").hidden = false;
  byId("problem").focus();
}

/** @param {HTMLElement} form */
async function start(form) {
  offerColumns("columns", form.dataset.table ?? "");
  try {
    new Editor(form, (await call("GET", "rules?limit=1000")).items);
  } catch (error) {
    form.parentElement?.replaceWith(make("p", { className: "notice failed" }, messageOf(error)));
  }
}

// A reload does not say again that it has been saved.
if (byId("saved")) history.replaceState(null, "", location.pathname);
if (byId("editor")) start(byId("editor"));
