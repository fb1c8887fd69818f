// The panel beside the graph.
const percent = (share) => `${Math.round(100 * share)}%`;

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function linkName(number, ends) {
  const link = facts.links[number];
  const isGuess = link.is_guess && view.shown === "consensus" && !view.against;
  const [start, end] = (ends && !isGuess ? ends : "tail tail").split(" ");
  const arrow = { "tail tail": "—", "tail arrow": "→", "arrow tail": "←", "arrow arrow": "↔" }[`${start} ${end}`];
  const drawn = arrow ?? (end === "arrow" ? "o→" : start === "arrow" ? "←o" : "o—o");
  return `${facts.short[link.origin]} ${drawn} ${facts.short[link.target]}${link.lag ? `, lag ${link.lag}` : ""}`;
}

function neighbourhood(touching) {
  const items = touching.map((number) => {
    const button = make("button", `${linkName(number, lookOf(number).ends)} (${percent(facts.links[number].confidence)})`);
    Object.assign(button, { type: "button", className: "plain" });
    button.dataset.link = number;
    return make("li", button);
  });
  return [make("h3", facts.names[view.node]), items.length ? make("ul", ...items) : make("p", "It has no links here.")];
}

function evidence(number) {
  const link = facts.links[number];
  const [source, target] = [facts.short[link.origin], facts.short[link.target]];
  const finders = facts.learners.filter((name) => facts.graphs[name][number]);
  const trend = `${facts.sides[link.origin][1]} goes with ${facts.sides[link.target][Number(link.sign > 0)]}`;
  const lines = [
    link.is_required ? "You required this link." : `Confidence that the link is direct: ${percent(link.confidence)}.`,
    `${source} → ${target}: ${percent(link.forward)}. The other way: ${percent(Math.max(link.confidence - link.forward, 0))}.`,
    link.rests_on === "nothing" ? "" : `That arrow ${link.is_guess ? "is a guess, and " : ""}rests on ${link.rests_on}.`,
    link.strength ? `Strength, as a partial correlation: ${link.strength.toFixed(2)}${link.sign ? `; ${trend}` : ""}.` : "",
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
