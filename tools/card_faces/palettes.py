"""The colours that the tables in tables/ choose from."""

from typing import NamedTuple


class Palette(NamedTuple):
    sky: str  # Top to horizon.
    light: str
    far: str
    ground: str
    deep: str  # For plates and shadows, so dark enough to carry white lettering.
    pale_paper: bool


PALETTES = {
    "noon": Palette("#1478cf #7fd0f5 #f2fbff", "#ffffff", "#6aa9c4", "#a5d63f #2f7d2a", "#124a86", True),
    "dawn": Palette("#f07a9a #ffc0a8 #fff2cf", "#fffdf0", "#d9789a", "#7a3468 #35143c", "#6b1f52", True),
    "gold": Palette("#fff08a #f5b93a #e07a1e", "#fffdf0", "#c2661f", "#5c2410 #1e0a08", "#5c2a0c", True),
    "sand": Palette("#1e8f9c #a8dcc8 #fdeec0", "#fffbe6", "#d99a52", "#f8dc9a #d9a256", "#6b4218", True),
    "snow": Palette("#1b2a55 #5a7fb8 #cfe2f5", "#ffffff", "#7f9cc7", "#ffffff #b9d2ee", "#1b2a55", True),
    "mint": Palette("#eaffe0 #7ff0d0 #14b0b4", "#ffffff", "#16909c", "#0b6a74 #05303f", "#07505c", True),
    "lime": Palette("#fbffd0 #cdec6a #6cb83a", "#ffffff", "#4a9a3a", "#1f6428 #0a2c14", "#1c5420", True),
    "mist": Palette("#f6f4ee #d0d4d6 #94a0aa", "#ffffff", "#76848f", "#39434e #151a21", "#2c353f", True),
    "lilac": Palette("#f8eeff #cfb0f5 #9468d9", "#ffffff", "#7f5ac4", "#efe2ff #b79ae6", "#43237f", True),
    "dusk": Palette("#24104a #a8388a #ffa070", "#ffe9c9", "#7a2c78", "#2a0f44 #12061f", "#34124f", False),
    "night": Palette("#04071c #101f58 #2c4fa0", "#e6efff", "#16275f", "#0a1233 #03050f", "#0c1640", False),
    "ember": Palette("#1c030a #9c1217 #ff7a1c", "#ffd35c", "#6e0f10", "#2a060a #120205", "#4a0a0e", False),
    "wood": Palette("#02140f #0a4a34 #27a866", "#e9ffa6", "#0b5236", "#06281c #010b08", "#07301f", False),
    "sea": Palette("#35c9d9 #0a6a96 #052448", "#d0fff8", "#084468", "#052c4a #020f22", "#05304f", False),
    "storm": Palette("#10151c #39485a #8a9aa4", "#fff7c2", "#36424f", "#1a1f28 #08090d", "#1b222c", False),
    "void": Palette("#08031a #2c1170 #7a3ae0", "#e6c9ff", "#2a1466", "#160938 #06020f", "#200d52", False),
    "rose": Palette("#ff5a7a #c4124a #4a0624", "#ffe0e0", "#7a0c34", "#33051a #14020a", "#5c0828", False),
    "rust": Palette("#1f120a #6b3a16 #d9913a", "#ffe6a8", "#7a4418", "#e8b45c #9c5a1e", "#38200e", False),
}

# What a subject is made of, from its lit top to its foot.
MATERIALS = {
    "gold": "#fff3bd #f0b63a #a3600f",
    "fire": "#fff0a8 #ff9a24 #e0341a",
    "red": "#ff9a80 #e02a2e #8a0f1c",
    "pink": "#ffe0ee #ff7ab0 #c42a78",
    "violet": "#e6d0ff #9a62e6 #4f2aa0",
    "blue": "#c9ecff #3f96f0 #1a44a8",
    "teal": "#d5fff4 #2ed6b0 #0c7f7a",
    "green": "#dcff9a #5cc23a #1c7030",
    "brown": "#f0c48f #b0703a #66361a",
    "ivory": "#ffffff #f6ecd6 #c9b48f",
    "steel": "#ffffff #b9c6d6 #62728c",
    "black": "#7f84a0 #3c3c55 #22202f",
}
