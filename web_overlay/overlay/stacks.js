/**
 * @import { Point, Quad } from "../common/geometry.js"
 * @import { Card } from "../common/view.js"
 */
import { boundsOf, quadHolds, sharedArea, spotOn } from "../common/geometry.js";

const GRID = [1, 3, 5, 7, 9, 11].map((step) => step / 12);

/**
 * The cards lying on one card. The view names only one, so follow the stack upwards, and add any other top card
 * that overlaps: a tucked card often lies beneath two.
 *
 * @template {{card: Card, quad: Quad}} Lying
 * @param {Lying} lying
 * @param {Map<number, Lying>} table By instance.
 * @returns {Lying[]}
 */
export function coversOf(lying, table) {
  /** @param {Lying} lower */
  const above = ({ card }) => (card.under === null ? undefined : table.get(card.under));
  if (!above(lying)) return [];

  const stack = new Set([lying]);
  for (let upper = above(lying); upper && !stack.has(upper); upper = above(upper)) stack.add(upper);
  const bounds = boundsOf(lying.quad);
  for (const other of table.values()) {
    if (!above(other) && sharedArea(bounds, boundsOf(other.quad)) > 0) stack.add(other);
  }
  return [...stack].slice(1);
}

/**
 * @param {Quad} quad
 * @param {Quad[]} covers
 * @returns {{share: number, spots: Point[]}} How much of a card is in plain view, and sample points of that part.
 */
export function visiblePart(quad, covers) {
  const all = GRID.flatMap((across) => GRID.map((down) => spotOn(quad, across, down)));
  const spots = all.filter((spot) => !covers.some((cover) => quadHolds(cover, spot)));
  return { share: spots.length / all.length, spots };
}
