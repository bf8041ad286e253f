/**
 * A game's names for the things that a view gives only by id.
 *
 * @typedef {{id: string, name: string}} Named
 * @typedef {{code: string, name: string, image: string | null}} GameSymbol
 * @typedef {{phases: Named[], zones: Named[], card_counters: Named[], symbols: GameSymbol[]}} Guide
 */

/** @type {Guide} */
export const NO_GUIDE = { phases: [], zones: [], card_counters: [], symbols: [] };

/** @returns {Promise<Guide | null>} Null if the server is away. */
export async function fetchGuide() {
  try {
    const response = await fetch("api/game");
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

/** @type {(known: Named[], id: string | null) => string | undefined} */
export const nameOf = (known, id) => known.find((one) => one.id === id)?.name;
