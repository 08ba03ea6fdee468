// Checks the model after each pause in typing, and lists what was found.

import { call, latest } from "./api.js";
import { $, counted, fill, h, number, problemView } from "./dom.js";
import { goTo, mark } from "./editor.js";
import { markForm, showLine } from "./form.js";
import { on, state, update } from "./state.js";

const pause = 15; // milliseconds; a check that the next key overtakes is cancelled
const patience = 300; // before old findings are dimmed
let checked, checkTimer, dimTimer;

const isOwn = place => place.line > 0 && place.file === state.model.name;

// placeLink leads to a place in the editor.
export function placeLink(place) {
  if (!isOwn(place)) return h("span.note", {}, place.line ? `${place.file}:${place.line}` : "");
  const onclick = () => {
    update({ view: "model" });
    if (!showLine(place.line)) goTo(place.line, place.col);
  };
  return h("button.link", { onclick }, `line ${place.line}`);
}

export const reasonsView = reasons =>
  h("dl.reasons", {}, reasons.slice(0, 30).map(reason => [h("dt", {}, placeLink(reason)), h("dd", {}, h("code", {}, reason.text))]),
    reasons.length > 30 && [h("dt"), h("dd.note", {}, `and ${number(reasons.length - 30)} more`)]);

const findingView = finding =>
  h("article.finding", {},
    h("div", {}, h(`b.${finding.severity}`, {}, finding.kind), " ", placeLink(finding)),
    h("div", {}, finding.message),
    finding.hint ? h("div.note", {}, finding.hint) : null,
    finding.reasons?.length > 0 && reasonsView(finding.reasons));

function show(status, severity, findings, ...rest) {
  clearTimeout(dimTimer);
  $("findings").ariaBusy = false;
  fill($("status"), h(`span.${severity}`, {}, status));
  fill($("findings"), rest, findings.map(findingView));
  const places = ["error", "warning"].flatMap(level => findings.filter(finding => finding.severity === level && isOwn(finding)));
  mark(places);
  markForm(places);
}

function showFindings({ report: { findings, counts, notes }, unfinished, components }) {
  const total = Object.values(counts).reduce((sum, n) => sum + n, 0);
  const worst = ["error", "warning"].find(level => findings.some(finding => finding.severity === level));
  const status = { error: "No test is possible", warning: "There are warnings" }[worst] ?? `No errors or warnings${unfinished ? " so far" : ""}`;
  const unlisted = total > findings.length ? ` The first ${findings.length} are here, and more in the report.` : "";
  show(status, worst ?? "good", findings,
    h("p.note", {}, `${counted(total, "finding")}.${unlisted}`),
    (unfinished ? ["Still checking…"] : notes).map(note => h("p.note", {}, note)));
  if (JSON.stringify(components) !== JSON.stringify(state.components)) update({ components });
}

// A quick check answers at once. Where that is not enough, a thorough one follows.
const check = latest(async signal => {
  const { model } = state, quick = await call("lint", model, signal);
  showFindings(quick);
  if (quick.unfinished) showFindings(await call("lint", { ...model, thorough: true }, signal));
}, error => {
  if (error.status === 422) show("The model has an error", "error", [{ ...error, message: error.message, kind: "error", severity: "error" }]);
  else show("Not checked", "error", [], problemView(error));
});

on(["model"], () => {
  if (checked?.text === state.model.text && checked.name === state.model.name && checked.beside === state.model.beside) return;
  checked = state.model;
  check.cancel();
  clearTimeout(checkTimer);
  clearTimeout(dimTimer);
  checkTimer = setTimeout(check, pause);
  dimTimer = setTimeout(() => {
    $("findings").ariaBusy = true;
    $("status").textContent = "Checking…";
  }, patience);
});
