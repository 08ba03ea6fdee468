// What the views share. The tab's storage carries it over a reload.

import { showError } from "./dom.js";

export const state = {
  view: "model",
  model: { name: "", text: "" }, // as the server takes it
  savedText: "",
  components: [], // their names, when the model was last checked
  suite: null, // the server's description of it
  stale: false, // the model has changed since the suite was made
  results: "", // a letter for each row: p, f, k for flaky, or -
  resultsSaved: true,
};

const bus = new EventTarget();
let storageKey;

// on calls listener after each update of one of the fields.
export function on(fields, listener) {
  bus.addEventListener("update", ({ detail }) => fields.some(field => field in detail) && listener());
}

export function update(changes) {
  Object.assign(state, changes);
  store();
  bus.dispatchEvent(new CustomEvent("update", { detail: changes }));
}

export const edit = text => update({ model: { ...state.model, text }, stale: true });
export const unsaved = () => state.model.text !== state.savedText;
export const markedSuite = () => ({ suite: state.suite.id, results: state.results });
export const stem = () => state.model.name.replace(/\.[^.]*$/, "");

// restore returns what the tab held when it last showed the workbench for this file.
export function restore(fileName) {
  storageKey = `covary:${fileName}`;
  try {
    return JSON.parse(sessionStorage.getItem(storageKey));
  } catch {
    return null;
  }
}

let warned = false;

function store() {
  const { savedText, suite, ...rest } = state;
  try {
    // The room is a few megabytes, so a text that is on disk takes none of it.
    if (state.model.version && !unsaved()) rest.model = { version: state.model.version };
    sessionStorage.setItem(storageKey, JSON.stringify({ ...rest, unsaved: unsaved(), suiteID: suite?.id }));
    warned = false;
  } catch {
    try { sessionStorage.removeItem(storageKey); } catch { /* storage is switched off */ }
    if (!warned && unsaved()) {
      warned = true;
      showError({ message: "The browser has no room to keep this model over a reload.", hint: "Save before you reload." });
    }
  }
}

addEventListener("beforeunload", event => {
  if (unsaved() || !state.resultsSaved) event.preventDefault();
});
