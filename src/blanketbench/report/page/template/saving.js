// The view as a picture of its own: to download, and in pieces that are large enough to print.
const COPIED_STYLES = ["fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "paint-order", "marker-start", "marker-end",
  "font-family", "font-size", "font-style", "text-anchor", "dominant-baseline"];
const PAGE = { width: 780, height: 1040, scale: 0.85, overlap: 60 }; // so that labels are 6 points or more
const CAPTION = { width: 480, size: 11, line: 15 };
const MOST_PIXELS = 8000;

function styledCopy(element) {
  const copy = element.cloneNode(element.matches("text, title"));
  const style = getComputedStyle(element);
  for (const { name } of [...copy.attributes]) if (/^(class|role|tabindex|data-.*)$/.test(name)) copy.removeAttribute(name);
  for (const name of COPIED_STYLES) copy.setAttribute(name, style.getPropertyValue(name).replace(/url\(".*#(.*)"\)/, "url(#$1)"));
  copy.append(...[...element.children].map(styledCopy));
  return copy;
}

function inUnits(parts, margin = 0) {
  const [{ x, y, width, height }, toScreen] = [boundsOf(parts), picture.getScreenCTM()];
  const corner = new DOMPoint(x, y).matrixTransform(toScreen.inverse());
  return new DOMRect(corner.x - margin, corner.y - margin, width / toScreen.a + 2 * margin, height / toScreen.a + 2 * margin);
}

function pictureOf(parts, { x, y, width, height }, scale) {
  const svg = document.createElementNS(picture.namespaceURI, "svg");
  const attributes = { viewBox: `${x} ${y} ${width} ${height}`, width: Math.round(width * scale), height: Math.round(height * scale) };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, value);
  svg.append(...parts.map(styledCopy));
  return svg;
}

// What the view shows, and its legend. The area grows to hold them.
function captionBelow(area) {
  const texts = [document.querySelector(".source"), document.getElementById("status"), ...document.querySelectorAll("#legend span:not([hidden])")];
  const letters = Math.floor((area.width - 24) / (0.58 * CAPTION.size));
  const lines = texts.flatMap((part) => part.textContent.replace(/\s+/g, " ").match(new RegExp(`\\S.{0,${letters}}(?= |$)|\\S+`, "g")));
  const [top, fill] = [area.bottom, getComputedStyle(document.body).color];
  area.height += CAPTION.line * (lines.length + 1);
  return lines.map((line, row) => {
    const text = document.createElementNS(picture.namespaceURI, "text");
    const attributes = { x: area.x + 12, y: top + CAPTION.line * (row + 1), fill, "font-size": CAPTION.size, "font-family": "sans-serif" };
    for (const [name, value] of Object.entries(attributes)) text.setAttribute(name, value);
    text.textContent = line;
    return text;
  });
}

async function save(kind) {
  const area = inUnits(partsInView(), 12);
  area.width = Math.max(area.width, CAPTION.width);
  const caption = captionBelow(area);
  const scale = kind === "png" ? Math.min(2, MOST_PIXELS / Math.max(area.width, area.height)) : 1;
  const svg = pictureOf([...document.querySelectorAll("marker"), ...partsInView()], area, scale);
  svg.append(...caption);
  svg.style.background = getComputedStyle(frame).backgroundColor;
  let href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  if (kind === "png") {
    const image = Object.assign(new Image(), { src: href });
    await image.decode();
    const canvas = Object.assign(make("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    href = canvas.toDataURL();
  }
  Object.assign(make("a"), { href, download: `graph.${kind}` }).click();
}

function tiles() {
  const [parts, all] = [partsInView(), picture.viewBox.baseVal];
  if (all.width <= PAGE.width && all.height <= 0.85 * PAGE.height) return [];
  const whole = inUnits(parts, 12);
  const [areas, found] = [parts.map((part) => inUnits([part])), []];
  for (let y = whole.y, row = 1; y < whole.y + whole.height; y += PAGE.height - PAGE.overlap, row++) {
    for (let x = whole.x, column = 1; x < whole.x + whole.width; x += PAGE.width - PAGE.overlap, column++) {
      const tile = new DOMRect(x, y, PAGE.width, Math.min(PAGE.height, whole.y + whole.height - y));
      const inside = parts.filter((_, n) => areas[n].right > x && areas[n].left < tile.right && areas[n].bottom > y && areas[n].top < tile.bottom);
      const caption = make("figcaption", `${document.getElementById("status").textContent} Enlarged: row ${row}, column ${column}. The legend is under the whole graph.`);
      if (inside.length) found.push(make("figure", caption, pictureOf(inside, tile, PAGE.scale)));
    }
  }
  return found;
}

addEventListener("beforeprint", () => {
  document.body.classList.add("on-paper"); // the copies keep the colours that they are made with
  document.getElementById("tiles").replaceChildren(...tiles());
  document.body.classList.remove("on-paper");
});
