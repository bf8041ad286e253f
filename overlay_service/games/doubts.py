"""What is allowed in a pack, and yet is most likely a slip."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from overlay_service.cards.catalogue import spoken
from overlay_service.games.lore import Lore
from overlay_service.games.reading import BLANK, PACK_FILE, advice, sentences_of
from overlay_service.games.registry import Game
from overlay_service.games.rules import HOOKS

_NEARLY = 85


def _of_cards(lore: Lore) -> Iterator[tuple[str, str]]:
    names = [card.name or "" for card in lore.library]
    columns = sorted({column for card in lore.library for column in card.fields})
    blanks, said = ["player", "card", "host", "text", *columns], set(map(spoken, names))
    for name in (name for name in lore.pack.cards if spoken(name) not in said):
        yield "cards", f"no picture is called {name!r}. {advice(name, names)}"
    for stat in (stat for stat in lore.pack.stats if stat not in columns):
        yield "stats", f"no card has {stat!r}. {advice(stat, columns)}"
    for field, sentence in sentences_of(lore.pack):
        for blank in (blank for blank in BLANK.findall(sentence) if blank not in blanks):
            yield field, f"nothing fills {{{blank}}}. {advice(blank, blanks)}"


def doubts(game: Game) -> Iterator[str]:
    """Columns can be checked only if the pack brings its cards."""
    for field, doubt in _of_cards(Lore(game)) if game.cards else ():
        yield f"{game.folders[-1] / PACK_FILE}, `{field}`: {doubt}"
    for hook in (hook for hook in HOOKS if not game.rules.has(hook)):
        for name, file in game.rules.names.items():
            if not name.startswith("_") and fuzz.ratio(name.lower(), hook) > _NEARLY:
                yield f"{file}: `{name}` is no hook. Did you mean {hook!r}?"
