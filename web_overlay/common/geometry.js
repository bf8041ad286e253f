/**
 * Plane geometry in page pixels, with y downwards.
 *
 * @typedef {[number, number]} Point
 * @typedef {Point[]} Quad Four corners of a convex shape, clockwise.
 * @typedef {{width: number, height: number}} Size
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 */

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {(from: Point, to: Point) => number} */
export const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @type {(from: Point, to: Point, share: number) => Point} */
export const between = (from, to, share) => [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];

/** @type {(points: Point[]) => Point} */
export const centreOf = (points) => [
  points.reduce((sum, [x]) => sum + x, 0) / points.length,
  points.reduce((sum, [, y]) => sum + y, 0) / points.length,
];

/** @type {(quad: Quad) => number} */
export const longSide = (quad) => Math.max(distance(quad[0], quad[1]), distance(quad[1], quad[2]));

/**
 * A spot on a card, in fractions of its own width and height.
 *
 * @type {(quad: Quad, across: number, down: number) => Point}
 */
export const spotOn = (quad, across, down) =>
  between(between(quad[0], quad[1], across), between(quad[3], quad[2], across), down);

/** @type {(points: Point[]) => Box} */
export function boundsOf(points) {
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  const left = Math.min(...xs);
  const top = Math.min(...ys);
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** @type {(box: Box, margin: number) => Box} */
export const grow = ({ left, top, width, height }, margin) => ({
  left: left - margin,
  top: top - margin,
  width: width + 2 * margin,
  height: height + 2 * margin,
});

/** @type {(one: Box, other: Box) => number} */
export function sharedArea(one, other) {
  const width = Math.min(one.left + one.width, other.left + other.width) - Math.max(one.left, other.left);
  const height = Math.min(one.top + one.height, other.top + other.height) - Math.max(one.top, other.top);
  return Math.max(0, width) * Math.max(0, height);
}

/** @type {(box: Box, point: Point) => boolean} */
export const boxHolds = ({ left, top, width, height }, [x, y]) =>
  x >= left && x <= left + width && y >= top && y <= top + height;

/**
 * Positive on the inner side of a quad's edge.
 *
 * @type {(quad: Quad, edge: number, point: Point) => number}
 */
export function depthInside(quad, edge, [x, y]) {
  const from = quad[edge];
  const to = quad[(edge + 1) % 4];
  return (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
}

/** @type {(quad: Quad, point: Point) => boolean} */
export const quadHolds = (quad, point) => quad.every((_, edge) => depthInside(quad, edge, point) >= 0);

/**
 * The largest centred box of the picture's shape that fits the page.
 *
 * @type {(picture: Size, page: Size) => Box}
 */
export function fitInside(picture, page) {
  const scale = Math.min(page.width / picture.width, page.height / picture.height);
  const width = picture.width * scale;
  const height = picture.height * scale;
  return { left: (page.width - width) / 2, top: (page.height - height) / 2, width, height };
}

/**
 * A card's corners on the page.
 *
 * @type {(fractions: Point[], stage: Box) => Quad}
 */
export const onStage = (fractions, { left, top, width, height }) =>
  fractions.map(([x, y]) => [left + x * width, top + y * height]);

/**
 * The size of the picture on the page, relative to 720p.
 *
 * @type {(stage: Size) => number}
 */
export const scaleOf = ({ width, height }) => Math.sqrt((width * height) / (1280 * 720));

/**
 * The smallest convex shape round some points.
 *
 * @type {(points: Point[]) => Point[]}
 */
export function hullOf(points) {
  /** @param {Point[]} ordered */
  function half(ordered) {
    /** @type {Point[]} */
    const chain = [];
    for (const point of ordered) {
      while (chain.length > 1 && depthInside(chain.slice(-2), 0, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  }
  const sorted = [...points].sort((one, other) => one[0] - other[0] || one[1] - other[1]);
  return [...half(sorted), ...half(sorted.reverse())];
}
