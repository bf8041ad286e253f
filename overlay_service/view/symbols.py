"""Cost symbols such as {2} and {W/U}, drawn from our own shapes."""

import re
from urllib.parse import quote
from xml.sax.saxutils import escape

from overlay_service.games.pack import Pack, Symbol

_WRITTEN = re.compile(r"\{([^{}\s]{1,7})\}")
_PLAIN = Symbol(name="any")
_INK = "#16130f"
_ICONS = {  # Each in a box of 100.
    "flame": "M52 14c4 20 24 28 24 48a26 24 0 0 1-52 0c0-10 5-16 10-22c1 8 4 11 7 12c-2-14 2-28 11-38z",
    "drop": "M50 14c8 18 24 32 24 48a24 24 0 0 1-48 0c0-16 16-30 24-48z",
    "sun": "M50 12l8 19l19-8l-8 19l19 8l-19 8l8 19l-19-8l-8 19l-8-19l-19 8l8-19l-19-8l19-8l-8-19l19 8z"
    "M50 38a12 12 0 1 0 .1 0z",
    "moon": "M58 17a34 34 0 1 0 24 46a28 28 0 0 1-24-46z",
    "leaf": "M78 20c4 36-12 58-42 54l-8 10l-6-5l8-10c-10-30 14-46 48-49zM40 65l24-29l-28 25z",
    "bolt": "M58 12l-32 44h20l-6 32l34-46h-22z",
    "eye": "M12 50q38-44 76 0q-38 44-76 0zM50 36a14 14 0 1 0 .1 0zM50 44a6 6 0 1 1-.1 0z",
    "peak": "M16 74l24-50l14 26l10-12l20 36z",
    "gem": "M50 14l28 36l-28 36l-28-36zM50 34l-12 16l12 16l12-16z",
    "star": "M50 14l10 25l26 2l-20 17l7 26l-23-15l-23 15l7-26l-20-17l26-2z",
    "tap": "M24 76c-6-30 8-46 34-44v-14l26 23l-26 23v-15c-14-1-20 8-17 27z",
    "untap": "M76 24c6 30-8 46-34 44v14l-26-23l26-23v15c14 1 20-8 17-27z",
}


def _parts(code: str, pack: Pack) -> list[tuple[str, Symbol]] | None:
    """A hybrid has two."""
    if code in pack.symbols:
        return [(code, pack.symbols[code])]
    parts = code.split("/")
    is_known = all(part in pack.symbols or (part.isascii() and part.isdecimal()) for part in parts)
    return [(part, pack.symbols.get(part, _PLAIN)) for part in parts[:2]] if is_known and pack.symbols else None


def symbols_in(text: str, pack: Pack) -> dict[str, str]:
    """The address of each one's picture."""
    codes = (code for code in _WRITTEN.findall(text) if _parts(code, pack))
    return {f"{{{code}}}": f"api/symbols/{quote(code, safe='')}" for code in codes}


def _mark(code: str, symbol: Symbol) -> str:
    if symbol.icon:
        return f'<path d="{_ICONS[symbol.icon]}" fill="{_INK}" fill-rule="evenodd"/>'
    size = 76 if len(code) == 1 else 116 // len(code)
    style = f'font-size="{size}" font-family="Arial,sans-serif" font-weight="700" text-anchor="middle" fill="{_INK}"'
    return f'<text x="50" y="{50 + size * 0.36:.0f}" {style}>{escape(code)}</text>'


def symbol_svg(code: str, pack: Pack) -> str | None:
    if not (_WRITTEN.fullmatch(f"{{{code}}}") and (parts := _parts(code, pack))):
        return None
    drawing = f'<circle cx="50" cy="50" r="50" fill="{parts[0][1].colour}"/>'
    if len(parts) == 1:
        drawing += _mark(*parts[0])
    else:
        drawing += f'<path d="M85.4 14.6A50 50 0 0 1 14.6 85.4z" fill="{parts[1][1].colour}"/>'
        for offset, part in zip((6, 40), parts, strict=True):
            drawing += f'<g transform="translate({offset} {offset}) scale(.54)">{_mark(*part)}</g>'
    title = escape(" or ".join(code if symbol is _PLAIN else symbol.name for code, symbol in parts))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><title>{title}</title>{drawing}</svg>'
