// The suspects behind the rows that are marked as failed, and the tests to run next.

import { call, latest } from "./api.js";
import { $, action, ask, counted, fill, h, problemView } from "./dom.js";
import { markedSuite, on, state, update } from "./state.js";

const panel = $("failures");

const suspectView = ({ combination, probability, cause, failed, same }) =>
  h(cause ? "li.cause" : "li", {}, h("b", {}, probability),
    h("div", {}, h("code", {}, combination),
      h("div.note", {}, `in ${counted(failed, "failing test")}${same ? `; or ${counted(same, "equivalent combination")}` : ""}`)));

const brief = text => text.length > 300 ? `${text.slice(0, 300)}…` : text;
const nextView = ({ values, row }) => h("li", {}, row < 0 ? h("code", {}, brief(values)) : `Row ${row + 1}`);

const addNext = action(async () => {
  const { suite } = await call("locate", { ...markedSuite(), append: true });
  if (suite) update({ suite, results: state.results });
  $("table").focus();
});

const locate = latest(async signal => {
  const marked = /[^-]/.test(state.results);
  $("suite-chart").hidden = marked;
  if (!state.suite || !marked) return fill(panel).ariaBusy = false;
  panel.ariaBusy = true;
  const { verdict, suspects, next, details } = await call("locate", markedSuite(), signal);
  const fresh = next.filter(test => test.row < 0).length;
  fill(panel, h("p", {}, verdict), h("ol.suspects", {}, suspects.map(suspectView)),
    next.length > 0 && h("h3", {}, "Tests to run next"),
    fresh > 0 && h("button.primary", { id: "add-next", onclick: addNext }, `Add ${counted(fresh, "test")} to the table`),
    h("ol.next", {}, next.map(nextView)),
    details.trim() !== verdict && h("details", {}, h("summary.note", {}, "The whole analysis"), h("pre", {}, details)),
  ).ariaBusy = false;
}, error => { fill(panel, problemView(error)).ariaBusy = false; });

on(["results"], locate);

$("rest-passed").onclick = () => update({ results: state.results.padEnd(state.suite.rows, "-").replaceAll("-", "p"), resultsSaved: false });
$("unmark").onclick = async () => {
  if (state.resultsSaved || await ask("Clear the result of every row?", [["Clear them", true]])) update({ results: "", resultsSaved: true });
};
