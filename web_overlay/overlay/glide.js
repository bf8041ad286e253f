/** @import { Point, Quad } from "../common/geometry.js" */
import { between, centreOf, distance, longSide } from "../common/geometry.js";

const GLIDE_MS = 260; // Name plates take as long, in table.css.
const SAME_PLACE = 0.15; // Of the card's length.

/** A card's corners as drawn, easing towards where the card now lies. */
export class Glide {
  #from;
  #to;
  #startMs = -Infinity;

  /** @param {Quad} quad */
  constructor(quad) {
    this.#from = this.#to = quad;
  }

  /**
   * @param {Quad} quad
   * @param {number} nowMs
   */
  aim(quad, nowMs) {
    this.#from = renumbered(this.at(nowMs), quad);
    this.#to = quad;
    this.#startMs = nowMs;
  }

  /** @param {number} nowMs */
  isMoving(nowMs) {
    return nowMs - this.#startMs < GLIDE_MS;
  }

  /**
   * @param {number} nowMs
   * @returns {Quad}
   */
  at(nowMs) {
    if (!this.isMoving(nowMs)) return this.#to;
    const elapsed = Math.max(0, nowMs - this.#startMs) / GLIDE_MS;
    return blend(this.#from, this.#to, 1 - (1 - elapsed) ** 3);
  }
}

/**
 * How far the worst corner is from its counterpart.
 *
 * @type {(one: Quad, other: Quad) => number}
 */
export const cornerGap = (one, other) => Math.max(...one.map((corner, index) => distance(corner, other[index])));

/**
 * Naming a card settles which corner is its top left. That renumbers the corners, and is no reason to spin.
 *
 * @type {(quad: Quad, target: Quad) => Quad}
 */
function renumbered(quad, target) {
  const goal = centred(target);
  const [same, quarter, half, threeQuarters] = [0, 1, 2, 3].map((places) => {
    const corners = quad.map((_, index) => quad[(index + places) % 4]);
    return { corners, gap: cornerGap(centred(corners), goal) };
  });
  // A tapped card also fits a quarter turn, roughly. Only a close fit means that it lay still.
  const still = [quarter, threeQuarters].find(({ gap }) => gap < SAME_PLACE * longSide(target));
  return (still ?? (half.gap < same.gap ? half : same)).corners;
}

/**
 * Turns as well as slides: corners moving in straight lines would shrink a card as it is tapped.
 *
 * @type {(from: Quad, to: Quad, share: number) => Quad}
 */
function blend(from, to, share) {
  const start = centred(from);
  const end = centred(to);
  const turnRad = Math.atan2(
    start.reduce((sum, [x, y], index) => sum + x * end[index][1] - y * end[index][0], 0),
    start.reduce((sum, [x, y], index) => sum + x * end[index][0] + y * end[index][1], 0),
  );
  const [centreX, centreY] = between(centreOf(from), centreOf(to), share);
  return start.map((corner, index) => {
    const [x, y] = turned(between(corner, turned(end[index], -turnRad), share), turnRad * share);
    return [centreX + x, centreY + y];
  });
}

/** @type {(quad: Quad) => Quad} */
function centred(quad) {
  const [centreX, centreY] = centreOf(quad);
  return quad.map(([x, y]) => [x - centreX, y - centreY]);
}

/** @type {(point: Point, angleRad: number) => Point} */
function turned([x, y], angleRad) {
  return [x * Math.cos(angleRad) - y * Math.sin(angleRad), x * Math.sin(angleRad) + y * Math.cos(angleRad)];
}
