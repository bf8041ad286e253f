"""What a game knows about each card: from the card folder, from the pack, and from its rules."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from overlay_service.cards.catalogue import spoken
from overlay_service.cards.folder import printings_in
from overlay_service.cards.printing import Printing
from overlay_service.games.pack import ANY, Kind
from overlay_service.games.registry import Game
from overlay_service.vision.sighting import Identity

_WHOLE_NUMBER = re.compile(r"[-+]?\d{1,9}(?=(\.0+)?$)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Facts:
    """What is printed on a card. Packs' rules are written against it, so it only ever gains."""

    name: str | None = None
    text: str = ""
    kinds: tuple[str, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)

    def number(self, name: str) -> int | None:
        found = _WHOLE_NUMBER.match(str(self.fields.get(name, "")).strip())
        return int(found[0]) if found else None

    def is_any(self, kinds: Iterable[str]) -> bool:
        return any(kind == ANY or kind in self.kinds for kind in kinds)


UNKNOWN = Facts()


def _words(text: str) -> str:
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return " ".join(["", *re.findall(r"[^\W_]+", unaccented.casefold()), ""])


class Lore:
    def __init__(self, game: Game, printings: Mapping[str, Printing] | None = None) -> None:
        self.game, self.pack, self.printings = game, game.pack, printings or {}
        self._listed = {spoken(name): fields for name, fields in game.pack.cards.items()}
        self._known: dict[Identity, Facts] = {}

    @cached_property
    def _own(self) -> dict[str, Printing]:
        """By name, so that scans and taught pictures of the game's cards need no sheet of their own."""
        return {spoken(one.name): one for one in printings_in(self.game.cards)} if self.game.cards else {}

    @cached_property
    def library(self) -> tuple[Facts, ...]:
        return tuple(map(self.read, self._own.values()))

    def facts(self, identity: Identity | None) -> Facts:
        if not identity:
            return UNKNOWN
        if identity not in self._known:
            printing = self.printings.get(identity.image) or Printing("", identity.card, identity.name)
            self._known[identity] = self.read(printing)
        return self._known[identity]

    def kinds(self, facts: Facts) -> list[Kind]:
        return [self.pack.kinds[name] for name in facts.kinds]

    def read(self, printing: Printing) -> Facts:
        own, name = self._own.get(spoken(printing.name), printing), printing.name
        given = {column: cell for column, cell in printing.details.items() if cell}
        fields = {**own.details, **self._listed.get(spoken(name), {}), **given}
        facts = Facts(name=name, text=printing.text or str(fields.get("text", own.text)), fields=fields)
        fields = fields | self.game.rules.ask("read_card", dict[str, Any], {}, facts)
        face_type = str(fields.get("type", "")).partition("//")[0]
        described = _words(f"{face_type} {fields.get('subtype', '')}")
        kinds = tuple(
            kind_id
            for kind_id, kind in self.pack.kinds.items()
            if any(_words(word) in described for word in kind.words or (kind_id,))
            or any(fnmatchcase(name.casefold(), pattern.casefold()) for pattern in kind.names)
        )
        return replace(facts, text=facts.text or str(fields.get("text", "")), kinds=kinds, fields=fields)
