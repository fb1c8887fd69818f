"""Checks of a page's look, as scripts that any browser can run. Each returns its faults."""

OVERFLOW = """() => [document.documentElement, ...document.querySelectorAll('.scroll')]
  .filter((part) => part.scrollWidth > part.clientWidth + 1)
  .map((part) => part.querySelector('table').id)"""

_LINES = """
  const lines = [...document.querySelectorAll('#consensus .edge:not([data-ends=""]) .line')];
  const at = (line, along) => line.getPointAtLength(along).matrixTransform(line.getScreenCTM());
  const holds = (part, {x, y}, inset) => {
    const box = part.getBoundingClientRect(), gap = inset * lines[0].getScreenCTM().a;
    return x > box.left + gap && x < box.right - gap && y > box.top + gap && y < box.bottom - gap;
  };"""

COVERED_ARROWHEADS = f"""() => {{ {_LINES}
  const heads = lines.filter((line) => line.parentNode.dataset.ends.endsWith('arrow'))
    .flatMap((line) => [2, 5, 8].map((back) => at(line, line.getTotalLength() - back)));
  return [...document.querySelectorAll('#consensus text')]
    .filter((text) => heads.some((head) => holds(text, head, 0))).map((text) => text.textContent);
}}"""

CROSSED_BOXES = f"""() => {{ {_LINES}
  const points = lines.flatMap((line) =>
    Array.from({{length: 40}}, (_, step) => at(line, line.getTotalLength() * step / 40)));
  return [...document.querySelectorAll('#consensus .node rect')]
    .filter((box) => points.some((point) => holds(box, point, 4)))
    .map((box) => box.parentNode.textContent);
}}"""

NODES_IN_FRAME = """() => {
  const frame = document.querySelector('#graph .graph').getBoundingClientRect();
  return [...document.querySelectorAll('#consensus .node:not(.faded)')].map((node) => {
    const box = node.getBoundingClientRect();
    return box.left >= frame.left && box.right <= frame.right
      && box.top >= frame.top && box.bottom <= frame.bottom;
  });
}"""

SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ['violations']})).violations
  .filter((found) => ['serious', 'critical'].includes(found.impact))
  .map((found) => `${found.id}: ${found.nodes[0].html}`)"""

LOOKS = {"overflow": OVERFLOW, "arrowheads": COVERED_ARROWHEADS, "boxes": CROSSED_BOXES}
