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
const kindOfView = () => (view.against ? "difference" : { consensus: "consensus", "with hidden causes": "hidden" }[view.shown] ?? "other");
const isDirected = (ends) => ends === "tail arrow" || ends === "arrow tail";

function changeBetween(ends, other) {
  if (ends === other) return "same";
  if (!ends || !other) return ends ? "extra" : "lacking";
  if (isDirected(ends) && isDirected(other)) return "reversed";
  return isDirected(ends) ? "open there" : isDirected(other) ? "open here" : "same";
}

// The marks that a link is drawn with now, and how it differs from the other graph.
function lookOf(number) {
  const link = facts.links[number];
  if (view.against) {
    const [ends, other] = [view.shown, view.against].map((name) => facts.graphs[name][number]);
    const change = changeBetween(ends, other);
    const othersHead = ["reversed", "open here"].includes(change) ? (other === "tail arrow" ? "end" : "start") : "";
    return { ends: ends || other, change, othersHead };
  }
  if (kindOfView() === "other") return { ends: facts.graphs[view.shown][number], change: "" };
  const ends = facts.graphs[view.shown][number];
  const isSureEnough = link.confidence * 100 >= view.least - 1e-9 || (ends && view.least <= leastFor(view.shown));
  const isDoubtful = view.shown === "consensus" && link.confidence <= 0.5 && link.confidence >= 0.05;
  const plain = link.lag ? "tail arrow" : "tail tail";
  return { ends: isSureEnough ? ends || (isDoubtful ? plain : "") : "", change: "" };
}

function draw() {
  const near = new Set([view.node]);
  const touching = [];
  const counts = { shown: 0, extra: 0, lacking: 0, reversed: 0, "open here": 0, "open there": 0, same: 0, "": 0 };
  const kind = kindOfView();
  picture.dataset.kind = kind;
  facts.links.forEach((link, number) => {
    const { ends, change, othersHead = "" } = lookOf(number);
    const touches = ends !== "" && [link.origin, link.target].includes(view.node);
    if (touches) near.add(link.origin).add(link.target), touching.push(number);
    const edge = edges.get(number);
    if (!edge) return;
    if (ends) counts.shown++, counts[change]++;
    const label = edge.querySelector("text");
    label.dataset.usual ??= label.textContent;
    label.textContent = { difference: change === "same" ? "" : change, other: link.lag ? `lag ${link.lag}` : "" }[kind] ?? label.dataset.usual;
    const state = view.shown === "consensus" && change !== "lacking" ? link.state : "";
    Object.assign(edge.dataset, { ends, change, state, other: othersHead });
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
  panel.classList.toggle("of-link", view.link !== null);
}

function statusOf(counts) {
  const around = view.node === null ? "" : ` The picture is of ${facts.short[view.node]} and its neighbours.`;
  if (!view.against) {
    const least = kindOfView() !== "other" && view.least !== leastFor(view.shown) ? `, from a probability of ${view.least}%` : "";
    return `Showing ${view.shown}: ${counts.shown} ${counts.shown === 1 ? "edge" : "edges"} between columns${least}.${around}`;
  }
  const changes = ["extra", "lacking", "reversed", "open here", "open there"].map((change) => `${counts[change]} ${change}`);
  const distance = [view.shown, view.against].includes("the truth") ? facts.distances[view.shown] ?? facts.distances[view.against] : undefined;
  const asClasses = distance === undefined ? "" : ` Its SHD is ${distance}, which compares equivalence classes (CPDAGs) and so can differ from these counts.`;
  return `Against ${view.against}, ${view.shown} has ${changes.join(", ")} and ${counts.same} the same.${asClasses}${around}`;
}

const partsInView = () => [...picture.querySelectorAll(".node:not(.faded), .edge:not(.faded, [data-ends=''])")];
