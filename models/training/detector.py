"""Train the detector: every cell that shows a card votes for that card's whole rectangle.

python -m models.training.detector WORK_DIR
"""

from collections import deque
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from .art import Stock
from .loop import optimise, options
from .muon import Muon
from .paint import Floats, Pixels, Rng
from .scenes import ARM, CARD, COS2, COS4, COVERED, FACE_DOWN, HELD, LENGTH, SIN2, SIN4, SPREAD, SceneMaker, X, Y

STEPS = 24_000
BATCH = 8
NEW_SCENES_A_STEP = 1.4  # Drawing a scene costs more than learning from it, so each is used several times.


def convolution(inputs: int, outputs: int, stride: int = 1, size: int = 3, dilation: int = 1) -> nn.Module:
    padding = (size - 1) // 2 * dilation
    layer = nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, channels: int, dilation: int = 1) -> None:
        super().__init__()
        self.branch = convolution(channels, channels, dilation=dilation)

    def forward(self, features: Any) -> Any:
        return features + self.branch(features)


class Detector(nn.Module):
    """BGR values of 0 to 255, sides a multiple of 32, to one vote for each 8x8 cell."""

    def __init__(self) -> None:
        super().__init__()
        # A wide stride-4 first layer: on a CPU, maps at half size cost far more than their arithmetic.
        self.fine = nn.Sequential(convolution(3, 32, 4, size=6), convolution(32, 48, 2), Residual(48))
        self.middle = nn.Sequential(convolution(48, 80, 2), Residual(80), Residual(80))
        self.coarse = nn.Sequential(convolution(80, 96, 2), Residual(96), Residual(96), nn.Conv2d(96, 80, 1))
        self.middle_up = nn.Sequential(Residual(80), Residual(80), nn.Conv2d(80, 48, 1))
        self.fine_up = nn.Sequential(Residual(48), Residual(48), convolution(48, 64, size=1))
        self.votes = nn.Conv2d(64, SPREAD + 1, 1)

    def forward(self, picture: Any) -> Any:
        fine = self.fine(picture / 64 - 2)
        middle = self.middle(fine)
        middle = self.middle_up(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        return self.votes(self.fine_up(fine + functional.interpolate(middle, scale_factor=2.0)))


def _mirrored(rng: Rng, picture: Pixels, targets: Floats) -> tuple[Pixels, Floats]:
    targets = targets.astype(np.float32)
    if rng.random() < 0.5:
        picture, targets = picture[:, ::-1], targets[:, :, ::-1]
        targets[[X, SIN2, SIN4]] *= -1
    if rng.random() < 0.5:
        picture, targets = picture[::-1], targets[:, ::-1]
        targets[[Y, SIN2, SIN4]] *= -1
    if rng.random() < 0.5:
        picture, targets = picture.transpose(1, 0, 2), targets.transpose(0, 2, 1)
        targets[[X, Y]] = targets[[Y, X]]
        targets[[COS2, SIN4]] *= -1
    return picture, targets


def vote_losses(votes: Any, targets: Any) -> dict[str, Any]:
    on_card = targets[:, CARD] > 0
    classes = functional.binary_cross_entropy_with_logits(votes[:, :X], targets[:, :X], reduction="none")
    said, true = votes.permute(0, 2, 3, 1)[on_card], targets.permute(0, 2, 3, 1)[on_card]
    flags = classes.permute(0, 2, 3, 1)[on_card]
    # The sliver of a tucked card says little about its rectangle, and must not drown the cards on top.
    weight = (1 - 0.35 * true[:, COVERED]) * (1 - 0.6 * true[:, HELD])
    weight = weight / weight.sum().clamp(min=1)
    error = functional.smooth_l1_loss(said[:, :SPREAD], true, beta=0.03, reduction="none")
    miss = error[:, X:LENGTH].sum(1)
    return {
        "card": 3 * classes[:, CARD].mean(),
        "arm": 1.5 * classes[:, ARM].mean(),
        "flags": 0.5 * flags[:, [FACE_DOWN, HELD, COVERED]].sum() / max(1, len(flags)),
        "centre": 2 * weight @ miss,
        "spread": 0.15 * weight @ (said[:, SPREAD] - torch.log(miss.detach() + 0.02)).abs(),
        "size": 2 * weight @ error[:, LENGTH:COS2].sum(1),
        "long_side": 0.5 * weight @ error[:, COS2:COS4].sum(1),
        "angle": 0.7 * weight @ error[:, COS4:].sum(1),
    }


def main() -> None:
    chosen = options(STEPS)
    rng = np.random.default_rng(chosen.seed)
    maker = SceneMaker(rng, Stock.load(chosen.work_dir))
    pool = deque((maker.scene() for _ in range(400)), maxlen=10_000)
    network = Detector().to(memory_format=torch.channels_last)

    def losses() -> dict[str, Any]:
        pool.extend(maker.scene() for _ in range(rng.poisson(NEW_SCENES_A_STEP)))
        batch = [_mirrored(rng, *pool[index]) for index in rng.integers(len(pool), size=BATCH)]
        pictures = torch.from_numpy(np.ascontiguousarray([picture for picture, _ in batch])).permute(0, 3, 1, 2)
        lit = pictures * (0.87 + 0.26 * torch.rand(BATCH, 3, 1, 1))
        return vote_losses(network(lit), torch.from_numpy(np.stack([targets for _, targets in batch])))

    hidden = {name: weight for name, weight in network.named_parameters() if weight.ndim == 4 and "votes" not in name}
    others = [weight for name, weight in network.named_parameters() if name not in hidden]
    optimisers = [Muon(list(hidden.values()), 0.012, 0.03), torch.optim.AdamW(others, 3e-3, weight_decay=0)]
    optimise(network, optimisers, losses, chosen.steps, chosen.work_dir / "detector.pt")


if __name__ == "__main__":
    main()
