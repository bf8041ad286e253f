"""A table's cards while it runs: the folder, which may change, and what is taught."""

import logging
from pathlib import Path

from overlay_service.cards.folder import watched_paths
from overlay_service.cards.printing import Printing
from overlay_service.cards.taught import TaughtCards
from overlay_service.errors import InputError
from overlay_service.pictures import Picture, read_picture, to_jpeg
from overlay_service.vision.copies import Copies
from overlay_service.vision.gallery import Gallery
from overlay_service.vision.learning import Pace, load_gallery, picture_hash
from overlay_service.vision.networks import Embedders

log = logging.getLogger(__name__)

Times = tuple[int | None, ...]


def _times(paths: list[Path]) -> Times:
    def changed_at(path: Path) -> int | None:
        try:
            return path.stat().st_mtime_ns
        except OSError:
            return None

    return tuple(map(changed_at, paths))


class Library:
    """Make it before the gallery is loaded, so that no change falls between the two."""

    def __init__(self, folder: Path, data_dir: Path) -> None:
        self._folder, self._data_dir, self._taught = folder, data_dir, TaughtCards(folder, data_dir)
        self._last_seen: tuple[Times, Times] | None = None
        self._lessons: dict[int, Printing] = {}
        self._unreadable: list[Path] = []
        self._note_paths()

    def teach(
        self, gallery: Gallery, card: Printing, picture: Picture, instance: int, shown_as: str | None
    ) -> tuple[Gallery, str]:
        """Returns the new picture's hash too."""
        earlier = gallery.printings.get(shown_as or "")
        if not (
            earlier and self._taught.holds(earlier) and self._is_corrected(gallery, earlier, card, picture, instance)
        ):
            earlier = None
        printing = self._lessons[instance] = self._taught.add(card, to_jpeg(picture, quality=93), earlier)
        self._taught_times = _times([self._taught.folder])
        image = picture_hash(printing.path)
        return gallery.with_picture(image, printing, shown_as if earlier else None), image

    def _is_corrected(
        self, gallery: Gallery, earlier: Printing, card: Printing, picture: Picture, instance: int
    ) -> bool:
        """The earlier lesson was of this very card. One that it was only mistaken for must stay."""
        if instance in self._lessons and self._lessons[instance].file == earlier.file:
            return True
        copies = Copies(gallery.embedders)
        copies.remember(read_picture(earlier.path))
        return earlier.name != card.name and list(copies.originals_of(picture)) == [0]

    def clearest(self, gallery: Gallery, printing: Printing) -> Printing:
        """Viewers can read a scan of other art, and cannot read a crop from the camera."""
        if not self._taught.holds(printing):
            return printing
        scans = (one for one in gallery.printings.values() if (one.card, one.name) == (printing.card, printing.name))
        return next((one for one in scans if not self._taught.holds(one)), printing)

    def has_changed(self) -> bool:
        """And has been left alone since it was last asked, so that a copy in progress is learnt once."""
        before, self._last_seen = self._last_seen, (_times(self._paths), _times([self._taught.folder]))
        return before == self._last_seen != (self._folder_times, self._taught_times) and self._folder.is_dir()

    def reloaded(self, embedders: Embedders, pace: Pace) -> Gallery | None:
        self._note_paths()
        try:
            gallery = load_gallery(self._folder, self._data_dir, embedders, pace)
        except InputError as error:
            log.warning("%s Until then, the cards stay as they were.", error)
            return None
        if gallery.unreadable != self._unreadable:  # Perhaps still being copied: look again, and then watch them.
            self._unreadable = gallery.unreadable
            self.forget_loading()
        return gallery

    def forget_loading(self) -> None:
        self._folder_times: Times = ()

    def _note_paths(self) -> None:
        self._paths = watched_paths(self._folder) + self._unreadable
        self._folder_times, self._taught_times = _times(self._paths), _times([self._taught.folder])
