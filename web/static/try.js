// "Try it": pick values, and see which others that rules out, and why.

import { call, latest } from "./api.js";
import { $, counted, fill, h, number, paged, problemView, rove } from "./dom.js";
import { reasonsView } from "./findings.js";
import { on, state } from "./state.js";

let model, params = [];
let ruledOut = {}; // the positions of values, by parameter
const picked = new Map(); // a value's position, by parameter

const tuple = picks => [...picks].map(([param, value]) => ({ param, value }));
const explain = (picks, signal) => call("explain", { model, picked: tuple(picks) }, signal);
const describe = (p, v) => `${params[p].name} = ${params[p].values[v]}`;
const fail = error => fill($("why"), problemView(error));

function refusal(title, { conflict = {}, reasons }) {
  const values = Object.entries(conflict).map(([name, value]) => h("li", {}, `${name} = ${value}`));
  return [
    h("h2.error", {}, title),
    values.length > 0 && [h("p", {}, values.length > 1 ? "No valid test has all of these:" : "No valid test has this value:"), h("ul", {}, values)],
    h("p", {}, "The cause:"), reasonsView(reasons),
  ];
}

function completion({ row }) {
  const out = Object.values(ruledOut).reduce((sum, values) => sum + values.length, 0);
  const cell = ([p, { name }]) => h(picked.has(p) ? "div.picked" : "div", {}, h("span.note", {}, name), " ", row[name] ?? "*");
  return [
    h("h2.good", {}, picked.size ? "These values can go together" : "Nothing is picked yet"),
    h("p.note", {}, `${counted(out, "value")} ruled out. One valid test:`),
    h("div.example", {}, paged([...params.entries()], cell)),
  ];
}

const review = latest(async signal => {
  paint();
  const explanation = await explain(picked, signal);
  // Without a valid test everything is ruled out, which would tell nothing.
  ruledOut = explanation.possible ? await call("try", { model, picked: tuple(picked) }, signal) : {};
  paint();
  why.cancel();
  fill($("why"), explanation.possible ? completion(explanation) : refusal(picked.size ? "These values cannot go together" : "No test is possible", explanation));
}, fail);

const why = latest(async (signal, p, v) => {
  const explanation = await explain(new Map([...picked, [p, v]]), signal);
  if (!explanation.possible) fill($("why"), refusal(`${describe(p, v)} is ruled out`, explanation));
}, fail);

function choose(p, v) {
  if (picked.get(p) === v) picked.delete(p);
  else if (ruledOut[p]?.includes(v)) return why(p, v);
  else picked.set(p, v);
  review();
}

function paintRow(row) {
  const p = Number(row.dataset.param), out = new Set(ruledOut[p]);
  row.querySelectorAll("button").forEach((button, v) => {
    button.ariaPressed = picked.get(p) === v;
    button.classList.toggle("out", out.has(v));
    button.title = out.has(v) ? "Ruled out; choose it to see why" : "";
  });
  return row;
}

const paint = () => $("choices").querySelectorAll("[data-param]").forEach(paintRow);

function paramRow([p, { name, values, invalid = [] }]) {
  const most = 1000;
  const buttons = values.slice(0, most).map((text, v) =>
    h("button", { tabindex: v ? -1 : 0, onclick: () => choose(p, v) }, text, invalid.includes(v) && h("small", {}, " invalid")));
  return paintRow(h("div.choice", { role: "group", "aria-label": name, "data-param": p, onkeydown: rove },
    h("span", {}, name), h("div", {}, buttons, values.length > most && h("span.note", {}, `and ${number(values.length - most)} more`))));
}

function list() {
  const wanted = $("try-filter").value.toLowerCase();
  fill($("choices"), paged([...params.entries()].filter(([, { name }]) => name.toLowerCase().includes(wanted)), paramRow));
}

const load = latest(async signal => {
  const current = state.model, fresh = await call("params", current, signal);
  // Picks outlast an edit of the model, by name.
  const names = new Map([...picked].map(([p, v]) => [params[p].name, params[p].values[v]]));
  [model, params, ruledOut] = [current, fresh, {}];
  picked.clear();
  for (const [p, { name, values }] of params.entries()) {
    if (values.includes(names.get(name))) picked.set(p, values.indexOf(names.get(name)));
  }
  list();
  review();
}, error => {
  model = null;
  fill($("choices"));
  fail(error);
});

$("try-filter").oninput = () => model && list();
$("try-clear").onclick = () => {
  picked.clear();
  if (model) review();
};
on(["view", "model"], () => state.view === "try" && state.model !== model && load());
