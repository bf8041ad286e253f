"""Actions on the match's log itself."""

from overlay_service.match.events import Corrected, DeckListed, Event, LifeChanged, LifeSet, PlayerNamed, Withdrawn
from overlay_service.server.actions.base import Action, Answer
from overlay_service.table.live import LiveTable
from overlay_service.table.pipeline import Table

_ACTIONS = {LifeChanged: "life", LifeSet: "life", PlayerNamed: "name_player", DeckListed: "deck", Withdrawn: "withdraw"}


def _action_behind(event: Event) -> str:
    if isinstance(event, Corrected):
        return "name_card" if event.identity else "unname_card"
    return _ACTIONS[type(event)]


class Undo(Action):
    """Undo the operator's last action that stands."""

    def do(self, live: LiveTable) -> Answer:
        return {"action": _action_behind(live.act(Table.undo))}


class Redo(Action):
    """Do again what was last undone."""

    def do(self, live: LiveTable) -> Answer:
        return {"action": _action_behind(live.act(Table.redo))}


class Withdraw(Action):
    """Withdraw one inferred event, such as a play, by its id."""

    event: int

    def do(self, live: LiveTable) -> None:
        live.act(lambda table: table.match.withdraw(table.t, self.event))


class NewMatch(Action):
    """Begin a new match with the cards that are on the table. It cannot be undone."""

    def do(self, live: LiveTable) -> None:
        live.act(Table.begin_again)
