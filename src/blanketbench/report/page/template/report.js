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

function pickOut(svg, chosen) {
  const near = new Set([chosen]);
  for (const edge of svg.querySelectorAll(".edge")) {
    const ends = edge.dataset.ends.split(" ");
    if (ends.includes(chosen)) ends.forEach((end) => near.add(end));
    edge.classList.toggle("faded", chosen !== undefined && !ends.includes(chosen));
  }
  for (const node of svg.querySelectorAll(".node")) {
    node.classList.toggle("faded", chosen !== undefined && !near.has(node.dataset.node));
  }
}

for (const heading of document.querySelectorAll("thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
for (const svg of document.querySelectorAll(".graph svg")) {
  svg.addEventListener("mouseover", (event) => pickOut(svg, event.target.closest(".node")?.dataset.node));
  svg.addEventListener("mouseleave", () => pickOut(svg, undefined));
}
