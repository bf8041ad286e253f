"""Holds what a tracker reported, and what its view showed, against what a script did."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from overlay_service.simulate.referee import EARLY_S, IN_PLACE, LATE_S, OPENING_LATE_S, Due, Referee, Seen
from overlay_service.simulate.script import Script, Spot, Sweep
from overlay_service.simulate.stays import Stay
from overlay_service.simulate.timeline import Timeline

KINDS = ("placed", "named", "moved", "turned", "flipped", "removed")
CHECK_EVERY_S = 0.25
TUCKED_SHARE = 0.9
AFTER_SWEEP_S = 4


@dataclass(slots=True)
class Record:
    """What a tracker said, in time order. A view holds until the next one."""

    events: list[tuple[float, str, Seen]] = field(default_factory=list)
    views: list[tuple[float, tuple[Seen, ...]]] = field(default_factory=list)
    plays: list[tuple[float, str]] = field(default_factory=list)  # When each came into the view, and its card.
    cpu_s: float = 0


@dataclass(frozen=True, slots=True, order=True)
class Fault:
    t: float
    what: str
    key: str = ""
    card: str = ""
    at: Spot = (0, 0)  # Fractions of the picture.


@dataclass(frozen=True, slots=True)
class Tally:
    found: int
    expected: int
    extra: int = 0

    @property
    def precision(self) -> float:
        return self.found / (self.found + self.extra) if self.found + self.extra else 1

    @property
    def recall(self) -> float:
        return self.found / self.expected if self.expected else 1


@dataclass(frozen=True, slots=True)
class Score:
    events: dict[str, Tally]
    wrong_names: int  # Once for each instance and name.
    identity_switches: int
    jitter: int
    names_lost: int
    brief_spells: Tally
    extra_plays: int
    tucked: Tally
    tucked_named: Tally
    left_after_sweep: int
    naming_delays_s: tuple[float, ...]
    cpu_share: float
    faults: tuple[Fault, ...]

    def figures(self) -> dict[str, float | None]:
        """Flat, for a file of results. A delay is None if nothing was named."""
        shares = {
            f"{kind}_{figure}": getattr(tally, figure)
            for kind, tally in self.events.items()
            for figure in ("precision", "recall")
        }
        shares |= {name: getattr(self, name).recall for name in ("brief_spells", "tucked", "tucked_named")}
        counts = ("wrong_names", "identity_switches", "jitter", "names_lost", "extra_plays", "left_after_sweep")
        delays = {
            f"naming_delay_{name}_s": round(float(np.percentile(self.naming_delays_s, rank)), 3)
            if self.naming_delays_s
            else None
            for name, rank in (("median", 50), ("p95", 95))
        }
        rounded = {name: round(share, 4) for name, share in (shares | {"cpu_share": self.cpu_share}).items()}
        return {**rounded, **{name: getattr(self, name) for name in counts}, **delays}


def _fits(due: Due, stay: Stay, t: float, card: Seen) -> bool:
    if not due.t - EARLY_S <= t <= due.until_s or card.face_up != stay.face_up:
        return False
    needs_no_name = due.type != "named" and (stay.tucked or not stay.face_up)
    return card.card == stay.piece.card or (card.card is None and needs_no_name)


class _Scorer:
    def __init__(self, script: Script, record: Record) -> None:
        self._script, self._record = script, record
        self._referee = Referee(script)
        self._stays = self._referee.stays
        self._events = [event for event in record.events if self._referee.without_decks([event[2]], event[0])]
        self._faults: list[Fault] = []
        self._links: list[tuple[float, int, int]] = []  # At this time, this stay had this instance.
        self._delays: list[float] = []

    def score(self) -> Score:
        events = {kind: self._match(kind) for kind in KINDS}
        checks = [(t, self._referee.identify(cards, t)) for t, cards in self._samples()]
        self._links += [(t, index, card.instance) for t, found in checks for index, card in found.items()]
        self._find_wrong_names()
        self._find_switches()
        self._find_jitter_and_lost_names(checks)
        self._find_leftovers()
        spells, (tucked, tucked_named) = self._match_plays(), self._tucked(checks)
        counts = Counter(fault.what for fault in self._faults)
        return Score(
            events=events,
            wrong_names=counts["wrong name"],
            identity_switches=counts["identity switch"],
            jitter=counts["jitter"],
            names_lost=counts["name lost"],
            brief_spells=spells,
            extra_plays=counts["extra play"],
            tucked=tucked,
            tucked_named=tucked_named,
            left_after_sweep=counts["left after sweep"],
            naming_delays_s=tuple(self._delays),
            cpu_share=self._record.cpu_s / self._script.duration_s,
            faults=tuple(sorted(self._faults)),
        )

    def _blame(self, t: float, what: str, subject: Stay | Seen) -> None:
        if isinstance(subject, Stay):
            piece = subject.piece
            self._faults.append(Fault(t, what, piece.key, piece.card, self._referee.place_of(subject, t)))
        else:
            self._faults.append(Fault(t, what, f"#{subject.instance}", subject.card or "", subject.centre))

    def _view_at(self, t: float) -> list[Seen]:
        index = bisect_right(self._record.views, t, key=lambda view: view[0])
        return self._referee.without_decks(self._record.views[index - 1][1], t) if index else []

    def _samples(self) -> Iterator[tuple[float, list[Seen]]]:
        """At every change, so that no flicker slips through, and evenly in between."""
        ticks = np.arange(0, self._script.duration_s, CHECK_EVERY_S).tolist()
        return ((t, self._view_at(t)) for t in sorted({*ticks, *(t for t, _ in self._record.views)}))

    def _match(self, kind: str) -> Tally:
        dues = [due for due in self._referee.due() if due.type == kind]
        events = [(t, card) for t, change, card in self._events if change == kind]
        pairs = []
        for row, (t, card) in enumerate(events):
            away = self._referee.distances([card], t)[0]
            pairs += [
                (card.card is None, not due.required, abs(t - due.t), row, column)
                for column, due in enumerate(dues)
                if away[due.stay] < IN_PLACE and _fits(due, self._stays[due.stay], t, card)
            ]
        extra, waiting = dict(enumerate(events)), dict(enumerate(dues))
        for *_, row, column in sorted(pairs):
            if row in extra and column in waiting:
                (t, card), due = extra.pop(row), waiting.pop(column)
                self._links.append((due.t, due.stay, card.instance))
                if kind == "named" and due.required and self._stays[due.stay].arrival:
                    self._delays.append(t - due.t)
        missed = [due for due in waiting.values() if due.required]
        for due in missed:
            self._blame(due.t, f"missed {kind}", self._stays[due.stay])
        for t, card in extra.values():
            self._blame(t, f"extra {kind}", card)
        expected = sum(due.required for due in dues)
        return Tally(expected - len(missed), expected, len(extra))

    def _find_wrong_names(self) -> None:
        said = [(t, card) for t, _, card in self._events if card.face_up]
        before: set[Seen] = set()
        for t, cards in self._samples():
            # A name that has not changed goes wrong only when the table does, so once a second is enough for it.
            said += [(t, card) for card in cards if card not in before or t % 1 == 0]
            before = set(cards)
        right: set[tuple[int, str]] = set()
        wrong: set[tuple[int, str]] = set()
        for t, card in sorted(said, key=lambda entry: entry[0]):
            if not card.card or (claim := (card.instance, card.card)) in wrong:
                continue
            if self._referee.is_rightly_named(card, t, claim in right):
                right.add(claim)
            else:
                wrong.add(claim)
                self._blame(t, "wrong name", card)

    def _find_switches(self) -> None:
        instances: dict[str, int] = {}
        keys: dict[int, str] = {}
        for t, index, instance in sorted(self._links):
            key = self._stays[index].piece.key
            if instances.get(key, instance) != instance or keys.get(instance, key) != key:
                self._blame(t, "identity switch", self._stays[index])
            instances[key], keys[instance] = instance, key

    def _find_jitter_and_lost_names(self, checks: list[tuple[float, dict[int, Seen]]]) -> None:
        outlines: dict[int, Seen] = {}
        named: set[int] = set()
        for t, found in checks:
            for index, card in found.items():
                stay, last = self._stays[index], outlines.get(index, card)
                settled = t > stay.start_s + (LATE_S if stay.arrival else OPENING_LATE_S)
                if card.corners != last.corners and settled and not self._referee.is_shaken(t):
                    self._blame(t, "jitter", stay)
                outlines[index] = card
            now_named = {index for index, card in found.items() if card.card}
            for index in named - now_named:
                if t < self._stays[index].end_s - EARLY_S:
                    self._blame(t, "name lost", self._stays[index])
            named = now_named

    def _find_leftovers(self) -> None:
        if any(isinstance(move, Sweep) for move in self._script.moves):
            ends = [carry.end_s for carry in Timeline(self._script).carries if carry.type == "removed"]
            t = max(ends, default=0) + AFTER_SWEEP_S
            cards = self._view_at(t)
            kept = self._referee.identify(cards, t).values()
            for card in cards:
                if card not in kept:
                    self._blame(t, "left after sweep", card)

    def _match_plays(self) -> Tally:
        waiting = [due for due in self._referee.due() if due.type == "named" and self._stays[due.stay].arrival]
        spells = [due for due in waiting if (arrival := self._stays[due.stay].arrival) and arrival.spell]
        for t, card in self._record.plays:
            fitting = [due for due in waiting if _fits(due, self._stays[due.stay], t, Seen(0, card, ()))]
            if fitting:
                waiting.remove(min(fitting, key=lambda due: abs(t - due.t)))
            else:
                self._faults.append(Fault(t, "extra play", card=card))
        missed = [due for due in spells if due in waiting]
        for due in missed:
            self._blame(due.t, "missed spell", self._stays[due.stay])
        return Tally(len(spells) - len(missed), len(spells))

    def _tucked(self, checks: list[tuple[float, dict[int, Seen]]]) -> tuple[Tally, Tally]:
        tucked = {index: stay for index, stay in enumerate(self._stays) if stay.tucked}
        counted = named = 0
        for index, stay in tucked.items():
            shown = [
                found.get(index) for t, found in checks if t % CHECK_EVERY_S == 0 and stay.start_s <= t < stay.end_s
            ]
            beneath = [card for card in shown if card and card.under is not None]
            if len(beneath) < TUCKED_SHARE * len(shown):
                self._blame(stay.start_s, "tuck not counted", stay)
                continue
            counted += 1
            if sum(card.card is not None for card in beneath) >= TUCKED_SHARE * len(shown):
                named += 1
            else:
                self._blame(stay.start_s, "tuck not named", stay)
        return Tally(counted, len(tucked)), Tally(named, counted)


def score(script: Script, record: Record) -> Score:
    return _Scorer(script, record).score()
