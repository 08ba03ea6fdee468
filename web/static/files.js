// Opening, saving and exporting the model.

import { call, upload } from "./api.js";
import { $, action, ask, chooseFiles, download, notify } from "./dom.js";
import { on, state, stem, unsaved, update } from "./state.js";

const blank = { name: "model.txt", text: "[Parameter]\nos (enum) : Linux, Windows\nadmin (boolean) : true, false\n\n[Constraint]\n" };
const extensions = { "acts-xml": "xml", pict: "pict", ctwedge: "ctw", uvl: "uvl" };

let server;

export function startFiles(started) { server = started; }

on(["model", "savedText"], () => {
  document.title = `${unsaved() ? "• " : ""}${state.model.name} – Covary`;
  $("name").textContent = state.model.name;
  $("saved").textContent = unsaved() ? "unsaved" : state.model.version ? "saved" : "";
  $("save").textContent = state.model.version ? "Save" : "Save a copy";
});

const show = model => update({ model, savedText: model.text, stale: true, view: "model" });

export async function replaceModel(model) {
  if (!unsaved() || await ask(`${state.model.name} has unsaved edits.`, [["Discard them", true]])) show(model);
}

// openModel takes a model, and the files that it imports.
export async function openModel(files) {
  const texts = await Promise.all(files.map(async file => call("decode", await upload(file))));
  const main = texts.length === 1 ? texts[0] : await ask("Which is the model? It may import the others.", texts.map(text => [text.name, text]));
  if (main) await replaceModel({ ...main, beside: Object.fromEntries(texts.filter(text => text !== main).map(({ name, text }) => [name, text])) });
}

async function fileOnDisk() {
  const { file, fileProblem } = await call("start", {});
  if (!file) throw fileProblem;
  return file;
}

$("open").onclick = action(async () => {
  const choice = await ask("Open a model", [
    ["A file from this computer…", () => chooseFiles($("model-files"), openModel)],
    ...server.name ? [[`${server.name}, as it is on disk`, async () => replaceModel(await fileOnDisk())]] : [],
    ...server.examples.map(example => [`Example: ${example.name}`, () => replaceModel(example)]),
    ["A new model", () => replaceModel(blank)],
  ]);
  await choice?.();
});

async function save() {
  const { model } = state;
  if (!model.version) {
    download(model.name, model.text);
    return update({ savedText: model.text });
  }
  try {
    const version = await call("save", model);
    if (state.model.version === model.version) update({ model: { ...state.model, version }, savedText: model.text });
  } catch (error) {
    if (error.status !== 409) throw error;
    const choice = await ask(`${model.name} has changed on disk since you opened it, so nothing was written.`, [
      ["Download my version", () => download(model.name, model.text)],
      ["Discard my edits, and open the file as it is now", async () => show(await fileOnDisk())],
    ]);
    await choice?.();
  }
}

// Saves take turns, or the second would take the first for somebody else's change.
let saving = Promise.resolve();
$("save").onclick = action(() => saving = saving.catch(() => {}).then(save));

addEventListener("keydown", event => {
  if ((event.ctrlKey || event.metaKey) && event.key === "s") {
    event.preventDefault();
    if (!$("dialog").open) $("save").click();
  }
});

// converted returns the model in another format, and shows what that leaves out.
export async function converted(format) {
  const { text, warnings } = await call("convert", { model: state.model, format });
  notify(warnings, "warning");
  return { name: `${stem()}.${extensions[format] ?? "txt"}`, text };
}

$("export").onclick = action(async () => {
  const format = await ask("Download the model", [["As it is written", ""], ...server.modelFormats.map(format => [`As ${format}`, format])]);
  if (format === undefined) return;
  const { name, text } = format ? await converted(format) : state.model;
  download(name, text);
});
