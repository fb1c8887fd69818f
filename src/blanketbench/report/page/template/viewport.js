// Zooming, framing and pointing.
const frame = picture.parentElement;
const firstSize = picture.getAttribute("style");
const [LEAST_SCALE, LARGEST_SCALE] = [0.85, 1.2]; // at the least, a name is 10 pixels high
const REACH = 12; // pixels from a link, within which a click selects it
const widthNow = () => picture.getBoundingClientRect().width;

function boundsOf(parts) {
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
  return new DOMRect(left, top, right - left, bottom - top);
}

function centreOn(parts) {
  const [box, around] = [boundsOf(parts), frame.getBoundingClientRect()];
  frame.scrollBy(box.x + (box.width - frame.clientWidth) / 2 - around.x, box.y + (box.height - frame.clientHeight) / 2 - around.y);
}

function zoom(growth) {
  const [x, y] = [frame.scrollLeft + frame.clientWidth / 2, frame.scrollTop + frame.clientHeight / 2];
  picture.style.minWidth = picture.style.maxWidth = `${widthNow() * growth}px`;
  frame.scrollTo(x * growth - frame.clientWidth / 2, y * growth - frame.clientHeight / 2);
}

function fit(parts) {
  const box = boundsOf(parts);
  const height = parseFloat(getComputedStyle(frame).maxHeight);
  const most = (LARGEST_SCALE * picture.viewBox.baseVal.width) / widthNow();
  zoom(Math.min((0.92 * frame.clientWidth) / box.width, (0.92 * height) / box.height, most));
  centreOn(parts);
}

// A large graph starts at a readable size, around the outcome or its surest link.
function frameView() {
  restoreLayout();
  picture.setAttribute("style", firstSize);
  if (view.node === null) return centreOn([picture.querySelector(".asked") ?? nodes[facts.links[0]?.target ?? 0]]);
  if (frame.scrollWidth > frame.clientWidth || frame.scrollHeight > frame.clientHeight) fit(partsInView());
  if (picture.getScreenCTM().a < LEAST_SCALE) layOutNeighbourhood(), frame.scrollTo(0, 0);
}

function nearestLink({ clientX, clientY }) {
  const toScreen = picture.getScreenCTM();
  const nearest = { distance: REACH, number: null };
  for (const [number, edge] of edges) {
    const { left, right, top, bottom } = edge.getBoundingClientRect();
    if (!edge.dataset.ends || Math.max(left - clientX, clientX - right, top - clientY, clientY - bottom) > REACH) continue;
    const line = edge.querySelector(".line");
    for (let along = line.getTotalLength(); along > 0; along -= 2) {
      const { x, y } = line.getPointAtLength(along).matrixTransform(toScreen);
      const distance = Math.hypot(x - clientX, y - clientY);
      if (distance < nearest.distance) Object.assign(nearest, { distance, number });
    }
  }
  return nearest.number;
}
