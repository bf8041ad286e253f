/** @import { Point, Quad } from "../common/geometry.js" */
import { between, depthInside, distance, longSide } from "../common/geometry.js";

const ROUNDING = 0.065; // Of the card's length: about a real card's corner.
const CORNER_STEPS = [0, 0.2, 0.4, 0.6, 0.8, 1];

/** @typedef {[Point, Point]} Stroke */

/**
 * SVG path data for a card's rounded outline, less whatever other cards cover.
 *
 * @param {Quad} quad
 * @param {Quad[]} covers
 * @param {Point} origin
 */
export function outlinePath(quad, covers, origin) {
  const ring = roundedRing(quad);
  let strokes = ring.map((point, index) => /** @type {Stroke} */ ([point, ring[(index + 1) % ring.length]]));
  for (const cover of covers) strokes = strokes.flatMap((stroke) => partsOutside(stroke, cover));

  /** @param {Point} point */
  const written = ([x, y]) => `${(x - origin[0]).toFixed(1)} ${(y - origin[1]).toFixed(1)}`;
  return strokes
    .map(([from, to], index) => `${from === strokes[index - 1]?.[1] ? "" : `M${written(from)}`}L${written(to)}`)
    .join("");
}

/** @type {(quad: Quad) => Point[]} */
function roundedRing(quad) {
  const reach = ROUNDING * longSide(quad);
  return quad.flatMap((corner, index) => {
    const [entry, exit] = [quad[(index + 3) % 4], quad[(index + 1) % 4]].map((neighbour) =>
      between(corner, neighbour, Math.min(0.5, reach / (distance(corner, neighbour) || 1))),
    );
    return CORNER_STEPS.map((step) => between(between(entry, corner, step), between(corner, exit, step), step));
  });
}

/** @type {(stroke: Stroke, cover: Quad) => Stroke[]} */
function partsOutside(stroke, cover) {
  const [from, to] = stroke;
  let enters = 0;
  let leaves = 1;
  for (let edge = 0; edge < 4; edge++) {
    const before = depthInside(cover, edge, from);
    const after = depthInside(cover, edge, to);
    if (before < 0 && after < 0) return [stroke];
    if (before < 0) enters = Math.max(enters, before / (before - after));
    if (after < 0) leaves = Math.min(leaves, before / (before - after));
  }
  if (enters >= leaves) return [stroke];

  /** @type {Stroke[]} */
  const parts = [];
  if (enters > 0) parts.push([from, between(from, to, enters)]);
  if (leaves < 1) parts.push([between(from, to, leaves), to]);
  return parts;
}
