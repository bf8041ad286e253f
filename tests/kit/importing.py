"""Imports in this process, with short waits."""

from rich.progress import Progress

from overlay_service.cards.folder import read_card_folder
from overlay_service.decks.reading import read_decklist
from overlay_service.importing.job import SERVICES, Job
from overlay_service.importing.offer import Wish
from overlay_service.importing.web import Persistence

QUICK = Persistence(pauses_s=(0.01, 0.01, 0.01), silence_s=10)


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


class Importer:
    def __init__(self, root, serve):
        self.into, self.data, self.tries, self._serve = root / "cards", root / "data", QUICK, serve

    async def start(self, mock):
        mock.server = await self._serve(mock.app)
        mock.address = str(mock.server.make_url("")).rstrip("/")
        return mock

    async def file(self, source, **options):
        return await Job(source, self.into, self.data, tries=self.tries, **options).run(Progress(disable=True))

    async def service(self, mock, deck=None, skips_unreachable=False, **wish):
        wish = Wish(decks=[read_decklist(deck)] if deck else (), **wish)
        service = SERVICES[type(mock).__name__.lower()]
        return await self.file(service, wish=wish, mirror=mock.address, skips_unreachable=skips_unreachable)

    def printings(self):
        return read_card_folder(self.into)

    def names(self):
        return sorted(printing.name for printing in self.printings())

    def one(self, name):
        return next(printing for printing in self.printings() if printing.name == name)
