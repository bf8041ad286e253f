"""Actions on the match's log itself."""

from overlay_service.server.actions.base import Action
from overlay_service.table.live import LiveTable
from overlay_service.table.pipeline import Table


class Undo(Action):
    """Undo the operator's last action that stands."""

    def do(self, live: LiveTable) -> None:
        live.act(lambda table: table.match.undo(table.t))


class Redo(Action):
    """Do again what was last undone."""

    def do(self, live: LiveTable) -> None:
        live.act(lambda table: table.match.redo(table.t))


class Withdraw(Action):
    """Withdraw one inferred event, such as a play, by its id."""

    event: int

    def do(self, live: LiveTable) -> None:
        live.act(lambda table: table.match.withdraw(table.t, self.event))


class NewMatch(Action):
    """Begin a new match with the cards that are on the table. It cannot be undone."""

    def do(self, live: LiveTable) -> None:
        live.act(Table.begin_again)
