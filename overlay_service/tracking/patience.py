"""Every threshold of the tracker. Times are seconds and distances are card lengths."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Patience:
    rest_s: float = 0.15  # A card that is still sliding has not been played.
    rest_touched_s: float = 0.5  # A card in the fingers can be held still, but not for long.
    rest_flat_s: float = 0.25  # Under the fingers, but of just the size that a card on the table has.
    rest_raised_s: float = 3  # Too large for the table, but stiller than any hand: an oversized card.
    rest_unnamed_s: float = 0.7  # Time for the hand to leave and a name to come.
    agreeing_readings: int = 2  # One frame can be smeared into another card; two in a row rarely are.
    searches_of_a_back: int = 3
    doubt_s: float = 1.2  # How long to wait for an arm to show whether a copy beneath it has moved here.
    glimpse_s: float = 2.5  # How long a card that was named on the move is expected to turn up under another.
    delivery_s: float = 2  # How long a card that was seen on its way is expected on top of a copy.
    search_s: float = 3.5  # How long a card that has gone missing is looked for by name.
    held_s: float = 0.5
    fan_s: float = 2.5  # A hand of cards can go unread for this long, and pass for nameless cards on the table.
    blink_s: float = 0.3  # A newcomer may go undetected this long without starting again.

    lift_s: float = 0.4  # Counted only while the spot is in plain view, so a resting arm lifts nothing.
    vanish_s: float = 0.8
    carry_s: float = 2.5  # While hands are about, a lifted card may yet come down elsewhere.
    strange_cover_slowdown: float = 15  # Something unrecognised, and larger than the card, lies on its spot.

    reread_changed_s: float = 0.25
    reread_named_s: float = 30
    reread_unnamed_s: float = 1  # Doubles with each failure, up to the figure for named cards.
    scenery_s: float = 2  # A deck that lies there from the start is found within this.
    opening_s: float = 0.5
    slow_opening_s: float = 15  # After this, a card that lies as one did in the first picture is taken for a new play.

    still: float = 0.035
    flat: float = 0.035  # Under a camera 75 cm up, a card looks this much longer for each 2.5 cm that it is lifted.
    oversized: float = 1.17
    exactly: float = 0.008  # Two fits of a card that has not been touched agree this well, in radians too.
    in_place: float = 0.08
    in_place_rad: float = 0.12
    unnamed_slack: float = 2  # Without a picture to fit, an outline is this much less certain.
    nearby: float = 0.6  # Tapping or flipping a card leaves it within this distance.
    turn_rad: float = 0.6
    covering_share: float = 0.12
    squarely: float = 0.86  # With this much of it covered, nothing of a card can be read.
