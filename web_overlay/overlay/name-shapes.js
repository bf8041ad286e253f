import { create } from "./dom.js";

/** @typedef {{lines: number, widthEm: number, heightEm: number}} Shape A plate's outer size. */

const RULER_FONT_PX = 40;
const LONGEST_WORD_EM = 10; // A longer word may be broken.
const TWO_LINE_LIMIT_EM = 22; // A longer name would be a banner even on two lines, so it may take more.
const SLACK = 1.03; // Glyphs do not scale exactly, and a pixel short would wrap another line.
const MOST_REMEMBERED = 2000;

/** @type {Map<string, Shape[]>} */
const remembered = new Map();

/**
 * The shapes that a name's plate can take, each as narrow as its number of lines allows. The browser does the
 * measuring, because it knows where each script may break.
 *
 * @param {string} name
 */
export function shapesOf(name) {
  if (remembered.size > MOST_REMEMBERED) forgetMeasurements();
  const shapes = remembered.get(name) ?? measure(name);
  remembered.set(name, shapes);
  return shapes;
}

export function forgetMeasurements() {
  remembered.clear();
}

/** @type {(name: string) => Shape[]} */
function measure(name) {
  const ruler = create("div", "name-ruler");
  ruler.style.fontSize = `${RULER_FONT_PX}px`;
  ruler.textContent = name;
  document.body.append(ruler);
  const lineEm = parseFloat(getComputedStyle(ruler).lineHeight) / RULER_FONT_PX;

  /** @param {string} width */
  function sizeAt(width) {
    ruler.style.width = width;
    const box = ruler.getBoundingClientRect();
    return { widthEm: box.width / RULER_FONT_PX, heightEm: box.height / RULER_FONT_PX };
  }

  const oneLine = sizeAt("max-content");
  const narrowestEm = Math.min(sizeAt("min-content").widthEm, LONGEST_WORD_EM);
  const shapes = [{ lines: 1, ...oneLine }];
  for (const lines of oneLine.widthEm > TWO_LINE_LIMIT_EM ? [2, 3, 5, 8] : [2]) {
    let tooNarrowEm = narrowestEm;
    let best = oneLine;
    while (best.widthEm - tooNarrowEm > 0.15) {
      const widthEm = (tooNarrowEm + best.widthEm) / 2;
      const { heightEm } = sizeAt(`${widthEm}em`);
      if (heightEm < oneLine.heightEm + (lines - 0.5) * lineEm) best = { widthEm, heightEm };
      else tooNarrowEm = widthEm;
    }
    if (best.heightEm > shapes[shapes.length - 1].heightEm + lineEm / 2) shapes.push({ lines, ...best });
  }
  ruler.remove();
  return shapes.map((shape) => ({ ...shape, widthEm: shape.widthEm * SLACK }));
}
