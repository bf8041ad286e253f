"""`tablecast games`."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from overlay_service.cli.common import AsJson, Data, data_folder, print_json
from overlay_service.errors import InputError
from overlay_service.games.doubts import doubts
from overlay_service.games.registry import Game, find_game, game_ids
from overlay_service.view.game import described

log = logging.getLogger(__name__)


def games(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="An id, or a pack's folder to check.")] = None,
    as_json: AsJson = False,
    data: Data = None,
) -> None:
    """List the games, or check and describe one."""
    if game is None:
        _list(data_folder(data), as_json)
        return
    found = find_game(game, data_folder(data))
    for doubt in doubts(found):
        log.warning("%s", doubt)
    if as_json:
        print_json(described(found))
    else:
        _describe(found)


def _list(data: Path, as_json: bool) -> None:
    for game_id in game_ids(data):
        try:
            found = find_game(game_id, data)
        except InputError as error:
            log.warning("%s", error)
            continue
        if as_json:
            print_json(described(found))
        else:
            print(f"{game_id:16}{found.pack.name:36}{'brings its cards' if found.cards else 'needs --cards'}")


def _describe(game: Game) -> None:
    pack = game.pack
    print(f"{pack.name} ({game.id}), from {game.folders[-1]}\n\n{pack.help.strip()}\n".replace("\n\n\n", "\n"))
    parts: tuple[Iterable[str], ...] = (pack.zones, pack.phases, pack.counters, pack.card_counters, pack.keywords)
    for title, names in zip(("Zones", "Phases", "Counters", "Card counters", "Keywords"), parts, strict=True):
        if names:
            print(f"{title}: {', '.join(names)}")
