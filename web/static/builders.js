// Menus that write a constraint or a relation, for those who do not know the notation.

import { call } from "./api.js";
import { action, fill, h } from "./dom.js";
import { state } from "./state.js";

const keywords = /^(and|or|not|in|count|true|false)$/i;
const spelt = name => /^[A-Za-z_]\w*$/.test(name) && !keywords.test(name) ? name : `\`${name}\``;

function menu(label, texts) {
  const select = h("select", { "aria-label": label });
  for (const text of texts) select.add(new Option(text));
  return select;
}

// builder is a button that unfolds into the controls that make(params) returns.
function builder(label, make) {
  const box = h("div.builder");
  const unfold = action(async () => {
    fill(box, make(await call("params", state.model)), h("button", { onclick: () => fold().firstChild.focus() }, "Cancel"));
    box.querySelector("select, input").focus();
  });
  const fold = () => fill(box, h("button", { onclick: unfold }, label));
  return fold();
}

// condition returns the menus for "parameter is value", and a function that writes their choice.
function condition(word, params, first) {
  const name = menu(`${word}: parameter`, params.map(param => param.name));
  const verb = menu(`${word}: comparison`, ["is", "is not"]);
  const holder = h("span");
  name.selectedIndex = Math.min(first, params.length - 1);
  (name.onchange = () => fill(holder, menu(`${word}: value`, params[name.selectedIndex].values)))();
  const write = () => {
    const param = params[name.selectedIndex], value = param.values[holder.firstChild.selectedIndex];
    return `${spelt(param.name)} ${["=", "!="][verb.selectedIndex]} ${param.text ? `"${value.replace(/["\\]/g, "\\$&")}"` : value}`;
  };
  return [[word, name, verb, holder], write];
}

export const constraintBuilder = add => builder("Add a constraint", params => {
  const [ifMenus, writeIf] = condition("If", params, 0), [thenMenus, writeThen] = condition("then", params, 1);
  return [ifMenus, thenMenus, h("button.primary", { onclick: () => add(`${writeIf()} => ${writeThen()}`) }, "Add")];
});

export const relationBuilder = add => builder("Add a relation", params => {
  const boxes = params.map(() => h("input", { type: "checkbox" }));
  const strength = menu("Strength", [1, 2, 3, 4, 5, 6]);
  strength.selectedIndex = 2;
  const onclick = action(() => {
    const names = params.filter((_, p) => boxes[p].checked).map(param => spelt(param.name));
    if (names.length < strength.value) throw new Error(`Tick at least ${strength.value} parameters, or lower the strength.`);
    let n = 1;
    while (state.model.text.includes(`R${n} :`)) n++;
    add(`R${n} : (${names.join(", ")}, ${strength.value})`);
  });
  return [
    h("div.ticks", {}, params.map((param, p) => h("label", {}, boxes[p], " ", param.name))),
    "Cover these at strength", strength, h("button.primary", { onclick }, "Add"),
  ];
});
