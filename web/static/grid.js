// The table of tests. It draws only the cells in view, and fetches them from the
// server in tiles, so its cost does not depend on the size of the suite.

import { call } from "./api.js";
import { $, fill, h, showError } from "./dom.js";
import { on, state, update } from "./state.js";

const rowHeight = 26, leadWidth = 124, letterWidth = 7.9; // pixels, as in tests.css
const tileRows = 128, tileColumns = 64, mostTiles = 200;
const tallest = 10_000_000; // browsers refuse much taller elements

const table = $("table"), canvas = h("div.canvas"), extent = h("div.extent", {}, canvas);
table.append(extent);

let suite = null, tiles = new Map();
let lefts = [0]; // of each column, and last the right edge
let active = 0, frame = 0;
let activated;

// onActiveRow calls listener with the row that the user has moved to.
export function onActiveRow(listener) { activated = listener; }

const redraw = () => frame ||= requestAnimationFrame(draw);
table.onscroll = redraw;
new ResizeObserver(redraw).observe(table);
on(["results"], redraw);

on(["suite"], () => {
  [suite, tiles, lefts] = [state.suite, new Map(), [0]];
  fill(canvas); // a click must not reach a row of the suite before
  if (!suite) return;
  for (const { width } of suite.columns) lefts.push(lefts.at(-1) + Math.ceil(width * letterWidth) + 20);
  table.classList.toggle("nested", suite.nested);
  table.ariaRowCount = suite.rows + 1;
  table.ariaColCount = suite.columns.length + 1;
  extent.style.width = `${leadWidth + lefts.at(-1)}px`;
  extent.style.height = `${Math.min(fullHeight(), tallest)}px`;
  active = suite.old < suite.rows ? suite.old : 0;
  requestAnimationFrame(() => {
    moveTo(active, true);
    draw(); // or this frame would show the new rows at the old scroll position
  });
});

const fullHeight = () => (suite.rows + 1) * rowHeight;

// gear is how many pixels of rows pass for one pixel of scrolling.
const gear = () => fullHeight() <= tallest ? 1 : (fullHeight() - table.clientHeight) / (tallest - table.clientHeight);

// tileAt returns the cells of the tile that holds a place, or null while they are on their way.
function tileAt(row, column) {
  const corner = { row: row - row % tileRows, column: column - column % tileColumns };
  const key = `${corner.row},${corner.column}`, held = tiles;
  if (!held.has(key)) {
    held.set(key, null);
    if (held.size > mostTiles) held.delete(held.keys().next().value);
    call("cells", { suite: suite.id, ...corner, rows: tileRows, columns: tileColumns }).then(cells => {
      held.set(key, cells);
      redraw();
    }, showError);
  }
  return held.get(key);
}

function cell(role, column, text) {
  const element = h("div", { role, "aria-colindex": column + 2, title: text.length > 20 ? text : null }, text);
  element.style.width = `${lefts[column + 1] - lefts[column]}px`;
  return element;
}

function line(attributes, lead, cells, shift) {
  const strip = h("div.strip", {}, cells);
  strip.style.marginLeft = `${shift}px`;
  return h("div", { role: "row", ...attributes }, lead, strip);
}

const words = { p: "passed", f: "failed", k: "flaky" };

function rowView(row, columns, shift) {
  const result = state.results[row];
  const lead = h("div.lead", { role: "rowheader", id: `row-${row}`, "aria-label": `Row ${row + 1}, ${words[result] ?? "no result"}` },
    h("span", {}, result === "k" && "flaky ", row + 1),
    h("i", { "data-mark": "p", title: "Passed (P)" }, "✓"), h("i", { "data-mark": "f", title: "Failed (F)" }, "✗"));
  const cells = columns.map(column => cell("gridcell", column, tileAt(row, column)?.[row % tileRows][column % tileColumns] ?? ""));
  return line({
    "aria-rowindex": row + 2, "aria-selected": row === active, "data-row": row, "data-result": words[result],
    class: row >= suite.old ? "added" : null,
  }, lead, cells, shift);
}

function draw() {
  frame = 0;
  if (!suite || !table.clientHeight) return;
  const top = Math.max(table.scrollTop, 0) * gear(), left = Math.max(table.scrollLeft, 0);
  const columns = [], rows = [];
  for (let c = lefts.findLastIndex(edge => edge <= left); c < suite.columns.length && lefts[c] < left + table.clientWidth - leadWidth; c++) columns.push(c);
  const shift = lefts[columns[0]] - left, first = Math.floor(top / rowHeight);
  for (let r = first; r < suite.rows && (r + 1) * rowHeight < top + table.clientHeight; r++) rows.push(rowView(r, columns, shift));
  const body = h("div", { role: "rowgroup" }, rows);
  body.style.marginTop = `${first * rowHeight - top}px`;
  const names = columns.map(column => cell("columnheader", column, suite.columns[column].name));
  fill(canvas, line({ class: "head", "aria-rowindex": 1 }, h("div.lead", { role: "columnheader" }, suite.nested ? "Test" : "Row, result"), names, shift), body);
  canvas.style.width = `${table.clientWidth}px`;
  canvas.style.height = `${Math.min(table.clientHeight, fullHeight())}px`;
  table.setAttribute("aria-activedescendant", `row-${active}`);
}

function moveTo(row, toMiddle) {
  active = Math.max(Math.min(row, suite.rows - 1), 0);
  activated(active);
  const highest = active * rowHeight, lowest = highest + 2 * rowHeight - table.clientHeight;
  const top = toMiddle ? (highest + lowest) / 2 : Math.min(Math.max(table.scrollTop * gear(), lowest), highest);
  table.scrollTop = top / gear();
  redraw();
}

function markActive(letter) {
  if (suite.rows === 0 || suite.nested) return;
  const results = state.results.padEnd(suite.rows, "-");
  update({ results: results.slice(0, active) + letter + results.slice(active + 1), resultsSaved: false });
}

// A click could be lost, since a redraw may replace its target between press and release.
table.onpointerdown = ({ target, button }) => {
  const row = target.closest("[data-row]"), letter = target.dataset.mark;
  if (!row || button !== 0) return;
  active = Number(row.dataset.row);
  activated(active);
  if (letter) markActive(state.results[active] === letter ? "-" : letter);
  redraw();
};

table.onkeydown = event => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const page = Math.floor(table.clientHeight / rowHeight) - 2;
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -suite.rows, End: suite.rows }[event.key];
  const letter = { p: "p", f: "f", delete: "-", backspace: "-" }[event.key.toLowerCase()];
  if (!step && !letter) return;
  event.preventDefault();
  if (letter) markActive(letter);
  moveTo(active + (step ?? 1));
};
