/**
 * @import { Guide } from "../common/guide.js"
 * @import { Card, View } from "../common/view.js"
 * @import { Tag } from "./tags.js"
 */
import { tagsOf } from "./tags.js";

/**
 * @typedef {object} Label
 * @property {number | null} tint The player whose colour it has. Null in a shared zone.
 * @property {boolean} hasOutline
 * @property {boolean} hasPlate
 * @property {boolean} isCentred Its plate would rather lie on it than hang below.
 * @property {Tag[]} tags
 *
 * @typedef {Card & Label} Labelled
 *
 * @typedef {object} Wording A game's own way to put part of a plate.
 * @property {string} [name]
 * @property {boolean} [isCentred]
 * @property {Tag[]} [attachments]
 */

/**
 * Decides what the table says about each card. A host speaks for its attachments, and a pile's top card for the pile.
 *
 * @param {View} view
 * @param {Guide} guide
 * @param {Map<number, Wording>} [wordings] By instance.
 * @returns {Labelled[]}
 */
export function labelled(view, guide, wordings) {
  const named = new Set(view.cards.flatMap(({ instance, face_up, name }) => (face_up && name ? instance : [])));
  const piled = new Set(view.piles.flatMap(({ cards }) => cards.slice(0, -1).map(({ instance }) => instance)));
  return view.cards.map((card) => {
    const isBuried = card.under !== null && piled.has(card.instance);
    const isCarried = card.attached_to !== null && named.has(card.attached_to);
    const hasOutline = card.face_up && !isBuried;
    const hasPlate = named.has(card.instance) && !isBuried && !isCarried;
    const isShared = card.zone !== null && card.owner === null;
    const { name = card.name, isCentred = false, attachments } = wordings?.get(card.instance) ?? {};
    const tags = hasPlate ? tagsOf(card, view, guide, attachments) : [];
    return { ...card, name, tint: isShared ? null : card.player, hasOutline, hasPlate, isCentred, tags };
  });
}
