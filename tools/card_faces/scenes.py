"""One illustration a face. Each has its own palette and layout of light and dark, so they differ even when tiny."""

from collections.abc import Callable

from tools.card_faces.painting import Painting

FLAME = "#fff6c2 #ffb62e #e8401a"
GOLD = "#fff3bd #f0b63a #a3600f"


def recruiter(art: Painting) -> None:
    art.sky("#0d4a55 #3fa08f #f6dc8e #f09a45")
    art.rays(370, 250, "#fff4c4")
    art.disc(370, 230, 70, "#fffdf0 #ffe08a")
    art.clouds("#fff0cf", 0.4)
    art.ridge(340, 70, "#4f9384 #17504f")
    art.shape("mayan-pyramid", 400, 320, 190, "#2a6b66 #123f42")
    art.ridge(410, 30, "#143c36 #061614", slope=25)
    art.figure("tattered-banner", 150, 200, 220, "#ff6a3c #b3161c", turn=-6)
    art.figure("gorilla", 205, 320, 270, "#b9a9a0 #5d4f5a #30283a")
    art.shape("gorilla", 415, 430, 95, "#07201e", mirror=True)
    art.shape("fern", 30, 420, 170, "#1d6a45 #04150f", mirror=True)
    art.sparks("#fff0b0", 30)


def leader(art: Painting) -> None:
    art.sky("#1c030a #8c0f17 #f2601c")
    art.clouds("#20030a", 0.7)
    art.rays(260, 250, "#ffc24a", 26, 0.9)
    art.dial(260, 265, 165, "#ffd777")
    art.shape("celebration-fire", 80, 380, 290, FLAME)
    art.shape("celebration-fire", 440, 380, 290, FLAME, mirror=True)
    art.ridge(460, 25, "#2a060a #120205")
    art.figure("gorilla", 258, 315, 320, "#6b5668 #33242f #1c1219", mirror=True)
    art.figure("crown", 150, 148, 115, GOLD, turn=-10)
    art.sparks("#ffcf6b", 80)


def kire(art: Painting) -> None:
    art.sky("#0e1d33 #2f5a80 #8fb6c8")
    art.shape("big-gear", 440, 130, 280, "#4c7898 #1b3550", 12)
    art.shape("cog", 90, 150, 190, "#3c6485 #14283f")
    art.clouds("#cfe6f0", 0.35)
    art.ridge(410, 8, "#1b2a3c #080e18")
    art.figure("barrel", 420, 375, 165, "#c98d52 #5e3317", "#9fd0ea")
    art.figure("monkey", 245, 295, 270, "#e6b482 #a86236 #6a341d", "#bfe6fa")
    art.figure("mining-helmet", 255, 172, 185, "#fff07a #f2b411 #b56d08", "#bfe6fa", -14)
    art.glow(320, 175, 95, "#fffbd6")
    art.figure("dynamite", 125, 390, 135, "#ff6b4a #b5121b")
    art.sparks("#ffe29a", 24)


def osvak(art: Painting) -> None:
    art.sky("#f7e36b #f5b93a #d9701e")
    art.rays(215, 150, "#ffffff", 14, 0.9)
    art.clouds("#b4531a", 0.35)
    art.ridge(380, 55, "#c2661f #6e2a12", slope=-30)
    art.ridge(430, 20, "#4a1c10 #1e0a08")
    art.figure("unlit-bomb", 325, 275, 320, "#6f7894 #23263a #0e0f1a", "#fff6cf")
    art.glow(315, 250, 70, "#c9d6ff")
    art.glow(175, 215, 90, "#ffffff")
    art.shape("spiky-explosion", 175, 215, 130, "#ff7a1a #d81e10")
    art.figure("monkey", 170, 365, 175, "#ff9a5c #c23f1c", "#fff6cf", -16)
    art.sparks("#ffffff", 40)


def oiram(art: Painting) -> None:
    art.sky("#35185e #b0408e #ffb0a0")
    art.sparks("#ffffff", 70, 1.6)
    art.disc(190, 225, 120, "#fffaf0 #ffd0d0")
    art.clouds("#ffd0e0", 0.4)
    art.ridge(370, 70, "#9a4690 #43195c")
    art.shape("palm-tree", 110, 330, 190, "#3a1454")
    art.ridge(430, 30, "#2a0f44 #12061f", slope=-20)
    art.figure("gorilla", 335, 300, 290, "#ffffff #cfc3ea #7965ad", "#ffd6ec", mirror=True)
    for x, y, size in ((175, 185, 62), (125, 140, 40), (215, 125, 32)):
        art.figure("hearts", x, y, size, "#ff7a8c #d6143f", "#ffffff", -12)


def oreol(art: Painting) -> None:
    art.sky("#1478cf #7fd0f5 #f2fbff", 420)
    art.clouds("#ffffff", 0.9, "0.002 0.03")
    art.ridge(330, 50, "#79b3c9 #3f8a8a", slope=-35)
    art.ridge(385, 16, "#a5d63f #2f7d2a #123c1a", slope=-50)
    art.shape("palm-tree", 450, 255, 170, "#2c8a4a #17512f", mirror=True)
    art.shape("fire-dash", 165, 290, 270, "#ffe066 #ff8a1e #e03a14", -14)
    art.figure("run", 295, 285, 255, "#ffb257 #d1571a #86290f", "#ffffff", 8)
    art.figure("monkey", 372, 175, 125, "#ffd096 #d1671f", "#ffffff", 14)
    art.sparks("#fff3b8", 30)


def finder(art: Painting) -> None:
    art.sky("#02140f #0a4a34 #1f9a62")
    art.clouds("#63e6a6", 0.25, "0.02 0.004")
    art.shape("vines", 130, 150, 300, "#17774c #0a3a28")
    art.rays(385, 235, "#f6ffb0", 12, 0.5)
    art.glow(385, 235, 190, "#f1ff9c")
    art.ridge(95, 60, "#010a07 #04231a", hanging=True)
    art.ridge(420, 30, "#06281c #010b08")
    art.figure("crystal-growth", 410, 395, 130, "#d5fff4 #2ed6b0 #0c6f6a", "#a5ffe0")
    art.figure("old-lantern", 385, 205, 165, GOLD, "#fbffc9", 5)
    art.glow(383, 220, 55, "#ffffff")
    art.figure("fox", 205, 305, 270, "#ffb66b #e2601f #fff0d9", "#d9ffb0")
    art.sparks("#e4ff8a", 50)


def brito(art: Painting) -> None:
    art.sky("#f6ecd6 #e3c9a0 #b98a5e")
    art.shape("aztec-calendar-sun", 270, 240, 440, "#dcc096 #bf9766")
    art.clouds("#8a5a36", 0.25)
    art.ridge(415, 6, "#5c3822 #21110a")
    art.figure("squirrel", 205, 295, 280, "#5fe0d6 #168a9c #123f66", "#fffbea")
    art.glow(400, 300, 130, "#ffb03a")
    art.figure("fire-bowl", 405, 345, 160, "#ffe36b #f2571b #5b2a1c", "#fffbea")
    art.sparks("#ff7a21", 36)


def explosion(art: Painting) -> None:
    art.sky("#17121a #4b1a14 #1a0c0c")
    art.clouds("#ff5a1a", 0.8, "0.012")
    art.rays(250, 270, "#ffd35c", 30, 1)
    art.shape("bright-explosion", 250, 270, 470, "#ff7b1c #ffc933 #ff5a14", 20)
    art.glow(250, 270, 230, "#fff3b0")
    art.shape("spiky-explosion", 250, 270, 320, "#ffffff")
    art.ridge(440, 30, "#1c0b0b #080404")
    art.figure("barrel", 105, 190, 115, "#a8703f #3f2010", turn=-35)
    art.figure("monkey", 395, 350, 125, "#7a5a50 #2c1c1c", turn=40)
    art.figure("dynamite", 385, 160, 85, "#ff6b4a #b5121b", turn=25)
    art.sparks("#ffe9a3", 110, 4)


def mark(art: Painting) -> None:
    art.sky("#080a14 #161c33 #0a0c18")
    art.clouds("#3b4670", 0.6, "0.03")
    art.glow(250, 265, 250, "#c9122e")
    art.dial(250, 265, 140, "#ff5a48")
    art.figure("paw-print", 250, 258, 235, "#ffe0a0 #ff4a2a #c00f2a", "#ff3a2e")
    for x in (55, 445):
        art.shape("totem-mask", x, 400, 110, "#66709c #161a2e")
    art.sparks("#ff7a5c", 50)


def slap(art: Painting) -> None:
    art.sky("#00a6b8 #7ff0dc #eaffd9")
    art.rays(340, 300, "#ffffff", 22, 1)
    art.shape("wind-slap", 190, 280, 420, "#0b7f9c #0a4a78", -10)
    art.shape("spiky-explosion", 330, 290, 290, "#fff9a8 #ffd21f")
    art.figure("monkey", 385, 335, 180, "#b98a68 #5e3826", "#ffffff", 32)
    art.figure("slap", 185, 255, 290, "#ffd0b0 #f0684a #b8242e", "#ffffff", 18)
    art.shape("monstera-leaf", 50, 440, 160, "#0e7a55 #053424", 30)
    art.sparks("#ffffff", 40, 4)


def sacrifice(art: Painting) -> None:
    art.sky("#0c0626 #3a1a8c #8a4ae0")
    art.sparks("#e6d6ff", 90, 1.6)
    art.rays(250, 170, "#d6b0ff", 16)
    art.figure("totem-head", 250, 190, 190, "#e6dcff #8a6ad6 #3a2380", "#d29cff")
    art.clouds("#1a0a45", 0.35)
    art.ridge(410, 60, "#2a1466 #0a041f")
    art.figure("mayan-pyramid", 250, 410, 270, "#7a66b0 #241650", "#b98aff")
    art.glow(250, 300, 90, "#7dffc4")
    for x in (80, 420):
        art.glow(x, 320, 100, "#35f0a0")
        art.figure("fire-bowl", x, 345, 125, "#eaffd0 #3ee69a #1c3a55", "#7dffc4")


def fire_astro(art: Painting) -> None:
    art.sky("#12041c #4a0a26 #a3201a #2a0612", 700)
    art.clouds("#ff5a2a", 0.45, "0.007")
    art.sparks("#ffe9cf", 160, 1.8)
    art.rays(250, 325, "#ffb040", 32, 0.8)
    art.dial(250, 325, 178, "#ffd48a")
    art.disc(250, 325, 150, "#fff8cf #ffc23a #ff7a1a")
    art.figure("small-fire", 250, 318, 205, "#ff8a2a #d8261a #7a0c1c", "#fff6d0")
    art.disc(88, 222, 17, "#fff0d0 #ff8a4a")
    art.disc(400, 445, 24, "#ffc9a0 #d8321e")
    art.ridge(580, 45, "#2a0712 #0c0208")


def rock(art: Painting) -> None:
    art.sky("#1a2630 #5d7480 #c4ccc4 #58504c", 700)
    art.clouds("#10181f", 0.65)
    art.ridge(440, 80, "#55636b #1c2329")
    art.ridge(505, 30, "#1a1c22 #08080b")
    art.glow(285, 500, 170, "#ff5a14")
    art.shape("celebration-fire", 300, 215, 240, FLAME)
    art.disc(285, 345, 128, "#ffe066 #ff4a12")
    art.figure("stone-sphere", 285, 345, 280, "#7a7480 #3a3440 #5a2418", "#ff8a2a")
    art.shape("stone-sphere", 285, 345, 280, "#00000000 #ff5a1440")
    art.sparks("#ffab4a", 60)


def back(art: Painting) -> None:
    art.sky("#0b1233 #1c2a66 #0b1233", 700)
    art.clouds("#3c55b8", 0.35, "0.008")
    art.sparks("#dfe6ff", 120, 1.4)
    art.rays(250, 350, "#8ea6ff", 24, 0.45)
    art.dial(250, 350, 140, "#e2bd6b")
    art.figure("barbed-sun", 250, 345, 220, GOLD, "#6f86e8")
    art.add('<rect x="32" y="32" width="436" height="636" rx="16" fill="none" stroke="#e2bd6b" stroke-width="4"/>')


def playmat(art: Painting) -> None:
    """A 1280 by 720 table. Low in contrast and free of card-sized boxes, as a mat chosen for streaming would be."""
    art.sky("#4a3020 #5c3c26 #3f281a", 720)
    art.clouds("#24140b", 0.7, "0.002 0.16")
    outline = 'x="34" y="14" width="1212" height="692" rx="26"'
    art.add(f'<rect {outline} filter="url(#haze)"/><clipPath id="mat"><rect {outline}/></clipPath>')
    art.add('<g clip-path="url(#mat)">')
    art.sky("#16283f #1d4254 #172a44", 720)
    art.clouds("#2f7480", 0.36, "0.004")
    art.clouds("#43306b", 0.36, "0.003")
    art.glow(640, 360, 420, "#2f7280")
    art.sparks("#8fb2c4", 260, 0.7)
    for radius, opacity in ((92, 0.34), (290, 0.2), (520, 0.16)):
        art.dial(640, 360, radius, "#d9bd7c", opacity)
    art.shape("barbed-sun", 640, 357, 140, "#d9bd7c48")
    art.add('<path d="M60 360H515M765 360H1220" stroke="#d9bd7c" stroke-width="1.5" opacity="0.4"/></g>')
    art.add(f'<rect {outline} fill="none" stroke="#0e1622" stroke-width="7"/>')
    art.add(f'<rect {outline} fill="none" stroke="#8a7a55" stroke-width="2" stroke-dasharray="3 3"/>')


BY_FILE_STEM: dict[str, Callable[[Painting], None]] = {
    "bongar-the-recruiter": recruiter,
    "bongar-the-leader": leader,
    "bomb-supervisor-kire": kire,
    "bomber-osvak": osvak,
    "admirer-oiram": oiram,
    "sprinting-oreol": oreol,
    "finder-in-nasio": finder,
    "brito-the-assistant": brito,
    "accidental-explosion": explosion,
    "bongars-mark": mark,
    "monkey-slap": slap,
    "sacrifice-to-amade": sacrifice,
    "fire-astro": fire_astro,
    "slow-burn-rock": rock,
}
