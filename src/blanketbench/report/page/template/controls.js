// From what the reader does to the view, and from the view to the address and the history.
const [find, shown, against, threshold] = ["find", "shown", "against", "threshold"].map((id) => document.getElementById(id));
const placeOf = (text, list) => (text && list[Number(text)] ? Number(text) : null);

function address() {
  const changed = Object.entries(view).filter(([key, value]) => value !== firstView[key]);
  return changed.length ? `#view&${new URLSearchParams(changed)}` : "#graph";
}

function viewAt(hash) {
  const given = new URLSearchParams(hash);
  const graphAt = (key) => (Object.hasOwn(facts.graphs, given.get(key)) ? given.get(key) : firstView[key]);
  const least = Number(given.get("least") ?? firstView.least) || 0;
  return { shown: graphAt("shown"), against: graphAt("against"), least, node: placeOf(given.get("node"), nodes), link: placeOf(given.get("link"), facts.links) };
}

function show(changes) {
  const isChanged = (key) => key in changes && changes[key] !== view[key];
  const isRefocused = isChanged("node") || (view.node !== null && ["shown", "against", "least"].some(isChanged));
  Object.assign(view, changes);
  [shown.value, against.value, threshold.value, threshold.disabled] = [view.shown, view.against, view.least, ["difference", "other"].includes(kindOfView())];
  if (document.activeElement !== find) find.value = facts.names[view.node] ?? "";
  document.getElementById("least").value = `${view.least}%`;
  document.getElementById("view-link").href = address();
  draw();
  if (isRefocused) frameView();
}

// One spell of typing or sliding is one step of the history.
let lastControl = null;
function go(changes, control = null) {
  const before = address();
  show(changes);
  if (address() === before) return;
  history[control && control === lastControl ? "replaceState" : "pushState"]({ ...view }, "", address());
  lastControl = control;
}

function followAddress() {
  lastControl = null;
  if (history.state) return show(history.state);
  if (location.hash.startsWith("#view&")) show(viewAt(location.hash)), document.getElementById("graph").scrollIntoView();
  history.replaceState({ ...view }, "");
}

function select(event) {
  const node = event.target.closest("#consensus .node");
  const named = event.target.closest("#graph [data-link]");
  const isPointed = event.type === "click" && picture.contains(event.target) && !event.target.matches("text");
  if (node) return go({ node: Number(node.dataset.node) === view.node ? null : Number(node.dataset.node), link: null });
  const link = isPointed ? nearestLink(event) : named && Number(named.dataset.link);
  if (link !== null) go({ link });
  if (named?.tagName === "BUTTON") [...panel.querySelectorAll("h3")].at(-1).focus();
}

// The graph is one stop of the Tab key, and the arrow keys move within it.
function step(event) {
  const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (by) {
    const parts = [...nodes, ...[...edges.values()].filter((edge) => edge.dataset.ends)];
    parts.at((parts.indexOf(event.target) + by) % parts.length).focus();
  } else if (event.key === "Escape") go({ node: null, link: null });
  else if (event.key === "Enter" || event.key === " ") select(event);
  else return;
  event.preventDefault();
}

function search() {
  const [typed, places] = [find.value.trim(), facts.names.map((_, place) => place)];
  const lower = (place) => facts.names[place].toLowerCase();
  const tests = [(place) => facts.names[place] === typed, (place) => lower(place) === typed.toLowerCase(), (place) => lower(place).includes(typed.toLowerCase())];
  const found = typed ? tests.map((test) => places.filter(test)).find((own) => own.length) ?? [] : [];
  go({ node: found.length === 1 ? found[0] : null, link: null }, find);
  if (typed && !found.length) panel.replaceChildren(make("p", "No column has that in its name."));
  if (found.length > 1) panel.replaceChildren(make("p", "Which column?"), make("ul", ...found.map(choiceOf)));
}

function choiceOf(place) {
  return make("li", Object.assign(make("button", facts.names[place]), { type: "button", className: "plain", onclick: () => go({ node: place }) }));
}

const actions = {
  larger: () => zoom(1.4),
  smaller: () => zoom(1 / 1.4),
  fit: () => fit(partsInView()),
  whole: () => (go(firstView), frameView()),
  "save-svg": () => save("svg"),
  "save-png": () => save("png"),
  graph: select,
};
for (const [id, action] of Object.entries(actions)) document.getElementById(id).addEventListener("click", action);
for (const part of [...nodes, ...edges.values()]) part.setAttribute("role", "button"), part.setAttribute("tabindex", -1);
document.getElementById("controls").addEventListener("submit", (event) => event.preventDefault());
frame.addEventListener("keydown", step);
find.addEventListener("input", search);
shown.addEventListener("change", () => go({ shown: shown.value, least: leastFor(shown.value) }));
against.addEventListener("change", () => go({ against: against.value }));
threshold.addEventListener("input", () => go({ least: Number(threshold.value) }, threshold));
addEventListener("popstate", followAddress);
show({});
frameView();
followAddress();
