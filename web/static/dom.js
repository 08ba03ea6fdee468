// Small parts that all views use.

export const $ = id => document.getElementById(id);

// h makes an element from "tag.class", its attributes and its children. A string
// child is always text. An attribute named on… is a listener.
export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

// fill replaces an element's children. It flattens lists, and skips false and null.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child !== false && child != null));
  return element;
}

// showReport is the only way in for HTML. That comes from package report, which has escaped the user's text.
export function showReport(element, html) { element.innerHTML = html; }

export const number = n => n.toLocaleString("en");
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

// paged shows a long list a page at a time, and at once as far as reach.
export function paged(items, render, reach = 0, from = 0) {
  const end = Math.max(from + 250, reach);
  const more = items.length > end && h("button.more", {
    onclick() {
      const next = paged(items, render, 0, end);
      more.replaceWith(...next);
      next[0].querySelector("input, button")?.focus();
    },
  }, `Show more (${number(items.length - end)} left)`);
  return [...items.slice(from, end).map(render), ...more ? [more] : []];
}

export function problemView({ message, hint, file, line }, kind = "error") {
  const place = line ? `${file}, line ${line}: ` : "";
  return h("div.problem", {}, h(`div.${kind}`, {}, place + message), hint ? h("div.note", {}, hint) : null);
}

export function notify(problems, kind) {
  $("notice").hidden = problems.length === 0;
  fill($("notice-text"), problems.map(problem => problemView(problem, kind)));
}

export const showError = error => notify([error]);

// action makes a listener that shows its own failure.
export const action = work => async (...args) => {
  notify([]);
  try {
    await work(...args);
  } catch (error) {
    showError(error);
  }
};

// ask resolves to the value of the chosen [label, value], or to undefined.
export function ask(question, choices) {
  return new Promise(resolve => {
    const dialog = $("dialog");
    const button = (label, value) => h("button", { onclick() { dialog.close(); resolve(value); } }, label);
    $("question").textContent = question;
    fill($("answers"), choices.map(choice => button(...choice)), button("Cancel"));
    dialog.onclose = () => dialog.open || resolve(); // the event of the question before may come late
    dialog.showModal();
  });
}

export function download(name, content) {
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export function chooseFiles(input, use) {
  input.onchange = action(async () => {
    const files = [...input.files];
    input.value = ""; // so that the same file can be chosen again
    if (files.length) await use(files);
  });
  input.click();
}

// rove moves the focus among a group's buttons with the arrow keys, and returns the new one.
export function rove(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return null;
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const next = buttons.at((buttons.indexOf(event.target) + step) % buttons.length);
  event.preventDefault();
  next.focus();
  return next;
}
