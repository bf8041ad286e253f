from typing import Annotated, Any

import msgspec

from overlay_service.errors import InputError
from overlay_service.table.live import LiveTable
from overlay_service.text import MAX_NAME_LENGTH

Name = Annotated[str, msgspec.Meta(max_length=MAX_NAME_LENGTH)]
Answer = dict[str, Any]


class Action(msgspec.Struct, forbid_unknown_fields=True):
    def do(self, live: LiveTable) -> Answer | None:
        raise NotImplementedError


class PlayerAction(Action):
    player: Annotated[int, msgspec.Meta(ge=0, description="From 0, as in `players` of the state.")]

    def check_player(self, live: LiveTable) -> None:
        if self.player >= (players := len(live.table.state.players)):
            raise InputError(f"`player` must be from 0 to {players - 1}.")
