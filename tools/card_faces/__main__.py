"""Redraws the faces of the named sets, or of all, each from its cards.csv.

From the repository's root, with the `test` extra installed and ASSETS any folder outside the checkout:

    npm install --prefix ASSETS @iconify-json/game-icons @fontsource/cinzel @fontsource/alegreya-sans
    python -m tools.card_faces ASSETS [SET...]

The simulator's card back and playmat are drawn with aeternum.
"""

import argparse
import base64
import csv
import io
import json
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tools.card_faces import scenes, sets
from tools.card_faces.frame import face_html
from tools.card_faces.painting import Painting
from tools.card_faces.sketch import paint, read_sketches

PACKAGE = Path(__file__).parents[2] / "overlay_service"
STYLES = Path(__file__).with_name("styles")
FONTS = (("Cinzel", 800), ("Alegreya Sans", 500), ("Alegreya Sans", 800))
MAX_AETERNUM_BYTES = 60_000
SHRINK_TO_FIT = """async () => {
  await Promise.all([...document.fonts].map((font) => font.load()));
  for (const box of document.querySelectorAll(".fit")) {
    let size = parseFloat(getComputedStyle(box).fontSize);
    while (size > 10 && (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1))
      box.style.fontSize = `${(size -= 0.5)}px`;
  }
}"""


def stylesheet(modules: Path, *names: str) -> str:
    rules = [(STYLES / f"{name}.css").read_text(encoding="utf-8") for name in names]
    for family, weight in FONTS:
        slug = family.lower().replace(" ", "-")
        font = modules / "@fontsource" / slug / "files" / f"{slug}-latin-{weight}-normal.woff2"
        source = f"url(data:font/woff2;base64,{base64.b64encode(font.read_bytes()).decode()})"
        rules.append(f'@font-face {{ font-family: "{family}"; font-weight: {weight}; src: {source}; }}')
    return "\n".join(rules)


def photograph(page: Page, style: str, body: str, art: Painting) -> Image.Image:
    page.set_viewport_size({"width": art.width, "height": art.height})
    page.set_content(f"<!doctype html><style>{style}</style>{body}")
    page.evaluate(SHRINK_TO_FIT)
    return Image.open(io.BytesIO(page.screenshot(omit_background=True)))


def save(picture: Image.Image, path: Path, max_bytes: int = MAX_AETERNUM_BYTES) -> None:
    for quality in range(86, 30, -6):
        picture.save(path, quality=quality)
        if path.stat().st_size <= max_bytes:
            return
    raise SystemExit(f"{path} is too detailed to fit in {max_bytes} bytes")


def read_cards(folder: Path) -> dict[Path, sets.Row]:
    with (folder / "cards.csv").open(encoding="utf-8", newline="") as sheet:
        return {folder / card["file"]: card for card in csv.DictReader(sheet)}


def draw_aeternum(page: Page, modules: Path, icons: sets.Icons) -> None:
    style = stylesheet(modules, "aeternum")
    for path, card in read_cards(PACKAGE / "games" / "aeternum" / "cards").items():
        art = Painting(icons, path.stem)
        scenes.BY_FILE_STEM[path.stem](art)
        save(photograph(page, style, face_html(card, art.svg(), icons), art), path)
    art = Painting(icons, "back")
    scenes.back(art)
    save(photograph(page, style, f'<div class="card">{art.svg()}</div>', art), PACKAGE / "simulate" / "back.webp")
    art = Painting(icons, "playmat", 1280, 720)
    scenes.playmat(art)
    save(photograph(page, style, art.svg(), art), PACKAGE / "simulate" / "playmat.webp")


def draw_set(page: Page, modules: Path, icons: sets.Icons, name: str) -> None:
    card_set, style = sets.SETS[name], stylesheet(modules, "common", name)
    sketches = read_sketches(sets.TABLES / f"{name}.txt")
    for path, card in read_cards(PACKAGE / card_set.folder).items():
        art, sketch = Painting(icons, path.stem), sketches[path.stem]
        paint(art, sketch, card_set.drop)
        picture = photograph(page, style, sets.face_html(card_set, card, sketch, art.svg(), icons), art)
        save(picture.resize(card_set.size, Image.Resampling.LANCZOS), path, card_set.max_bytes)


def main() -> None:
    known = ["aeternum", *sets.SETS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assets", type=Path, help="the folder that holds node_modules")
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join(known))
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sets if name not in known]:
        parser.error(f"no set is called {unknown[0]}; choose from {', '.join(known)}")
    modules = arguments.assets / "node_modules"
    icon_set = json.loads((modules / "@iconify-json" / "game-icons" / "icons.json").read_bytes())
    icons = {name: icon["body"] for name, icon in icon_set["icons"].items()}
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name in arguments.sets or known:
            if name == "aeternum":
                draw_aeternum(page, modules, icons)
            else:
                draw_set(page, modules, icons, name)


if __name__ == "__main__":
    main()
