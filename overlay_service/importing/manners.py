"""How often each service may be asked."""

import asyncio
import time
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Manners:
    gap_s: float  # From one request to the next.
    penalty_s: float = 10  # After a 429 that does not say how long to wait.


SCRYFALL = Manners(0.55, penalty_s=31)  # It allows two a second.
YGOPRODECK = Manners(0.1, penalty_s=3600)  # It allows twenty, and asks that pictures be fetched slowly.
_FILES = Manners(0.01)
_ANY = Manners(0.025)
_BY_DOMAIN = {".scryfall.com": SCRYFALL, ".scryfall.io": _FILES, ".ygoprodeck.com": YGOPRODECK}


def manners_at(host: str) -> Manners:
    return next((manners for domain, manners in _BY_DOMAIN.items() if f".{host}".endswith(domain)), _ANY)


class Turnstile:
    def __init__(self, manners: Manners) -> None:
        self.manners = manners
        self._queue = asyncio.Lock()
        self._opens_at = 0.0

    async def take_turn(self) -> None:
        async with self._queue:
            while (wait_s := self._opens_at - time.monotonic()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(wait_s)
            self.close_for(self.manners.gap_s)

    def close_for(self, seconds: float) -> None:
        self._opens_at = max(self._opens_at, time.monotonic() + seconds)
