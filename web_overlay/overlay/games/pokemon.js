/**
 * @import { GameSymbol } from "../../common/guide.js"
 * @import { Tag } from "../tags.js"
 * @import { Painter } from "./layer.js"
 */
import { tag } from "../tags.js";

const MOST_SYMBOLS = 6;

/** @type {Painter} The Energy and Tools that each Pokémon carries. */
export const pokemon = {
  keys: ["pokemon"],
  draw({ layer }, { symbols }) {
    /** @type {{instance: number, energy: Record<string, number>, tools: string[]}[]} */
    const inPlay = layer.pokemon;
    const wordings = new Map(
      inPlay.map(({ instance, energy, tools }) => [
        instance,
        { attachments: [...energyTags(energy, symbols), ...tools.flatMap((tool) => tag("extra", `+ ${tool}`))] },
      ]),
    );
    return { wordings };
  },
};

/**
 * A symbol for each card that is named after a type, and a count of the rest.
 *
 * @type {(energy: Record<string, number>, known: GameSymbol[]) => Tag[]}
 */
function energyTags(energy, known) {
  const cards = Object.entries(energy).flatMap(([card, count]) => Array(count).fill(card));
  const symbols = cards
    .flatMap((card) => {
      const { image } = known.find(({ name }) => card.split(" ").includes(name)) ?? {};
      return image ? { image, name: card } : [];
    })
    .slice(0, MOST_SYMBOLS);
  const rest = cards.length - symbols.length;
  if (!symbols.length) return tag("extra", rest > 0 && `${rest} Energy`);
  return [{ kind: "extra", symbols, text: rest ? ` +${rest}` : "" }];
}
