// Shows the names and figures of the heat map cell under the pointer.
document.addEventListener("pointermove", event => {
  const figure = event.target.closest?.("figure.heat");
  if (!figure) return;
  const labels = figure.labels ??= figure.dataset.labels.split("\n");
  const counts = figure.counts ??= figure.dataset.counts.split(" ");
  const plot = figure.querySelector(".plot").getBoundingClientRect();
  const tip = figure.querySelector("output"), n = labels.length;
  const column = Math.floor(n * (event.clientX - plot.left) / plot.width);
  const row = Math.floor(n * (event.clientY - plot.top) / plot.height);
  const a = Math.min(row, column), b = Math.max(row, column);
  tip.textContent = "";
  if (a < 0 || b >= n) return;
  // The counts are the upper triangle, row by row.
  const [part, whole] = counts[a * n - a * (a - 1) / 2 + b - a].split("/").map(Number);
  if (whole === 0) return;
  tip.textContent = `${labels[row]}\n${labels[column]}\n` +
    `${part.toLocaleString("en")} of ${whole.toLocaleString("en")} ${figure.dataset.caption}`;
  tip.style.left = Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)) + "px";
  tip.style.top = Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4) + "px";
});
