/**
 * @import { Box, Point, Quad, Size } from "../common/geometry.js"
 * @import { Card } from "../common/view.js"
 */
import { boundsOf, centreOf, clamp, longSide } from "../common/geometry.js";
import { create, dismiss, setAttribute, setText } from "./dom.js";
import { shapesOf } from "./name-shapes.js";
import { placePlates } from "./plate-layout.js";

const FONT_PER_CARD_LENGTH = 0.145;
const SMALLEST_FONT = 13; // In pixels of a 720p picture, as is the next.
const LARGEST_FONT = 24;
const SAME_SIZE = 0.15; // Cards within this share of the usual length get one size of type.
const LEAST_VISIBLE_SHARE = 0.55;

/** @typedef {{card: Card, quad: Quad, visible: {share: number, spots: Point[]}}} Seen */

/**
 * Where a plate's card lies, or null for a plate that is on it.
 *
 * @type {(plate: Box, card: Quad) => "up" | "down" | null}
 */
function direction(plate, card) {
  const { top, height } = boundsOf(card);
  const middle = plate.top + plate.height / 2;
  if (middle > top + height) return "up";
  return middle < top ? "down" : null;
}

/** The name plates of a table. */
export class PlatesElement extends HTMLElement {
  /** @type {Map<number, {element: HTMLElement, choice?: string}>} */
  #plates = new Map();
  #usualLength = 0;

  /**
   * @param {Seen[]} table Oldest first, so that a newcomer does not push settled plates aside.
   * @param {number} scale The picture's size on the page, relative to 720p.
   * @param {Size} page
   */
  show(table, scale, page) {
    const inView = table.filter(({ visible }) => visible.share >= LEAST_VISIBLE_SHARE);
    const named = inView.filter(({ card }) => card.face_up && card.name);
    this.#keepOnly(new Set(named.map(({ card }) => card.instance)));
    this.#noteUsualLength(named);

    const wishes = named.map(({ card, quad, visible }) => ({
      quad,
      middle: centreOf(visible.spots),
      shapes: shapesOf(card.name ?? ""),
      fontPx: this.#fontFor(quad, scale),
      lastChoice: this.#plates.get(card.instance)?.choice,
    }));
    const quads = inView.map(({ quad }) => quad);

    placePlates(wishes, quads, page).forEach(({ choice, box, fontPx }, index) => {
      const { instance, name, player } = named[index].card;
      const element = this.#plates.get(instance)?.element ?? this.appendChild(create("div", "card-name"));
      this.#plates.set(instance, { element, choice });
      setAttribute(element, "data-instance", instance);
      setAttribute(element, "data-player", player);
      setAttribute(element, "data-points", direction(box, named[index].quad));
      setText(element, name ?? "");
      element.style.fontSize = `${fontPx}px`;
      element.style.width = `${box.width}px`;
      element.style.transform = `translate(${Math.round(box.left)}px, ${Math.round(box.top)}px)`;
    });
  }

  clear() {
    this.#keepOnly(new Set());
  }

  /** @param {Set<number>} instances */
  #keepOnly(instances) {
    for (const [instance, { element }] of this.#plates) {
      if (instances.has(instance)) continue;
      dismiss(element);
      this.#plates.delete(instance);
    }
  }

  /** @param {Seen[]} named */
  #noteUsualLength(named) {
    const lengths = named.map(({ quad }) => longSide(quad)).sort((one, other) => one - other);
    const median = lengths[lengths.length >> 1];
    if (median && !this.#isUsual(median)) this.#usualLength = median;
  }

  /** @param {number} length */
  #isUsual(length) {
    return Math.abs(length - this.#usualLength) <= SAME_SIZE * this.#usualLength;
  }

  /**
   * @param {Quad} quad
   * @param {number} scale
   */
  #fontFor(quad, scale) {
    const length = this.#isUsual(longSide(quad)) ? this.#usualLength : longSide(quad);
    return clamp(length * FONT_PER_CARD_LENGTH, SMALLEST_FONT * scale, LARGEST_FONT * scale);
  }
}

customElements.define("tc-plates", PlatesElement);
