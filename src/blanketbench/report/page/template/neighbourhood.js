// A selected column and its neighbours, laid out anew where the whole graph would be too small.
const LAYOUT = { gap: 124, row: 12, lane: 22, margin: 14 };
const firstLayout = [];

function remember(part, ...names) {
  for (const name of names) firstLayout.push([part, name, part.getAttribute(name)]);
  return part;
}

function restoreLayout() {
  for (const [part, name, value] of firstLayout.splice(0).reverse()) part.setAttribute(name, value);
  picture.classList.remove("close-up");
}

// The column is a tall box on the left, and its neighbours one below another on the right.
function layOutNeighbourhood() {
  const sizeOf = (place) => nodes[place].querySelector("rect").getBBox();
  const links = new Map();
  for (const [number, edge] of edges) {
    const { origin, target } = facts.links[number];
    const other = origin === view.node ? target : origin;
    if (edge.dataset.ends && !edge.matches(".faded")) links.set(other, [...(links.get(other) ?? []), number]);
  }
  const heights = new Map([...links].map(([place, own]) => [place, Math.max(sizeOf(place).height, LAYOUT.lane * own.length) + LAYOUT.row]));
  const height = Math.max([...heights.values()].reduce((a, b) => a + b, 0), sizeOf(view.node).height);
  const [left, right] = [sizeOf(view.node).width, sizeOf(view.node).width + LAYOUT.gap];
  const move = (place, x, y) => remember(nodes[place], "transform").setAttribute("transform", `translate(${x} ${y})`);
  move(view.node, left / 2, height / 2);
  const box = remember(nodes[view.node].querySelector("rect"), "y", "height");
  box.setAttribute("y", -height / 2);
  box.setAttribute("height", height);
  let top = 0;
  for (const [place, own] of links) {
    const middle = top + heights.get(place) / 2;
    move(place, right + sizeOf(place).width / 2, middle);
    own.forEach((number, lane) => route(number, left, right, middle + LAYOUT.lane * (lane - (own.length - 1) / 2)));
    top += heights.get(place);
  }
  const width = right + Math.max(0, ...[...links.keys()].map((place) => sizeOf(place).width)) + 2 * LAYOUT.margin;
  remember(picture, "viewBox").setAttribute("viewBox", `${-LAYOUT.margin} ${-LAYOUT.margin} ${width} ${height + 2 * LAYOUT.margin}`);
  picture.setAttribute("style", `max-width: ${1.2 * width}px; min-width: ${LEAST_SCALE * width}px`);
  picture.classList.add("close-up");
}

function route(number, left, right, y) {
  const points = [[left, y], [right, y]];
  if (facts.links[number].origin !== view.node) points.reverse();
  const edge = edges.get(number);
  remember(edge.querySelector(".line"), "d").setAttribute("d", `M${points.join("L")}`);
  const label = remember(edge.querySelector("text"), "x", "y");
  label.setAttribute("x", right - LAYOUT.gap / 2);
  label.setAttribute("y", y - 8);
}
