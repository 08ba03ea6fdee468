// Models with components: which of their tests are meant, and the selected test as a tree.

import { call, latest } from "./api.js";
import { $, fill, h, problemView } from "./dom.js";
import { onActiveRow } from "./grid.js";
import { on, state } from "./state.js";

// scope is as the server takes it.
export function scope() {
  if (state.components.length === 0) return {};
  const { component, unit } = $("scope").selectedOptions[0].dataset;
  return { component, unit, tWay: $("integrate").value === "t-way", loops: $("loops").value };
}

function arrange() {
  const { component, unit } = scope();
  $("integrate").disabled = $("loops").disabled = Boolean(component || unit);
}

$("scope").onchange = arrange;

on(["components"], () => {
  const chosen = $("scope").value;
  const each = (key, wording) => state.components.map(name => h("option", { [`data-${key}`]: name }, wording(name)));
  fill($("scope"), h("option", {}, "whole inputs"),
    each("unit", name => `${name}, within whole inputs`), each("component", name => `${name} alone, as rows`));
  $("scope").value = chosen;
  if ($("scope").selectedIndex < 0) $("scope").selectedIndex = 0;
  $("structure").hidden = state.components.length === 0;
  arrange();
});

const showTest = latest(async (signal, row) => {
  if (!state.suite?.nested || row >= state.suite.rows) return fill($("tree"));
  const json = await call("test", { suite: state.suite.id, row }, signal);
  fill($("tree"), h("h3", {}, `Test ${row + 1}`), h("pre", {}, json));
}, error => fill($("tree"), problemView(error)));

onActiveRow(showTest);
