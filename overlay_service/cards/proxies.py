"""Cards at their true size, to print and cut out."""

import io
from collections.abc import Sequence
from enum import StrEnum

from PIL import Image
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from overlay_service.pictures import portrait, to_jpeg, to_picture

CARD_MM = (63, 88)
_ACROSS = _DOWN = 3
_MARK_MM = 3
_ADVICE = "Print at 100% (actual size, not fit to page): a card is 63 x 88 mm. Cut along the marks."


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


def printable(card: Image.Image) -> bytes:
    return to_jpeg(portrait(to_picture(card)), quality=93)


def _draw_marks(page: Canvas, left: float, bottom: float) -> None:
    width, height = (side * mm for side in CARD_MM)
    right, top, mark = left + _ACROSS * width, bottom + _DOWN * height, _MARK_MM * mm
    page.setLineWidth(0.3)
    for x in (left + column * width for column in range(_ACROSS + 1)):
        page.lines([(x, bottom - mark, x, bottom), (x, top, x, top + mark)])
    for y in (bottom + row * height for row in range(_DOWN + 1)):
        page.lines([(left - mark, y, left, y), (right, y, right + mark, y)])
    page.saveState()
    page.rotate(90)  # Letter leaves no room above or below.
    page.setFont("Helvetica", 6)
    page.drawString(bottom + mark, -left + 1.2 * mm, _ADVICE)
    page.restoreState()


def proxy_pdf(jpegs: Sequence[bytes], paper: Paper) -> tuple[bytes, int]:
    """The file, and its number of pages. The cards touch, so that one cut serves two."""
    size, (width, height) = A4 if paper is Paper.A4 else LETTER, (side * mm for side in CARD_MM)
    left, bottom = (size[0] - _ACROSS * width) / 2, (size[1] - _DOWN * height) / 2
    pdf = Canvas(written := io.BytesIO(), pagesize=size)
    pdf.setTitle("Tablecast proxies")
    pdf.setViewerPreference("PrintScaling", "None")
    starts = range(0, len(jpegs), _ACROSS * _DOWN)
    for start in starts:
        _draw_marks(pdf, left, bottom)
        for place, jpeg in enumerate(jpegs[start : start + _ACROSS * _DOWN]):
            row, column = divmod(place, _ACROSS)
            corner = left + column * width, bottom + (_DOWN - 1 - row) * height
            pdf.drawImage(ImageReader(io.BytesIO(jpeg)), *corner, width, height)
        pdf.showPage()
    pdf.save()
    return written.getvalue(), len(starts)
