"""Redraws the Aeternum proxy faces from cards.csv, and the simulator's card back and playmat.

From the repository's root, with the `test` extra installed and ASSETS any folder outside the checkout:

    npm install --prefix ASSETS @iconify-json/game-icons @fontsource/cinzel @fontsource/alegreya-sans
    python -m tools.card_faces ASSETS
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

from tools.card_faces import scenes
from tools.card_faces.frame import face_html
from tools.card_faces.painting import Painting

PACKAGE = Path(__file__).parents[2] / "overlay_service"
CARDS = PACKAGE / "games" / "aeternum" / "cards"
FONTS = (("Cinzel", 800), ("Alegreya Sans", 500), ("Alegreya Sans", 800))
MAX_FACE_BYTES = 60_000
SHRINK_TO_FIT = """async () => {
  await Promise.all([...document.fonts].map((font) => font.load()));
  for (const box of document.querySelectorAll(".fit")) {
    let size = parseFloat(getComputedStyle(box).fontSize);
    while (size > 10 && (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1))
      box.style.fontSize = `${(size -= 0.5)}px`;
  }
}"""


def stylesheet(modules: Path) -> str:
    rules = [Path(__file__).with_name("face.css").read_text(encoding="utf-8")]
    for family, weight in FONTS:
        slug = family.lower().replace(" ", "-")
        font = modules / "@fontsource" / slug / "files" / f"{slug}-latin-{weight}-normal.woff2"
        source = f"url(data:font/woff2;base64,{base64.b64encode(font.read_bytes()).decode()})"
        rules.append(f'@font-face {{ font-family: "{family}"; font-weight: {weight}; src: {source}; }}')
    return "\n".join(rules)


def photograph(page: Page, style: str, body: str, art: Painting, path: Path) -> None:
    page.set_viewport_size({"width": art.width, "height": art.height})
    page.set_content(f"<!doctype html><style>{style}</style>{body}")
    page.evaluate(SHRINK_TO_FIT)
    picture = Image.open(io.BytesIO(page.screenshot(omit_background=True)))
    for quality in (86, 80, 74, 68):
        picture.save(path, quality=quality)
        if path.stat().st_size <= MAX_FACE_BYTES:
            break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assets", type=Path, help="the folder that holds node_modules")
    modules = parser.parse_args().assets / "node_modules"
    icon_set = json.loads((modules / "@iconify-json" / "game-icons" / "icons.json").read_bytes())
    icons = {name: icon["body"] for name, icon in icon_set["icons"].items()}
    style = stylesheet(modules)
    with (CARDS / "cards.csv").open(encoding="utf-8", newline="") as sheet:
        cards = list(csv.DictReader(sheet))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for card in cards:
            path = CARDS / card["file"]
            art = Painting(icons, path.stem)
            scenes.BY_FILE_STEM[path.stem](art)
            photograph(page, style, face_html(card, art.svg(), icons), art, path)
        art = Painting(icons, "back")
        scenes.back(art)
        photograph(page, style, f'<div class="card">{art.svg()}</div>', art, PACKAGE / "simulate" / "back.webp")
        art = Painting(icons, "playmat", 1280, 720)
        scenes.playmat(art)
        photograph(page, style, art.svg(), art, PACKAGE / "simulate" / "playmat.webp")


if __name__ == "__main__":
    main()
