"""A small SVG paintbox: skies, light, landscape and lit emblems, layered back to front."""

import math
import random
from collections.abc import Mapping
from itertools import pairwise

FILTERS = """
<filter id="relief" x="-20%" y="-20%" width="140%" height="140%" color-interpolation-filters="sRGB">
  <feGaussianBlur in="SourceAlpha" stdDeviation="5" result="height"/>
  <feDiffuseLighting in="height" surfaceScale="6" diffuseConstant="1.15" result="light">
    <feDistantLight azimuth="235" elevation="55"/></feDiffuseLighting>
  <feComposite in="light" in2="SourceGraphic" operator="arithmetic" k1="1.08"/>
  <feComposite in2="SourceAlpha" operator="in"/></filter>
<filter id="haze" x="-50%" y="-50%" width="200%" height="200%"><feGaussianBlur stdDeviation="16"/></filter>
"""


class Painting:
    def __init__(self, icons: Mapping[str, str], seed: str, width: int = 500, height: int = 700) -> None:
        self.width, self.height = width, height
        self._icons = icons
        self._random = random.Random(seed)
        self._layers: list[str] = []

    def svg(self) -> str:
        return f'<svg class="art" width="{self.width}" height="{self.height}">{FILTERS}{"".join(self._layers)}</svg>'

    def add(self, markup: str) -> None:
        self._layers.append(markup)

    def _gradient(self, colours: str) -> str:
        """A top-to-bottom paint from colours separated by spaces."""
        name, shades = f"paint{len(self._layers)}", colours.split()
        stops = "".join(
            f'<stop offset="{index / max(1, len(shades) - 1)}" stop-color="{shade}"/>'
            for index, shade in enumerate(shades)
        )
        self.add(f'<linearGradient id="{name}" x2="0.15" y2="1">{stops}</linearGradient>')
        return f"url(#{name})"

    def _fade(self, colour: str, x: float, y: float, radius: float) -> str:
        name = f"paint{len(self._layers)}"
        stops = "".join(
            f'<stop offset="{step / 5}" stop-color="{colour}" stop-opacity="{(1 - step / 5) ** 1.6}"/>'
            for step in range(6)
        )
        place = f'gradientUnits="userSpaceOnUse" cx="{x}" cy="{y}" r="{radius}"'
        self.add(f'<radialGradient id="{name}" {place}>{stops}</radialGradient>')
        return f"url(#{name})"

    def sky(self, colours: str, horizon: int = 500) -> None:
        self.add(f'<rect width="100%" height="100%" fill="{colours.split()[-1]}"/>')
        self.add(f'<rect width="100%" height="{horizon}" fill="{self._gradient(colours)}"/>')

    def clouds(self, colour: str, opacity: float, frequency: str = "0.005 0.016") -> None:
        name = f"clouds{len(self._layers)}"
        self.add(
            f'<filter id="{name}"><feTurbulence type="fractalNoise" baseFrequency="{frequency}" numOctaves="5" '
            f'seed="{self._random.randrange(999)}"/><feComponentTransfer><feFuncA type="linear" slope="3.2" '
            f'intercept="-1.4"/></feComponentTransfer><feComposite in="SourceGraphic" operator="in"/></filter>'
            f'<rect width="100%" height="100%" fill="{colour}" opacity="{opacity}" filter="url(#{name})"/>'
        )

    def glow(self, x: float, y: float, radius: float, colour: str) -> None:
        self.add(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{self._fade(colour, x, y, radius)}"/>')

    def disc(self, x: float, y: float, radius: float, colours: str) -> None:
        self.glow(x, y, radius * 2.1, colours.split()[-1])
        self.add(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{self._gradient(colours)}"/>')

    def rays(self, x: float, y: float, colour: str, count: int = 18, opacity: float = 0.6) -> None:
        wedges = ""
        for index in range(count):
            start = math.tau * (index + self._random.uniform(0, 0.3)) / count
            ends = (start, start + math.tau / count * self._random.uniform(0.2, 0.55))
            wedges += f"M{x},{y}" + "".join(f"L{x + 900 * math.cos(a)},{y + 900 * math.sin(a)}" for a in ends) + "Z"
        self.add(f'<path d="{wedges}" fill="{self._fade(colour, x, y, 620)}" opacity="{opacity}"/>')

    def dial(self, x: float, y: float, radius: float, colour: str, opacity: float = 0.8) -> None:
        """The graduated rings of an astrolabe."""
        for offset, width, dashes in ((0, 2, "none"), (8, 9, "0.25 1.75"), (16, 1.5, "none"), (24, 4, "12 3")):
            self.add(
                f'<circle cx="{x}" cy="{y}" r="{radius + offset}" fill="none" stroke="{colour}" pathLength="180" '
                f'stroke-width="{width}" stroke-dasharray="{dashes}" opacity="{opacity}"/>'
            )

    def ridge(self, y: float, roughness: float, colours: str, slope: float = 0, hanging: bool = False) -> None:
        """A mountain line by midpoint displacement, filled downwards, or upwards for a cave's roof."""
        heights = [y - slope, y + slope]
        for level in range(6):
            spread = roughness * 0.62**level
            finer = []
            for left, right in pairwise(heights):
                finer += [left, (left + right) / 2 + self._random.uniform(-spread, spread)]
            heights = [*finer, heights[-1]]
        line = " ".join(f"{self.width * index / 64:.0f},{height:.0f}" for index, height in enumerate(heights))
        edge = 0 if hanging else self.height
        self.add(f'<polygon points="0,{edge} {line} {self.width},{edge}" fill="{self._gradient(colours)}"/>')

    def sparks(self, colour: str, count: int, largest: float = 3) -> None:
        for _ in range(count):
            x, y = self._random.uniform(0, self.width), self._random.uniform(0, self.height)
            radius = 0.5 + largest * self._random.random() ** 3
            self.add(f'<circle cx="{x}" cy="{y}" r="{radius * 2.6}" fill="{colour}" opacity="0.16"/>')
            self.add(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}" opacity="0.9"/>')

    def _placed(self, icon: str, x: float, y: float, size: float, turn: float, mirror: bool) -> str:
        scale = size / 512
        move = f"translate({x} {y}) rotate({turn}) scale({-scale if mirror else scale} {scale}) translate(-256 -256)"
        shape = self._icons[icon].replace('fill="currentColor"', "")
        return f'<g transform="{move}" stroke-linejoin="round">{shape}</g>'

    def shape(
        self, icon: str, x: float, y: float, size: float, colours: str, turn: float = 0, mirror: bool = False
    ) -> None:
        """A flat emblem, for scenery."""
        self.add(f'<g fill="{self._gradient(colours)}">{self._placed(icon, x, y, size, turn, mirror)}</g>')

    def figure(
        self,
        icon: str,
        x: float,
        y: float,
        size: float,
        colours: str,
        rim: str = "#ffd98a",
        turn: float = 0,
        mirror: bool = False,
    ) -> None:
        """An inked, embossed and back-lit emblem, for the subject."""
        shape = self._placed(icon, x, y, size, turn, mirror)
        self.add(f'<g filter="url(#haze)" fill="{rim}" stroke="{rim}" stroke-width="30" opacity="0.6">{shape}</g>')
        self.add(f'<g fill="{rim}" stroke="{rim}" stroke-width="30">{shape}</g>')
        self.add(f'<g fill="#170b10" stroke="#170b10" stroke-width="21">{shape}</g>')
        self.add(f'<g filter="url(#relief)" fill="{self._gradient(colours)}">{shape}</g>')
