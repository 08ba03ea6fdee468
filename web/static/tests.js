// Generating, extending, importing and downloading tests.

import { Problem, call, events, post, upload } from "./api.js";
import { $, action, ask, chooseFiles, download, fill, h, number, problemView, showReport } from "./dom.js";
import { markedSuite, on, state, stem, update } from "./state.js";
import { scope } from "./structure.js";

const extensions = {
  markdown: "md", github: "json", "acts-nist": "txt", "acts-csv": "csv", "acts-numeric": "txt", "acts-excel": "xlsx",
  pict: "txt", "pict-json": "json", featureide: "csv", "featureide-xml": "zip", "featureide-config": "zip", kconfig: "zip",
};

let job = null; // the name of the running generation

export function startTests({ suiteFormats }) {
  fill($("format"), suiteFormats.map(format => h("option", {}, format)));
}

function arrange() {
  const { suite } = state;
  $("generate").hidden = job;
  $("stop").hidden = $("running").hidden = !job;
  $("no-suite").hidden = job || suite;
  $("table").hidden = $("about").hidden = job || !suite;
  $("download").disabled = job || !suite;
  // Whole inputs are no rows: they have one format, and cannot be extended or marked.
  $("extend").disabled = $("coverage-extend").disabled = job || !suite || suite.nested;
  $("format").hidden = $("results").hidden = $("stale-advice").hidden = suite?.nested;
  $("import").disabled = $("coverage-import").disabled = job;
  $("stale").hidden = !state.stale;
}

on(["suite", "stale"], arrange);

on(["suite"], () => {
  if (!state.suite) return;
  $("summary").textContent = state.suite.summary;
  fill($("suite-notes"), state.suite.warnings.map(warning => problemView(warning, "warning")));
  showReport($("suite-chart"), state.suite.chart);
});

const mayReplace = async () => state.resultsSaved || ask("These tests have results that you have not downloaded.", [["Discard them", true]]);

function showProgress({ shrinking, built, rows, bound, chart }) {
  const figure = (value, label) => h("div", {}, h("b", {}, value), label);
  fill($("progress-figures"),
    figure(number(rows), shrinking ? "rows in the best suite so far" : "rows so far"),
    figure(number(bound), "rows at least are needed"),
    shrinking ? figure("Shrinking", "Stop keeps the best suite") : figure(`Building, ${Math.floor(100 * built)}%`, "no complete suite yet"));
  $("stop").textContent = shrinking ? "Stop and keep" : "Stop";
  showReport($("progress-chart"), chart);
}

// generate makes a new suite, or with extend adds to the present one.
export async function generate(extend) {
  if (job || !$("seed").reportValidity() || !extend && !await mayReplace()) return;
  const { model } = state, relations = $("relations").value;
  const request = {
    job: job = crypto.randomUUID(), model,
    strength: relations === "only" ? -1 : Number($("strength").value), ignoreRelations: relations === "ignore",
    effort: $("effort").value, seed: Number($("seed").value),
    extend: extend ? markedSuite() : null, repair: $("repair").checked, scope: scope(),
  };
  try {
    for await (const { progress, suite, problem } of events("generate", request)) {
      if (problem) throw new Problem(problem);
      if (suite) return update({ suite, results: suite.results, resultsSaved: !extend || state.resultsSaved, stale: model.text !== state.model.text });
      showProgress(progress);
      if ($("stop").hidden) {
        arrange();
        $("stop").focus();
      }
    }
  } finally {
    const focused = document.activeElement === $("stop");
    job = null;
    arrange();
    if (focused) $("generate").focus();
  }
}

export async function importTests([file]) {
  if (job || !await mayReplace()) return;
  const suite = await call("import", { model: state.model, file: await upload(file), scope: scope() });
  update({ suite, results: suite.results, resultsSaved: true, stale: false });
}

$("generate").onclick = action(() => generate(false));
$("extend").onclick = action(() => generate(true));
$("stop").onclick = action(() => call("stop", job));
$("import").onclick = $("coverage-import").onclick = () => chooseFiles($("tests-file"), importTests);
$("relations").onchange = () => { $("strength").disabled = $("relations").value === "only"; };

$("download").onclick = action(async () => {
  const format = state.suite.nested ? "json" : $("format").value, { results } = state;
  const response = await post("download", { ...markedSuite(), format });
  download(`${stem()}-tests.${extensions[format] ?? format}`, await response.blob());
  if (results === state.results) update({ resultsSaved: true });
});
