// The form. Each of its rows is one line of the text, and an edit rewrites only
// that line, so comments and layout stay as they are.

import { call, latest } from "./api.js";
import { $, action, fill, h, paged, problemView } from "./dom.js";
import { converted, replaceModel } from "./files.js";
import { constraintBuilder, relationBuilder } from "./builders.js";
import { edit, on, state } from "./state.js";

const form = $("form");
let outline = []; // the lines that are not blank
let shownText = null; // the text that the rows stand for
let places = [];

function changeLines(change) {
  const lines = state.model.text.split("\n");
  change(lines);
  return lines.join("\n");
}

// rewrite leaves the rows as they are, and the cursor in its field.
function rewrite(line, text) {
  edit(shownText = changeLines(lines => lines[line.number - 1] = lines[line.number - 1].match(/^\s*/)[0] + text));
}

function remove(line) {
  shownText = changeLines(lines => lines.splice(line.number - 1, 1));
  edit(shownText);
  render(line.number);
}

// add puts a line at the end of a section, which it starts if need be.
function add(section, text) {
  const last = outline.findLast(line => line.section === section && line.role !== "comment");
  let number;
  shownText = changeLines(lines => {
    if (!last) lines.push(...lines.at(-1).trim() ? [""] : [], `[${section}]`, "");
    number = last ? last.number + 1 : lines.length;
    lines.splice(number - 1, 0, text);
  });
  edit(shownText);
  render(number);
}

// Backquotes keep a name from being read as a comment or a header.
const quoted = name => /^(--|#|\/\/|\[)/.test(name.trim()) ? `\`${name.trim()}\`` : name.trim();

const parameters = {
  fields: { name: "Name", type: "Type", values: "Values, with commas between", invalid: "Invalid values" },
  write: ({ name, type, values, invalid }) => `${quoted(name)}${type && ` (${type})`} : ${values}${invalid.trim() && ` ; ${invalid}`}`,
};
const constraints = { fields: { text: "Condition" }, write: ({ text }) => text };

function newParameter() {
  let n = 1;
  while (outline.some(line => line.name === `parameter${n}`)) n++;
  add("Parameter", `parameter${n} (enum) : a, b`);
}

// A section without a way to add to it shows only if it has lines.
const sections = {
  Parameter: { title: "Parameters", ...parameters, adder: () => h("button", { onclick: newParameter }, "Add a parameter") },
  Output: { title: "Expected results", ...parameters },
  Condition: { title: "When parameters apply", ...constraints },
  Constraint: { title: "Constraints", ...constraints, adder: () => constraintBuilder(text => add("Constraint", text)) },
  Environment: { title: "Facts of the environment", ...constraints },
  Relation: {
    title: "Relations",
    fields: { name: "Name", values: "Parameters, with commas between", strength: "Strength" },
    write: ({ name, values, strength }) => `${name.trim() && `${name} : `}(${values}, ${strength})`,
    adder: () => relationBuilder(text => add("Relation", text)),
  },
};

function field(section, line, key) {
  const attributes = {
    "aria-label": `${section.fields[key]}, line ${line.number}`, name: key,
    oninput({ target }) {
      line[key] = target.value;
      rewrite(line, section.write(line));
    },
  };
  const control = key === "type"
    ? h("select", attributes, ["enum", "int", "boolean", ""].map(type => h("option", { value: type }, type || "inferred")))
    : h("input", { ...attributes, spellcheck: "false", autocomplete: "off" });
  control.value = line[key];
  return control;
}

function row(section, line) {
  if (line.role === "comment") return h("div.comment", {}, line.text);
  return h("div.row", { "data-line": line.number },
    Object.keys(section.fields).map(key => field(section, line, key)),
    h("button", { "aria-label": `Remove line ${line.number}`, title: "Remove", onclick: () => remove(line) }, "✕"));
}

function sectionView([name, section], focusLine) {
  const lines = outline.filter(line => line.section === name && line.role !== "header");
  if (lines.length === 0 && !section.adder) return null;
  const headings = Object.entries(section.fields).map(([key, label]) => h("span", { "data-name": key }, label));
  const rows = paged(lines, line => row(section, line), lines.findIndex(line => line.number >= focusLine) + 1);
  return h("section", { "aria-label": section.title },
    h("h3", {}, section.title),
    lines.length > 0 && headings.length > 1 && h("div.row.headings", { "aria-hidden": "true" }, headings),
    rows, h("div.adder", {}, section.adder?.()));
}

function otherFormat(format) {
  const convert = action(async () => replaceModel(await converted("acts-extended")));
  if (format === "structured") return h("p.empty", {}, "A model with components is edited as text.");
  return h("div.empty", {},
    h("p", {}, `The form edits Covary's own text format, and this model is ${format ? `in the format ${format}` : "in no known format"}.`),
    format ? h("p", {}, h("button", { onclick: convert }, "Edit a converted copy")) : null,
    format ? h("p.note", {}, "The copy allows the same tests, and has no comments. The original is not touched.") : null);
}

const render = latest(async (signal, focusLine) => {
  form.inert = true; // until then the rows' line numbers are out of date
  shownText = state.model.text;
  const { format, lines } = await call("outline", state.model, signal);
  outline = lines ?? [];
  fill(form, lines ? Object.entries(sections).map(section => sectionView(section, focusLine)) : otherFormat(format));
  form.inert = false;
  markForm(places);
  if (focusLine) {
    const rows = [...form.querySelectorAll("[data-line]")];
    (rows.find(row => row.dataset.line >= focusLine) ?? rows.at(-1))?.firstChild.focus();
  }
}, error => {
  shownText = null;
  fill(form, problemView(error)).inert = false;
});

export function markForm(found) {
  places = found;
  for (const row of form.querySelectorAll("[data-line]")) {
    const place = places.find(place => place.line === Number(row.dataset.line));
    row.dataset.severity = place?.severity ?? "";
    row.title = place?.message ?? "";
  }
}

// showLine focuses a line's row. If it has none, it switches to the text and returns false.
export function showLine(number) {
  const row = !form.hidden && form.querySelector(`[data-line="${number}"]`);
  if (row) row.firstChild.focus();
  else useForm(false);
  return Boolean(row);
}

function refresh() {
  if (!form.hidden && shownText !== state.model.text) render();
}

function useForm(use) {
  form.hidden = !use;
  $("editor").hidden = use;
  $("as-form").ariaPressed = use;
  $("as-text").ariaPressed = !use;
  refresh();
}

$("as-form").onclick = () => useForm(true);
$("as-text").onclick = () => useForm(false);
on(["model"], refresh);
