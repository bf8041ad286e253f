/**
 * @import { GameSymbol } from "../../common/guide.js"
 * @import { Tag } from "../tags.js"
 * @import { Painter } from "./layer.js"
 */
import { attachedTo, carried, tag } from "../tags.js";

const MOST_SYMBOLS = 6;

/** @type {Painter} The Energy that each Pokémon carries, and whatever else, but for what it evolved from. */
export const pokemon = {
  keys: ["pokemon"],
  draw(view, { symbols }) {
    /** @type {{instance: number, energy: Record<string, number>, evolved_from: string[]}[]} */
    const inPlay = view.layer.pokemon;
    const wordings = new Map(
      inPlay.map(({ instance, energy, evolved_from }) => {
        const others = attachedTo(instance, view).filter((name) => !(name in energy || evolved_from.includes(name)));
        return [instance, { attachments: [...energyTags(energy, symbols), ...carried(others)] }];
      }),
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
