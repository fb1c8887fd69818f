// What the graph shows. All of it follows from `view`.
const facts = JSON.parse(document.getElementById("facts").textContent);
const picture = document.getElementById("consensus");
const panel = document.getElementById("evidence");
const nodes = [...picture.querySelectorAll(".node")];
const edges = new Map([...picture.querySelectorAll(".edge")].map((edge) => [Number(edge.dataset.link), edge]));
const leastFor = (graph) => (graph === "consensus" ? 50 : 0);
const lead = document.getElementById("shown").options[0].value;
const firstView = { shown: lead, against: "", least: leastFor(lead), node: null, link: null };
const view = { ...firstView };
const isByClass = () => [view.shown, view.against].includes("the truth") && facts.classes[view.shown] && facts.classes[view.against];

// The marks that a link is drawn with now, and how it differs from the other graph.
function lookOf(number) {
  const link = facts.links[number];
  if (view.against) {
    const graphs = isByClass() ? facts.classes : facts.graphs;
    const [ends, other] = [graphs[view.shown][number], graphs[view.against][number]];
    return { ends: ends || other, change: ends === other ? "same" : !other ? "extra" : !ends ? "lacking" : "turned" };
  }
  const ends = facts.graphs[view.shown][number];
  const isSureEnough = link.confidence * 100 >= view.least - 1e-9 || (ends && view.least <= leastFor(view.shown));
  const isDoubtful = view.shown === "consensus" && link.confidence <= 0.5 && link.confidence >= 0.05;
  const plain = link.lag ? "tail arrow" : "tail tail";
  return { ends: isSureEnough ? ends || (isDoubtful ? plain : "") : "", change: "" };
}

function draw() {
  const near = new Set([view.node]);
  const touching = [];
  const counts = { shown: 0, extra: 0, lacking: 0, turned: 0, same: 0, "": 0 };
  const kind = view.against ? "difference" : { consensus: "consensus", "with hidden causes": "hidden" }[view.shown] ?? "other";
  facts.links.forEach((link, number) => {
    const { ends, change } = lookOf(number);
    const touches = ends !== "" && [link.origin, link.target].includes(view.node);
    if (touches) near.add(link.origin).add(link.target), touching.push(number);
    const edge = edges.get(number);
    if (!edge) return;
    if (ends) counts.shown++, counts[change]++;
    const label = edge.querySelector("text");
    label.dataset.usual ??= label.textContent;
    label.textContent = change && change !== "same" ? change : label.dataset.usual;
    Object.assign(edge.dataset, { ends, change });
    edge.classList.toggle("guess", kind === "consensus" && link.is_guess);
    edge.classList.toggle("faded", view.node !== null && !touches);
    edge.classList.toggle("chosen", number === view.link);
  });
  nodes.forEach((node, place) => {
    node.classList.toggle("faded", view.node !== null && !near.has(place));
    node.classList.toggle("chosen", place === view.node);
  });
  for (const part of document.querySelectorAll("#legend [data-for]")) part.hidden = !part.dataset.for.includes(kind);
  document.getElementById("status").textContent = statusOf(counts);
  panel.replaceChildren(...(view.node === null ? [] : neighbourhood(touching)), ...(view.link === null ? [] : evidence(view.link)));
}

function statusOf({ shown, extra, lacking, turned, same }) {
  if (!view.against) {
    return `Showing ${view.shown}: ${shown} ${shown === 1 ? "link" : "links"} between columns. Select a column or a link, or move through them with the arrow keys.`;
  }
  const distance = isByClass() ? ` That is an SHD of ${extra + lacking + turned}: only arrows that data could settle count.` : "";
  return `Against ${view.against}, ${view.shown} has ${extra} extra, ${lacking} lacking and ${turned} turned; ${same} are the same.${distance}`;
}

const partsInView = () => [...picture.querySelectorAll(".node:not(.faded), .edge:not(.faded, [data-ends=''])")];
