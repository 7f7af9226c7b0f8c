// A form field for each type of parameter in the rule catalogue.

/**
 * @typedef {object} Parameter As `/api/v1/rules` gives it.
 * @property {string} name
 * @property {string} type
 * @property {boolean} required
 * @property {boolean} common
 * @property {string} help
 * @property {string[]} choices
 * @property {string} [other_choices]
 */

/**
 * @typedef {object} Control
 * @property {HTMLElement} input What takes the focus.
 * @property {HTMLElement} [box] What holds it, if anything does.
 * @property {HTMLElement} [warning] What stands below it.
 * @property {() => any} read The argument, or undefined if none is given.
 */

/**
 * @typedef {object} Field
 * @property {HTMLElement} element
 * @property {() => any} value Until the user changes it, what the field was made with.
 * @property {(message: string) => void} refuse An empty message takes a refusal back.
 */

/** @type {Record<string, string>} */
const LABELS = { on_fail: "Action", anomaly_message_field: "Anomaly Message Field" };
/** The texts that may run to several lines. */
const LONG_TEXTS = ["filter", "to_filter", "expression", "query", "description"];
const CODE = ["filter", "to_filter", "expression", "query", "pattern"];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * The catalogue's texts put code between backticks.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, position) => (position % 2 ? make("code", {}, part) : part));
}

/**
 * A number only if that keeps its spelling, so `007` and `1.10` stay texts.
 * @param {unknown} value
 */
function typed(value) {
  return typeof value === "string" && Number.isFinite(+value) && String(+value) === value ? +value : value;
}

/**
 * An object whose keys are written in this order, even those that look like numbers.
 * @param {[string, unknown][]} entries
 */
function inOrder(entries) {
  const keys = [...new Set(entries.map(([key]) => key))];
  return new Proxy(Object.fromEntries(entries), { ownKeys: () => keys });
}

/**
 * An argument as the page was given it, as the API takes it. The page is given a map as its `entries`.
 * @param {any} argument
 */
export function fromPage(argument) {
  return Array.isArray(argument?.entries) ? inOrder(argument.entries) : argument;
}

/**
 * @param {Parameter} parameter
 * @param {unknown} initial
 * @returns {Control}
 */
function textControl(parameter, initial) {
  const text = String(initial ?? "");
  const isLong = LONG_TEXTS.includes(parameter.name) || text.includes("\n");
  const input = isLong ? make("textarea", { rows: 1 }) : make("input", { autocomplete: "off" });
  input.value = text;
  input.classList.toggle("code", CODE.includes(parameter.name));
  input.spellcheck = parameter.name === "description";
  const isText = parameter.type === "text" || parameter.type === "field";
  const read = () => {
    if (input.value.trim() === "") return undefined;
    return isText ? input.value : typed(input.value.trim());
  };
  return { input, read };
}

/**
 * @param {[string, string][]} options Each one's value and words. The first gives no argument.
 * @param {string} initial
 * @returns {Control}
 */
function selectControl(options, initial) {
  const input = make("select", {}, ...options.map(([value, words]) => new Option(words, value)));
  // What the suite has is offered even if it is no choice.
  if (!options.some(([value]) => value === initial)) input.append(new Option(initial));
  input.value = initial;
  return { input, read: () => input.value || undefined };
}

/**
 * @param {Parameter} parameter
 * @param {unknown} value
 */
export function isChoice(parameter, value) {
  const word = String(value).toLowerCase();
  if (parameter.choices.includes(word)) return true;
  return parameter.other_choices !== undefined && new RegExp(`^(?:${parameter.other_choices})$`).test(word);
}

/**
 * For more choices than a list can hold. Those that it does hold are suggested.
 * @param {Parameter} parameter
 * @param {unknown} initial
 * @returns {Control}
 */
function openChoiceControl(parameter, initial) {
  const { input, read } = textControl(parameter, initial);
  const options = parameter.choices.map((choice) => new Option(choice));
  const list = make("datalist", { id: `choices-of-${parameter.name}` }, ...options);
  input.setAttribute("list", list.id);
  return { input, read, warning: list };
}

/**
 * @param {Parameter} parameter
 * @param {unknown} initial
 */
function choiceControl(parameter, initial) {
  if (parameter.other_choices !== undefined) return openChoiceControl(parameter, initial);
  const [first, ...others] = parameter.choices;
  /** @type {[string, string][]} */
  const options = (parameter.required ? parameter.choices : others).map((choice) => [choice, choice]);
  const chosen = String(initial ?? "").toLowerCase();
  if (parameter.required) return selectControl([["", "Choose…"], ...options], chosen);
  return selectControl([["", `${first} (default)`], ...options], chosen === first ? "" : chosen);
}

/**
 * @param {unknown} initial
 * @returns {Control}
 */
function booleanControl(initial) {
  const word = String(initial ?? "").toLowerCase();
  const { input, read } = selectControl(
    [
      ["", "Default"],
      ["true", "Yes"],
      ["false", "No"],
    ],
    { yes: "true", no: "false" }[word] ?? word,
  );
  return { input, read: () => read() && read() === "true" };
}

/**
 * A list, whose items are buttons that remove themselves. The arrow keys reach them, so the list is one tab stop.
 * @param {any[]} initial
 * @param {(text: string) => any} itemOf
 * @param {(item: any) => string} wordsOf
 * @returns {Control & {replace: (items: any[]) => void}}
 */
function listControl(initial, itemOf, wordsOf) {
  const input = make("input", { autocomplete: "off", spellcheck: false, placeholder: "Type, then Enter" });
  const box = make("div", { className: "editor-chips" }, input);
  /** @type {Map<Element, any>} */
  const items = new Map();
  const changed = () => box.dispatchEvent(new Event("input", { bubbles: true }));
  /** @param {any} item */
  const add = (item) => {
    const words = wordsOf(item) || '""';
    const chip = make(
      "button",
      { type: "button", className: "editor-chip", tabIndex: -1, ariaLabel: `Remove ${words}` },
      words,
    );
    chip.addEventListener("click", () => {
      items.delete(chip);
      chip.remove();
      input.focus();
      changed();
    });
    items.set(chip, item);
    input.before(chip);
  };
  const pending = () => (input.value.trim() ? [itemOf(input.value.trim())] : []);
  const takePending = () => {
    pending().forEach(add);
    input.value = "";
  };
  initial.forEach(add);
  input.addEventListener("change", takePending);
  input.addEventListener("paste", (event) => {
    const lines = event.clipboardData?.getData("text").split(/\r?\n/) ?? [];
    if (lines.length < 2) return;
    event.preventDefault();
    for (const line of lines.filter((each) => each.trim())) add(itemOf(line.trim()));
    changed();
  });
  box.addEventListener("keydown", (event) => moveInList(event, input, takePending));
  const read = () => (items.size || pending().length ? [...items.values(), ...pending()] : undefined);
  /** @param {any[]} others */
  const replace = (others) => {
    input.value = "";
    for (const chip of items.keys()) chip.remove();
    items.clear();
    others.forEach(add);
    changed();
  };
  return { input, box, read, replace };
}

/**
 * A list of values. One may hold a comma, so it is split only on request.
 * @param {unknown} initial
 * @returns {Control}
 */
function valuesControl(initial) {
  const control = listControl(asList(initial), typed, String);
  const holdsComma = (/** @type {unknown} */ value) => typeof value === "string" && value.includes(",");
  const partsOf = (/** @type {string} */ text) =>
    text
      .split(",")
      .map((part) => part.trim())
      .filter(Boolean)
      .map(typed);
  const words = make("span", { role: "status" });
  const split = make("button", { type: "button", className: "button small" }, "Split at commas");
  const warning = make("p", { className: "notice warned comma-warning" }, words, " ", split);
  const warn = () => {
    const value = asList(control.read()).find(holdsComma);
    warning.hidden = value === undefined;
    words.textContent = warning.hidden ? "" : `“${value}” is one value, comma and all.`;
  };
  // Leaving the input would make a chip of its text, which may move the button from under the pointer.
  split.addEventListener("mousedown", (event) => event.preventDefault());
  split.addEventListener("click", () => {
    control.replace(asList(control.read()).flatMap((value) => (holdsComma(value) ? partsOf(String(value)) : [value])));
    control.input.focus();
  });
  control.box?.addEventListener("input", warn);
  warn();
  return { ...control, warning };
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLInputElement} input
 * @param {() => void} takePending
 */
function moveInList(event, input, takePending) {
  const from = /** @type {HTMLElement} */ (event.target);
  const erases = event.key === "Backspace" || event.key === "Delete";
  if (from === input && input.value) {
    if (event.key !== "Enter") return;
    takePending();
  } else if (from !== input && erases) {
    from.click();
  } else if (event.key === "ArrowLeft" || event.key === "Backspace") {
    /** @type {HTMLElement | null} */ (from.previousElementSibling)?.focus();
  } else if (event.key === "ArrowRight") {
    /** @type {HTMLElement | null} */ (from.nextElementSibling)?.focus();
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {unknown} argument */
function asList(argument) {
  return argument === undefined ? [] : [argument].flat();
}

/**
 * Names, each perhaps with a type, as `id: integer`. They stay a map if they were one.
 * @param {any} initial
 * @returns {Control}
 */
function namesControl(initial) {
  const isMap = initial instanceof Object && !Array.isArray(initial);
  /** @type {(item: any) => [string, unknown][]} */
  const entriesOf = (item) => (item instanceof Object ? Object.entries(item) : [[item, null]]);
  const control = listControl(
    (isMap ? [initial] : asList(initial)).flatMap(entriesOf),
    (text) => /^(.*\S)\s*:\s*(\w+)$/.exec(text)?.slice(1) ?? [text, null],
    ([name, type]) => (type ? `${name}: ${type}` : name),
  );
  control.input.setAttribute("placeholder", "name, or name: type");
  const read = () => {
    /** @type {[string, unknown][] | undefined} */
    const entries = control.read();
    if (entries && (isMap || (initial === undefined && entries.every(([, type]) => type)))) return inOrder(entries);
    return entries?.map(([name, type]) => (type ? { [name]: type } : name));
  };
  return { ...control, read };
}

/**
 * @param {unknown} initial
 * @returns {Control}
 */
function fieldsControl(initial) {
  const control = listControl(asList(initial), String, String);
  const read = () => {
    const names = control.read();
    return names?.length === 1 && !Array.isArray(initial) ? names[0] : names;
  };
  return { ...control, read };
}

/**
 * @param {Parameter} parameter
 * @param {unknown} initial
 * @param {string[]} tables
 * @returns {Control}
 */
function controlFor(parameter, initial, tables) {
  switch (parameter.type) {
    case "choice":
      return choiceControl(parameter, initial);
    case "boolean":
      return booleanControl(initial);
    case "table": {
      /** @type {[string, string][]} */
      const options = tables.map((name) => [name, name]);
      return selectControl([["", "Choose…"], ...options], String(initial ?? ""));
    }
    case "fields":
      return fieldsControl(initial);
    case "values":
    case "texts":
      return valuesControl(initial);
    case "names_or_map":
      return namesControl(initial);
    default:
      return textControl(parameter, initial);
  }
}

/**
 * The columns are offered from the `<datalist>` named `columns`, or for `to` from `other-columns`.
 * @param {Parameter} parameter
 * @param {unknown} initial Undefined if it is not given.
 * @param {string[]} tables
 * @returns {Field}
 */
export function fieldFor(parameter, initial, tables) {
  const { name, type } = parameter;
  const { input, box, warning, read } = controlFor(parameter, initial, tables);
  const words = LABELS[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
  const label = make("label", { htmlFor: `key-${name}`, className: parameter.required ? "required" : "" }, words);
  const refusal = make("p", { id: `refusal-${name}`, className: "refusal sentence", role: "alert" });
  const hint = make("p", { id: `hint-${name}`, className: "hint" }, ...withCode(parameter.help));
  input.id = label.htmlFor;
  input.ariaRequired = String(parameter.required);
  input.setAttribute("aria-describedby", `${refusal.id} ${hint.id}`);
  const namesColumns = ["field", "fields", "names_or_map"].includes(type);
  if (namesColumns) input.setAttribute("list", name === "to" ? "other-columns" : "columns");
  const isWide = box || namesColumns || input.matches("textarea, .code");
  const asMade = JSON.stringify(read());
  const spelled = type === "text" ? initial : typed(initial);
  return {
    element: make(
      "div",
      { className: isWide ? "field wide" : "field" },
      label,
      box ?? input,
      warning ?? "",
      refusal,
      hint,
    ),
    value: () => (JSON.stringify(read()) === asMade ? spelled : read()),
    refuse(message) {
      refusal.replaceChildren(...(message ? withCode(message) : []));
      input.ariaInvalid = message ? "true" : null;
      if (!message) return;
      input.focus();
      input.scrollIntoView({ block: "center" });
    },
  };
}
