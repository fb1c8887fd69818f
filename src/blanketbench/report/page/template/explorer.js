const facts = JSON.parse(document.getElementById("facts").textContent);
const picture = document.getElementById("consensus");
const [find, shown, against, threshold, panel] = ["find", "shown", "against", "threshold", "evidence"]
  .map((id) => document.getElementById(id));
const nodes = [...picture.querySelectorAll(".node")];
const edges = new Map([...picture.querySelectorAll(".edge")].map((edge) => [Number(edge.dataset.link), edge]));
const chosen = { node: null, link: null };
const percent = (share) => `${Math.round(100 * share)}%`;

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

// The marks that a link is drawn with now, and how it differs from the other graph.
function lookOf(number) {
  const link = facts.links[number];
  const ends = facts.graphs[shown.value][number];
  if (against.value) {
    const other = facts.graphs[against.value][number];
    return { ends: ends || other, change: ends === other ? "same" : !other ? "extra" : !ends ? "lacking" : "turned" };
  }
  const isSureEnough = link.confidence * 100 >= threshold.value - 1e-9;
  const isDoubtful = shown.value === "consensus" && link.confidence <= 0.5 && link.confidence >= 0.05;
  const plain = link.lag ? "tail arrow" : "tail tail";
  return { ends: isSureEnough ? ends || (isDoubtful ? plain : "") : "", change: "" };
}

function linkName(number, ends) {
  const link = facts.links[number];
  const [start, end] = (ends || "tail tail").split(" ");
  const arrow = { "tail tail": "—", "tail arrow": "→", "arrow tail": "←", "arrow arrow": "↔" }[`${start} ${end}`];
  const drawn = arrow ?? (end === "arrow" ? "o→" : start === "arrow" ? "←o" : "o—o");
  return `${facts.short[link.origin]} ${drawn} ${facts.short[link.target]}${link.lag ? `, lag ${link.lag}` : ""}`;
}

function draw() {
  const near = new Set([chosen.node]);
  const touching = [];
  const counts = { shown: 0, extra: 0, lacking: 0, turned: 0, same: 0, "": 0 };
  facts.links.forEach((link, number) => {
    const { ends, change } = lookOf(number);
    const touches = ends !== "" && [link.origin, link.target].includes(chosen.node);
    if (touches) near.add(link.origin).add(link.target), touching.push(number);
    const edge = edges.get(number);
    if (!edge) return;
    if (ends) counts.shown++, counts[change]++;
    const label = edge.querySelector("text");
    label.dataset.usual ??= label.textContent;
    label.textContent = change && change !== "same" ? change : label.dataset.usual;
    Object.assign(edge.dataset, { ends, change });
    edge.classList.toggle("faded", chosen.node !== null && !touches);
    edge.classList.toggle("chosen", number === chosen.link);
  });
  nodes.forEach((node, place) => {
    node.classList.toggle("faded", chosen.node !== null && !near.has(place));
    node.classList.toggle("chosen", place === chosen.node);
  });
  threshold.disabled = against.value !== "";
  document.getElementById("least").value = `${threshold.value}%`;
  document.getElementById("status").textContent = against.value
    ? `Against ${against.value}, ${shown.value} has ${counts.extra} extra, ${counts.lacking} lacking and ${counts.turned} turned; ${counts.same} are the same.`
    : `Showing ${shown.value}: ${counts.shown} ${counts.shown === 1 ? "link" : "links"} between columns. Select a column to see its neighbours, or a link to see its evidence.`;
  panel.replaceChildren(...(chosen.node === null ? [] : neighbourhood(touching)), ...(chosen.link === null ? [] : evidence(chosen.link)));
}

function neighbourhood(touching) {
  const items = touching.map((number) => {
    const button = make("button", `${linkName(number, lookOf(number).ends)} (${percent(facts.links[number].confidence)})`);
    Object.assign(button, { type: "button", className: "plain" });
    button.dataset.link = number;
    return make("li", button);
  });
  return [make("h3", facts.names[chosen.node]), items.length ? make("ul", ...items) : make("p", "It has no links here.")];
}

function evidence(number) {
  const link = facts.links[number];
  const [source, target] = [facts.short[link.origin], facts.short[link.target]];
  const finders = facts.learners.filter((name) => facts.graphs[name][number]);
  const lines = [
    link.is_required ? "You required this link." : `Confidence that the link is direct: ${percent(link.confidence)}.`,
    `${source} → ${target}: ${percent(link.forward)}. The other way: ${percent(Math.max(link.confidence - link.forward, 0))}.`,
    link.strength ? `Strength, as a partial correlation: ${["", "+", "−"].at(link.sign)}${link.strength.toFixed(2)}.` : "",
    `Found by ${finders.join(", ") || "no learner"}.`,
  ];
  const heading = make("h3", linkName(number, lookOf(number).ends));
  heading.tabIndex = -1;
  return [heading, ...lines.filter(Boolean).map((line) => make("p", line)), plot(link, source, target)];
}

// For each range of the source, the share of its rows in each range of the target.
function plot(link, source, target) {
  const totals = link.counts.map((column) => column.reduce((a, b) => a + b, 0));
  const rows = facts.axes[link.target].map((label, level) => {
    const cells = link.counts.map((column, place) => {
      const share = totals[place] ? column[level] / totals[place] : 0;
      const cell = make("td", totals[place] ? percent(share) : "");
      cell.style.setProperty("--share", `${100 * share}%`);
      return cell;
    });
    return make("tr", make("th", label), ...cells);
  });
  const foot = make("tr", make("th"), ...facts.axes[link.source].map((label) => make("th", label)));
  const caption = make("caption", `Up: ${target}. Across: ${source}. Each column adds up to 100%. Nothing else is held fixed.`);
  const table = make("table", caption, ...rows.reverse(), foot);
  table.className = "plot";
  return table;
}

function focusOn(place) {
  Object.assign(chosen, { node: place, link: null });
  draw();
  if (place === null) return;
  const frame = picture.parentElement;
  const [box, view] = [nodes[place].getBoundingClientRect(), frame.getBoundingClientRect()];
  frame.scrollBy(box.x + box.width / 2 - view.x - view.width / 2, box.y + box.height / 2 - view.y - view.height / 2);
}

function resize(width) {
  const frame = picture.parentElement;
  const growth = width / picture.clientWidth;
  const [x, y] = [frame.scrollLeft + frame.clientWidth / 2, frame.scrollTop + frame.clientHeight / 2];
  picture.style.minWidth = picture.style.maxWidth = `${width}px`;
  frame.scrollTo(x * growth - frame.clientWidth / 2, y * growth - frame.clientHeight / 2);
}

function showGraph() {
  threshold.value = shown.value === "consensus" ? 50 : 0;
  draw();
}

function select(event) {
  const node = event.target.closest("#consensus .node");
  const link = event.target.closest("#graph [data-link]");
  if (node) {
    const place = Number(node.dataset.node);
    Object.assign(chosen, { node: place === chosen.node ? null : place, link: null });
    draw();
  } else if (link) {
    chosen.link = Number(link.dataset.link);
    draw();
    if (link.tagName === "BUTTON") [...panel.querySelectorAll("h3")].at(-1).focus();
  }
}

const firstSize = picture.getAttribute("style");
const actions = {
  larger: () => resize(picture.clientWidth * 1.4),
  smaller: () => resize(picture.clientWidth / 1.4),
  fit: () => resize(Math.min(picture.parentElement.clientWidth, 0.84 * innerHeight * picture.clientWidth / picture.clientHeight)),
  whole: () => {
    picture.setAttribute("style", firstSize);
    [find.value, against.value, shown.selectedIndex] = ["", "", 0];
    Object.assign(chosen, { node: null, link: null });
    showGraph();
  },
};
for (const [id, action] of Object.entries(actions)) document.getElementById(id).addEventListener("click", action);
for (const part of [...nodes, ...edges.values()]) {
  part.setAttribute("role", "button");
  part.setAttribute("tabindex", nodes.length <= 60 ? 0 : -1); // past that, the search is quicker
}
document.getElementById("graph").addEventListener("click", select);
document.getElementById("controls").addEventListener("submit", (event) => event.preventDefault());
picture.addEventListener("keydown", (event) => {
  if (event.key === "Escape") focusOn(null);
  if (event.key === "Enter" || event.key === " ") event.preventDefault(), select(event);
});
find.addEventListener("input", () => {
  const wanted = find.value.trim().toLowerCase();
  const names = facts.names.map((name) => name.toLowerCase());
  const place = names.includes(wanted) ? names.indexOf(wanted) : names.findIndex((name) => name.includes(wanted));
  focusOn(wanted && place >= 0 ? place : null);
  if (wanted && place < 0) panel.replaceChildren(make("p", "No column has that in its name."));
});
shown.addEventListener("change", showGraph);
against.addEventListener("change", draw);
threshold.addEventListener("input", draw);
showGraph();
