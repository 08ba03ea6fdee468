// Starts the page, and switches between its views.

import { call, startAPI } from "./api.js";
import { $, notify, rove, showError } from "./dom.js";
import { on, restore, state, update } from "./state.js";
import { openModel, startFiles } from "./files.js";
import { importTests, startTests } from "./tests.js";
import "./findings.js";
import "./form.js";
import "./try.js";
import "./failures.js";
import "./reports.js";

const tabs = [...document.querySelectorAll("[role=tab]")];

on(["view"], () => {
  for (const tab of tabs) {
    const view = tab.getAttribute("aria-controls"), current = view === state.view;
    tab.ariaSelected = current;
    tab.tabIndex = current ? 0 : -1;
    $(view).hidden = !current;
  }
});

for (const tab of tabs) tab.onclick = () => update({ view: tab.getAttribute("aria-controls") });
tabs[0].parentNode.onkeydown = event => rove(event)?.click();
$("dismiss").onclick = () => notify([]);

const carriesFiles = event => event.dataTransfer.types.includes("Files");
addEventListener("dragover", event => { if (carriesFiles(event)) event.preventDefault(); });
addEventListener("drop", event => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  const use = ["tests", "coverage"].includes(state.view) ? importTests : openModel;
  use([...event.dataTransfer.files]).catch(showError);
});

// A new token means a new server.
addEventListener("hashchange", () => location.reload());

async function start() {
  const server = await call("start", {});
  startAPI(server);
  startFiles(server);
  startTests(server);
  const { unsaved, suiteID, ...before } = restore(server.name) ?? {};
  // A file without edits is shown as it now is on disk.
  const model = before.model?.text !== undefined ? before.model : server.file ?? server.examples.find(example => example.name === "checkout.txt");
  const suite = suiteID ? await call("suite", { suite: suiteID }).catch(showError) : null;
  update({
    view: "model", components: [], ...before, model, savedText: unsaved ? null : model.text,
    suite, stale: before.stale || model.version !== before.model?.version,
    ...suite ? {} : { results: "", resultsSaved: true },
  });
  if (server.fileProblem) showError(server.fileProblem);
}

start().catch(showError);
