"""`tablecast games`."""

import logging
from typing import Annotated

import typer

from overlay_service.cli.common import AsJson, Data, data_folder, print_json
from overlay_service.errors import InputError
from overlay_service.games.registry import Game, find_game, game_ids
from overlay_service.view.game import described

log = logging.getLogger(__name__)


def games(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="An id, or a pack's folder to check.")] = None,
    as_json: AsJson = False,
    data: Data = None,
) -> None:
    """List the games, or check and describe one."""
    if game is not None:
        found = find_game(game, data_folder(data))
        return print_json(described(found)) if as_json else _describe(found)
    for game_id in game_ids(data_folder(data)):
        try:
            found = find_game(game_id, data_folder(data))
        except InputError as error:
            log.warning("%s", error)
            continue
        if as_json:
            print_json(described(found))
        else:
            print(f"{game_id:16}{found.pack.name:36}{'brings its cards' if found.cards else 'needs --cards'}")
    return None


def _describe(game: Game) -> None:
    pack = game.pack
    print(f"{pack.name} ({game.id}), from {game.folders[-1]}\n\n{pack.help.strip()}\n".replace("\n\n\n", "\n"))
    parts = {"Zones": pack.zones, "Phases": pack.phases, "Counters": pack.counters, "Card counters": pack.card_counters}
    for title, names in (parts | {"Keywords": pack.keywords}).items():
        if names:
            print(f"{title}: {', '.join(names)}")
