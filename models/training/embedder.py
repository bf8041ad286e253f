"""Train the embedder, the small network that sees every crop. It needs the examiner's checkpoint.

python -m models.training.embedder WORK_DIR
"""

from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from .art import Stock
from .detector import Residual, convolution
from .examiner import Examiner
from .loop import optimise, options
from .matching import CHANNELS, Batches, face_loss, levelled, match_loss, weighted_grid
from .muon import Muon

STEPS = 6500
TAUGHT_A_STEP = 20  # The teacher costs more than the pupil, so it sees only some of the crops.


class Embedder(nn.Module):
    """64x88 BGR crops to a 6x4 grid of descriptors, and the log odds that a card's face is there at all."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 32, 4, size=6), Residual(32), convolution(32, 64, 2), Residual(64), Residual(64)
        )
        self.mix = convolution(64, 96, size=1)
        self.context = convolution(64, 80, 2)
        self.coarse = nn.Conv2d(96 + 80, CHANNELS + 1, 1)
        self.face = nn.Sequential(convolution(80, 32, size=1), nn.Flatten(), nn.Linear(32 * 6 * 4, 1))
        self.fine = nn.Conv2d(96, CHANNELS + 1, 1)  # Only for imitating the examiner in detail.

    def describe(self, crops: Any) -> tuple[Any, Any, Any]:
        features = self.body(levelled(crops))
        mixed, context = self.mix(features), self.context(features)
        coarse = self.coarse(torch.cat([functional.avg_pool2d(mixed, 3, 2, 1), context], 1))
        return weighted_grid(coarse), self.face(context)[:, 0], mixed

    def forward(self, crops: Any) -> tuple[Any, Any]:
        return self.describe(crops)[:2]


def main() -> None:
    chosen = options(STEPS)
    rng = np.random.default_rng(chosen.seed)
    batches = Batches(rng, Stock.load(chosen.work_dir), aligned_share=0.4, either_way_up=True)
    network, teacher = (part.to(memory_format=torch.channels_last) for part in (Embedder(), Examiner()))
    teacher.load_state_dict(torch.load(chosen.work_dir / "examiner.pt")["network"])
    teacher.eval().requires_grad_(False)

    def losses() -> dict[str, Any]:
        batch = batches.draw()
        coarse, face, mixed = network.describe(batch.crops)
        # Alone, it learns the generator's colours. The examiner's pretrained layers know what real pictures share.
        taught = torch.randperm(len(coarse))[:TAUGHT_A_STEP]
        grids = zip(
            (coarse[taught], weighted_grid(network.fine(mixed[taught]))), teacher(batch.crops[taught]), strict=False
        )
        return {
            "coarse": match_loss(coarse, torch.ones_like(batch.aligned)),
            "face": face_loss(face, batch.worded),
            "imitation": 8 * sum(1 - (own * taught).sum((1, 2, 3)).mean() for own, taught in grids),
        }

    hidden = [weight for part in (network.body, network.mix, network.context) for weight in part.parameters()]
    hidden = [weight for weight in hidden if weight.ndim == 4]
    others = [weight for weight in network.parameters() if not any(weight is taken for taken in hidden)]
    optimisers = [Muon(hidden, 0.012, 0.03), torch.optim.AdamW(others, 3e-3)]
    optimise(network, optimisers, losses, chosen.steps, chosen.work_dir / "embedder.pt")


if __name__ == "__main__":
    main()
