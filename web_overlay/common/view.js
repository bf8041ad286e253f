/**
 * The public view of a match, as the server sends it. Types only.
 *
 * @typedef {"bottom" | "top" | "left" | "right"} Side
 *
 * @typedef {object} Player
 * @property {string} name
 * @property {number | null} life
 * @property {Side} side
 *
 * @typedef {object} Card
 * @property {number} instance
 * @property {string | null} card
 * @property {string | null} name
 * @property {[number, number][]} corners Fractions of the picture, clockwise from the card's own top left.
 * @property {boolean} face_up
 * @property {boolean} sideways
 * @property {number | null} player
 * @property {number | null} under The instance lying on this one.
 * @property {string | null} image
 *
 * @typedef {object} Play
 * @property {number} id Rises through a match.
 * @property {number} t Seconds of the match.
 * @property {number} instance
 * @property {string} card
 * @property {string} name
 * @property {number | null} player
 * @property {string | null} image
 * @property {string} text
 *
 * @typedef {object} View
 * @property {number} revision
 * @property {string} match Instance and play ids start again when this changes.
 * @property {number} t Seconds of the match.
 * @property {{width: number, height: number} | null} picture Null before the first frame.
 * @property {Player[]} players
 * @property {Card[]} cards
 * @property {Play[]} plays The latest few, oldest first.
 */

export {};
