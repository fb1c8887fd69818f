// The panel beside the graph.
const percent = (share) => `${Math.round(100 * share)}%`;

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function linkName(number, ends, graph = view.shown) {
  const link = facts.links[number];
  const [start, end] = (ends || "tail tail").split(" ");
  const plain = { "tail tail": "—", "tail arrow": "→", "arrow tail": "←", "arrow arrow": "↔" }[`${start} ${end}`];
  const hollow = graph === "consensus" && link.state === "guess" ? { "→": "⇾", "←": "⇽" }[plain] : null;
  const drawn = hollow ?? plain ?? (end === "arrow" ? "o→" : start === "arrow" ? "←o" : "o—o");
  return `${facts.short[link.origin]} ${drawn} ${facts.short[link.target]}${link.lag ? `, lag ${link.lag}` : ""}`;
}

const shownName = (number) => linkName(number, lookOf(number).ends, lookOf(number).change === "lacking" ? view.against : view.shown);

function inGraph(number, graph) {
  const ends = facts.graphs[graph][number];
  return `In ${graph}: ${ends ? linkName(number, ends, graph) : "no edge"}.`;
}

function directionOf(link) {
  if (link.state === "settled") return `The direction is settled, by ${link.rests_on}.`;
  if (link.state === "guess") return `The direction is a guess, from ${link.rests_on}.`;
  return link.state === "open" ? "The direction is open." : "The consensus does not have this edge.";
}

function neighbourhood(touching) {
  const items = touching.map((number) => {
    const button = make("button", shownName(number) + (["consensus", "hidden"].includes(kindOfView()) ? ` (${percent(facts.links[number].confidence)})` : ""));
    Object.assign(button, { type: "button", className: "plain" });
    button.dataset.link = number;
    return make("li", button);
  });
  return [make("h3", facts.names[view.node]), items.length ? make("ul", ...items) : make("p", "It has no edges here.")];
}

function evidence(number) {
  const link = facts.links[number];
  const [source, target] = [facts.short[link.origin], facts.short[link.target]];
  const finders = facts.learners.filter((name) => facts.graphs[name][number]);
  const trend = `${facts.sides[link.origin][1]} goes with ${facts.sides[link.target][Number(link.sign > 0)]}`;
  const ofGraphs = [view.shown, view.against].filter((graph) => graph && (view.against || graph !== "consensus"));
  const lines = [
    link.is_required ? "You required this edge." : `Probability of this edge: ${percent(link.confidence)}.`,
    directionOf(link),
    `${source} → ${target}: ${percent(link.forward)}. The other way: ${percent(Math.max(link.confidence - link.forward, 0))}.`,
    link.strength ? `Strength, as a partial correlation: ${link.strength.toFixed(2)}${link.sign ? `; ${trend}` : ""}.` : "",
    facts.learners.length ? `Found by ${finders.join(", ") || "no learner"}.` : "",
  ];
  const heading = Object.assign(make("h3", shownName(number)), { tabIndex: -1 });
  const close = Object.assign(make("button", "Close"), { type: "button", id: "close", onclick: () => go({ link: null }) });
  const own = ofGraphs.map((graph) => make("p", inGraph(number, graph)));
  const whose = own.length ? [make("h4", "What the consensus says")] : [];
  return [close, heading, ...own, ...whose, ...lines.filter(Boolean).map((line) => make("p", line)), plot(link, source, target)];
}

// For each range of the source, the share of its rows in each range of the target.
function plot(link, source, target) {
  const totals = link.counts.map((column) => column.reduce((a, b) => a + b, 0));
  const rows = facts.axes[link.target].map((label, level) => {
    const cells = link.counts.map((column, place) => {
      const share = totals[place] ? column[level] / totals[place] : 0;
      const cell = make("td", column[level] ? percent(share) : "·");
      cell.style.setProperty("--share", `${100 * share}%`);
      return cell;
    });
    return make("tr", make("th", label), ...cells);
  });
  const foot = make("tr", make("th"), ...facts.axes[link.source].map((label) => make("th", label)));
  const caption = make("caption", `Up: ${target}. Across: ${source}. Each column adds up to about 100%, with nothing else held fixed. A dot stands for fewer than 5 rows, which are left out.`);
  if (!totals.some(Boolean)) return make("p", "Too few rows share their values for a cross-table.");
  const table = make("table", caption, ...rows.reverse(), foot);
  table.className = "plot";
  return table;
}
