// The views that package report draws: the constraint report, and coverage.

import { latest, post } from "./api.js";
import { $, action, fill, h, problemView, showReport } from "./dom.js";
import { on, state, update } from "./state.js";
import { generate } from "./tests.js";

const strengths = () => $("strengths").value.split(",").map(Number);

// reportView returns a function that keeps a view up to date while it is in front.
// Its request is null when there is nothing to report on.
function reportView(view, request) {
  const body = $(`${view}-body`);
  const refresh = latest(async signal => {
    if (state.view !== view) return;
    if (!request()) return fill(body, h("p.empty", {}, "Generate or import tests to see what they cover."));
    fill(body, h("p.empty", {}, "Working…"));
    showReport(body, await (await post(view, request(), signal)).text());
  }, error => fill(body, problemView(error)));
  on(["view", "model", "suite"], refresh);
  return refresh;
}

reportView("report", () => state.model);
$("strengths").onchange = reportView("coverage", () => state.suite && { model: state.model, suite: state.suite.id, strengths: strengths() });

$("coverage-extend").onclick = action(() => {
  $("strength").selectedIndex = strengths().at(-1) - 1;
  if ($("strength").disabled) $("relations").selectedIndex = 0;
  $("strength").disabled = false;
  update({ view: "tests" });
  return generate(true);
});
