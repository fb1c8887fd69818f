function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...body.rows].sort((...pair) => {
    const cells = pair.map((row) => row.cells[heading.cellIndex]);
    const [a, b] = cells.map((cell) => cell.dataset.value ?? cell.textContent);
    if (!cells[0].matches(".number")) return sign * a.localeCompare(b, "en", { numeric: true });
    return isNaN(a) - isNaN(b) || sign * (a - b); // empty cells go last, either way
  });
  body.append(...rows);
}

for (const heading of document.querySelectorAll("thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
  const label = heading.querySelector("svg") ? "" : heading.textContent;
  for (const row of heading.closest("table").tBodies[0].rows) row.cells[heading.cellIndex].dataset.heading = label;
}

document.getElementById("copy")?.addEventListener("click", async ({ target }) => {
  const text = document.getElementById("paragraph");
  getSelection().selectAllChildren(text);
  const copied = await navigator.clipboard?.writeText(text.innerText).then(() => true, () => false);
  target.textContent = copied ? "Copied" : "Selected: now copy it";
});

let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details:not([open])")];
  closed.forEach((section) => (section.open = true));
});
addEventListener("afterprint", () => closed.forEach((section) => (section.open = false)));
