// The text editor: a plain textarea, with line numbers beside it and marks behind it.
// Only the lines in view are drawn.

import { $, fill, h } from "./dom.js";
import { edit, on, state } from "./state.js";

const area = $("text");
let lines = [""];
let marks = new Map(); // by line: { severity, col }

area.oninput = () => edit(area.value);
area.onscroll = draw;
new ResizeObserver(draw).observe(area);

on(["model"], () => {
  if (area.value !== state.model.text) area.value = state.model.text;
  const before = lines.length;
  lines = state.model.text.split("\n");
  if (lines.length !== before) marks = new Map(); // they would stand on the wrong lines
  draw();
});

const lineHeight = () => parseFloat(getComputedStyle(area).lineHeight);

// before returns the part of a line before a column, which counts characters from 1.
const before = (line, col) => [...line].slice(0, Math.max((col ?? 1) - 1, 0)).join("");

// mark takes places, the most severe first.
export function mark(places) {
  marks = new Map(places.map(place => [place.line, place]).reverse());
  draw();
}

function draw() {
  const height = lineHeight(), first = Math.floor(area.scrollTop / height);
  const numbers = [], backs = [];
  for (let i = first; i < Math.min(lines.length, first + area.clientHeight / height + 1); i++) {
    const { severity = "plain", col } = marks.get(i + 1) ?? {};
    numbers.push(h(`div.${severity}`, {}, i + 1));
    // The text is repeated unseen, so that the underline falls in place in any script.
    const lead = col ? before(lines[i], col) : "";
    const word = col ? lines[i].slice(lead.length).match(/^("[^"]*"?|[\p{L}\p{N}_]+|\S+)/u)?.[0] ?? "  " : "";
    backs.push(h(`div.${severity}`, {}, lead, word ? h("u", {}, word) : null));
  }
  const shift = first * height - area.scrollTop;
  fill($("gutter"), numbers).style.translate = `0 ${shift}px`;
  $("gutter").style.width = `${Math.max(String(lines.length).length, 3)}ch`;
  fill($("marks"), backs).style.translate = `${-area.scrollLeft}px ${shift}px`;
  $("marks").style.width = `${area.scrollWidth}px`;
}

export function goTo(line, col) {
  const offset = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0) + before(lines[line - 1] ?? "", col).length;
  area.focus();
  area.setSelectionRange(offset, offset);
  area.scrollTop = (line - 1) * lineHeight() - area.clientHeight / 2;
}
