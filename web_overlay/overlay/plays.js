/** @import { Play, Player, View } from "../common/view.js" */
import { setAttribute } from "./dom.js";
import { SpotlightElement } from "./spotlight.js";

const FRESH_S = 10; // A play missed during an outage is no longer news after this.
const PLAYS_IN_VIEW = 20;

/** Decides which plays are news, and hands each to its player's spotlight. */
export class PlaysElement extends HTMLElement {
  /** @type {SpotlightElement[]} By player. */
  #spotlights = [];
  /** @type {string | null} */
  #match = null;
  #lastSeenId = -Infinity;

  /**
   * Told which cards are in a spotlight, whenever that changes.
   *
   * @type {(instances: Set<number>) => void}
   */
  onSpotlit = () => {};

  /**
   * @param {View} view
   * @param {boolean} afterGap The link was down before this view.
   */
  follow(view, afterGap) {
    const ids = view.plays.map(({ id }) => id);
    if (view.match !== this.#match) {
      this.#match = view.match;
      this.#lastSeenId = Math.max(...ids);
      for (const spotlight of this.#spotlights) spotlight.revise(() => null);
    }
    this.#seat(view.players);

    for (const spotlight of this.#spotlights) {
      spotlight.revise((play) => {
        const listed = view.plays.find(({ id }) => id === play.id);
        if (!listed) return ids.length >= PLAYS_IN_VIEW && play.id < ids[0] ? play : null; // Crowded out, not withdrawn.
        const owner = this.#spotlightFor(listed);
        if (owner === spotlight) return listed;
        owner?.enqueue(listed);
        return null;
      });
    }
    for (const play of view.plays) {
      const isNews = play.id > this.#lastSeenId && (!afterGap || view.t - play.t <= FRESH_S);
      if (isNews) this.#spotlightFor(play)?.enqueue(play);
    }
    this.#lastSeenId = Math.max(this.#lastSeenId, ...ids);
  }

  refit() {
    for (const spotlight of this.#spotlights) spotlight.refit();
  }

  /**
   * @param {Play} play
   * @returns {SpotlightElement | undefined}
   */
  #spotlightFor(play) {
    return this.#spotlights[play.player ?? 0] ?? this.#spotlights[0];
  }

  /** @param {Player[]} players */
  #seat(players) {
    for (const spare of this.#spotlights.splice(players.length)) {
      spare.revise(() => null);
      spare.remove();
    }
    players.forEach(({ name, side }, player) => {
      const spotlight = (this.#spotlights[player] ??= this.#addSpotlight());
      setAttribute(spotlight, "data-player", player);
      setAttribute(spotlight, "data-side", side);
      spotlight.seat(player, name);
    });
  }

  #addSpotlight() {
    const spotlight = new SpotlightElement();
    spotlight.onChange = () => this.onSpotlit(new Set(this.#spotlights.flatMap(({ instance }) => instance ?? [])));
    return this.appendChild(spotlight);
  }
}

customElements.define("tc-plays", PlaysElement);
