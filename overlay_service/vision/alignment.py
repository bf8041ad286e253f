"""Fitting a known card's picture to a rough outline: a slide at quarter size, then Lucas-Kanade steps."""

import math
from functools import cache
from itertools import product

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from overlay_service.geometry import Grid, Quad
from overlay_service.pictures import Picture
from overlay_service.vision.crops import Patch
from overlay_service.vision.networks import CROP_HEIGHT, CROP_WIDTH

THUMBNAIL_SIZE = (CROP_WIDTH // 2, CROP_HEIGHT // 2)

# Positions are a crop's pixels, counted from its centre. A pose is the 2x3 matrix from the card's to the outline's.
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32) * np.array(THUMBNAIL_SIZE, np.float32)
_MARGIN_PX = 16
_INSET_PX = 4  # Borders differ between printings and hide in sleeves, so only the inside is fitted.
_SCALES = (0.84, 0.92, 1.0, 1.08)  # A sleeve or a toploader makes the card smaller than its outline.
_SHEARED = product((0.86, 0.94), (-0.08, 0.08), (-0.13, 0.13))  # As a tilted camera shows a card that lies askew.
_TRIALS = (*product(_SCALES, (-0.16, 0.0, 0.16), (0.0,)), *_SHEARED)  # Scale, turn and shear.
_STEPS = {4: 4, 2: 6}  # At most, by how many of the crop's pixels one pixel of the level spans.
_SETTLED_PX = 0.12  # Of the level.
_MOST_DISTORTION = 0.35
_SLIDE_COST, _STIFFNESS = 0.06, 0.08
_STRIP = 0.42
_LEAST_GAIN = 0.35  # A wrong card hardly correlates, and would take wild steps.
_TO_OPPONENTS = np.array([[0.11, 0.59, 0.3], [-0.12, -0.63, 0.75], [0.75, -0.5, -0.25]], np.float32)
_UNMOVED = np.eye(2, 3)
_ANY_AFFINE = np.eye(6, dtype=np.float32)
_RIGID = np.array([[0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 1], [0, -1, 0, 1, 0, 0]], np.float32)
_STRETCH_AND_SHEAR = np.array([[1, 0, 0, 0, -1, 0], [0, 1, 0, 1, 0, 0]], np.float32)
_DISTORTION = _STRETCH_AND_SHEAR.T @ _STRETCH_AND_SHEAR / 2
_ARM_PX = np.array([30, 30, 1, 30, 30, 1], np.float32)  # How far a unit of each parameter moves a typical pixel.


def _halved(values: Grid) -> Grid:
    return cv2.resize(values, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _detail(picture: Picture) -> Grid:
    """Edges and blobs at an even contrast, with the light taken out."""
    channels = cv2.transform(picture.astype(np.float32), _TO_OPPONENTS)
    band = cv2.GaussianBlur(channels, (3, 3), 0.6) - cv2.blur(channels, (5, 5))
    energy = cv2.blur(cv2.transform(band * band, np.ones((3, 3), np.float32)), (7, 7))
    return np.asarray(band / (np.sqrt(np.abs(energy)) + 3))


def _levels(half_size: Picture) -> dict[int, Grid]:
    return {4: _detail(_halved(half_size)), 2: _detail(half_size)}


@cache
def _positions(span: int, inset_px: int) -> Grid:
    """Of each pixel of a level: rows, columns, then x and y."""
    x, y = (np.arange(inset_px + span / 2, side - inset_px, span) - side / 2 for side in (CROP_WIDTH, CROP_HEIGHT))
    return np.dstack(np.meshgrid(x, y)).astype(np.float32)


@cache
def _levers(span: int) -> Grid:
    x, y = np.repeat(_positions(span, _INSET_PX).reshape(-1, 2), 3, axis=0).T
    return np.asarray(np.array([x, y, np.ones_like(x)]) / _ARM_PX[:3, None])


@cache
def _trials() -> tuple[Grid, Grid]:
    """The scaled and turned poses that are slid about, and where each of their pixels comes from in a template."""
    poses = np.array(
        [
            scale
            * np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
            @ [[1, shear], [shear, 1]]
            for scale, turn, shear in _TRIALS
        ]
    )
    sources = np.vstack([_positions(4, 0) @ np.linalg.inv(pose).T for pose in poses])
    return poses, ((sources - _positions(4, _INSET_PX)[0, 0]) / 4).astype(np.float32)


@cache
def _slide_costs() -> Grid:
    """The correlation that each trial and shift must gain to be preferred to the outline as it is."""
    shifts = np.square(np.linspace(-1, 1, _MARGIN_PX // 2 + 1))
    trials = [((scale - 0.97) / 0.16) ** 2 + (turn / 0.2) ** 2 + (shear / 0.15) ** 2 for scale, turn, shear in _TRIALS]
    return np.asarray(_SLIDE_COST * np.add.outer(trials, np.add.outer(shifts, shifts).ravel()), np.float32)


class _Level:
    def __init__(self, detail: Grid, span: int) -> None:
        inside = np.s_[_INSET_PX // span : -_INSET_PX // span, _INSET_PX // span : -_INSET_PX // span]
        self.picture = np.ascontiguousarray(detail[inside])
        self.values = self.picture.ravel()
        slopes = (cv2.Sobel(detail, -1, *way, ksize=1, scale=0.5 / span)[inside].ravel() for way in ((1, 0), (0, 1)))
        self.slopes = np.vstack([slope * _levers(span) for slope in slopes])  # By each of the pose's six parameters.


class Template:
    def __init__(self, thumbnail: Picture) -> None:
        self.levels = {span: _Level(detail, span) for span, detail in _levels(thumbnail).items()}
        poses, sources = _trials()
        trials = cv2.remap(self.levels[4].picture, sources, None, cv2.INTER_LINEAR).reshape(len(poses), -1)
        self.trials = trials / np.sqrt(np.einsum("ij,ij->i", trials, trials) + 1e-6)[:, None]


class Surroundings:
    """A rough outline with a margin round it, in which known cards are looked for."""

    def __init__(self, patch: Patch, quad: Quad) -> None:
        self._levels = _levels(_halved(patch.cut(quad, _MARGIN_PX)))
        self._shown: dict[int, Grid] = {}
        self._is_strip = False  # So little shows that it cannot say how large the rest is.
        if (shown := patch.shown(quad, _MARGIN_PX)) is not None:
            self._is_strip = shown[_MARGIN_PX:-_MARGIN_PX, _MARGIN_PX:-_MARGIN_PX].mean() < _STRIP
            for span in (2, 4):
                shown = _halved(shown)
                self._shown[span] = cv2.merge([shown] * 3)
                self._levels[span] *= self._shown[span]
        windows = sliding_window_view(self._levels[4], (CROP_HEIGHT // 4, CROP_WIDTH // 4, 3))
        self._shifts = len(windows)
        self._windows = windows.reshape(self._shifts**2, -1)
        self._contrast = math.sqrt(float(np.square(self._windows[len(self._windows) // 2]).sum()))
        self._to_picture = cv2.getPerspectiveTransform(_CORNERS, quad.astype(np.float32))

    def fit(self, template: Template) -> tuple[Quad, float]:
        """Where that card's corners would be, if it is the one that lies here, and how well it then correlates."""
        starts = [self._slide(template)]
        if self._is_strip:  # Too little shows for the slide to be trusted.
            starts.append(_UNMOVED)
        pose, correlation = max((self._settle(template, start) for start in starts), key=lambda fit: fit[1])
        corners = _CORNERS @ pose[:, :2].T + pose[:, 2]
        return np.asarray(cv2.perspectiveTransform(corners[None], self._to_picture)[0], np.float32), correlation

    def _settle(self, template: Template, pose: Grid) -> tuple[Grid, float]:
        correlation = 0.0
        for span, level in template.levels.items():
            refined, correlation = self._refine(level, span, pose)
            pose = refined if np.abs(refined - _UNMOVED)[:, :2].max() < _MOST_DISTORTION else pose
        return pose, correlation

    def _slide(self, template: Template) -> Grid:
        poses, _ = _trials()
        scores = template.trials @ self._windows.T - _slide_costs() * self._contrast
        if self._is_strip:
            scores[[scale != 1 for scale, _, _ in _TRIALS]] = -np.inf
        trial, shift = divmod(int(scores.argmax()), len(self._windows))
        down, across = divmod(shift, self._shifts)
        return np.column_stack([poses[trial], (4 * across - _MARGIN_PX, 4 * down - _MARGIN_PX)])

    def _refine(self, level: _Level, span: int, pose: Grid) -> tuple[Grid, float]:
        """Inverse compositional, so the template's slopes serve every step."""
        scene, size = self._levels[span], level.picture.shape[1::-1]
        left, top = _positions(span, _INSET_PX)[0, 0].tolist()
        from_pixels = np.array([[span, 0, left], [0, span, top], [0, 0, 1]]) / span
        middle = np.array([[0, 0, scene.shape[1] - 1], [0, 0, scene.shape[0] - 1]]) / 2

        def warped(values: Grid) -> Grid:
            warp = pose @ from_pixels + middle
            return cv2.warpAffine(values, warp, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP).ravel()

        freedoms, known, slopes = _ANY_AFFINE, level.values, level.slopes
        if self._shown:
            shown = warped(self._shown[span])
            freedoms = _RIGID if self._is_strip else _ANY_AFFINE
            known, slopes = known * shown, freedoms @ slopes * shown
        normal, energy = slopes @ slopes.T, float(known @ known) + 1e-6
        stiffness, solver = freedoms @ _DISTORTION * (normal.trace() / len(normal)), None
        for _ in range(_STEPS[span]):
            seen = warped(scene)
            gain = float(seen @ known) / energy
            correlation = gain * math.sqrt(energy / (float(seen @ seen) + 1e-6))
            if solver is None:  # The weaker the likeness, the less it may pull the card out of shape.
                stiffness *= _STIFFNESS * (1 / max(correlation, 0.25) ** 2 - 1)
                damping = np.eye(len(normal)) * (0.01 * normal.trace() / len(normal) + 1e-3)
                solver = freedoms.T @ cv2.invert(normal + stiffness @ freedoms.T + damping, flags=cv2.DECOMP_LU)[1]
            strain = stiffness @ (pose.ravel() * _ARM_PX)
            step = solver @ (slopes @ (seen / max(gain, _LEAST_GAIN) - known) + strain)
            pose = pose - pose[:, :2] @ (step / _ARM_PX).reshape(2, 3)
            if step @ step < (_SETTLED_PX * span) ** 2:
                break
        return pose, correlation
