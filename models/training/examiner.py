"""Train the examiner, the larger network that decides doubtful cards and teaches the embedder.

python -m models.training.examiner WORK_DIR
"""

from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from .art import Stock
from .detector import convolution
from .loop import optimise, options
from .matching import CHANNELS, Batches, face_loss, levelled, match_loss, weighted_grid
from .muon import Muon

STEPS = 8200


def _pretrained(weights: dict[str, Any], layer: str, norm: str, stride: int = 1) -> nn.Module:
    """One of ResNet-18's convolutions, with its batch normalisation folded in."""
    kernel = weights[f"{layer}.weight"]
    gain = weights[f"{norm}.weight"] / torch.sqrt(weights[f"{norm}.running_var"] + 1e-5)
    folded = nn.Conv2d(kernel.shape[1], kernel.shape[0], kernel.shape[2], stride, kernel.shape[2] // 2)
    bias = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * gain
    folded.load_state_dict({"weight": kernel * gain.view(-1, 1, 1, 1), "bias": bias})
    return folded


class ResNetBlock(nn.Module):
    def __init__(self, weights: dict[str, Any], name: str, stride: int = 1) -> None:
        super().__init__()
        self.first = _pretrained(weights, f"{name}.conv1", f"{name}.bn1", stride)
        self.second = _pretrained(weights, f"{name}.conv2", f"{name}.bn2")
        shortcut = (f"{name}.downsample.0", f"{name}.downsample.1")
        self.shortcut = _pretrained(weights, *shortcut, stride) if stride > 1 else nn.Identity()

    def forward(self, features: Any) -> Any:
        return torch.relu(self.second(torch.relu(self.first(features))) + self.shortcut(features))


class Examiner(nn.Module):
    """64x88 BGR crops to a coarse 6x4 grid, a fine 11x8 one, and the log odds that a card's face is there at all."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
        weights["conv1.weight"] = weights["conv1.weight"].flip(1)  # Trained on RGB.
        self.stem = nn.Sequential(
            _pretrained(weights, "conv1", "bn1", 2),
            nn.MaxPool2d(3, 2, 1),
            nn.ReLU(),
            ResNetBlock(weights, "layer1.0"),
            ResNetBlock(weights, "layer1.1"),
        ).requires_grad_(False)
        self.tuned = ResNetBlock(weights, "layer2.0", 2)
        self.mix = nn.Sequential(nn.BatchNorm2d(128 + 64 + 3), convolution(128 + 64 + 3, 96, size=1))
        self.context = convolution(96, 96, 2)
        self.fine = nn.Conv2d(128 + 64 + 3 + 96, CHANNELS + 1, 1)
        self.coarse = nn.Conv2d(128 + 64 + 3 + 96, CHANNELS + 1, 1)
        self.face = nn.Sequential(convolution(96, 32, size=1), nn.Flatten(), nn.Linear(32 * 6 * 4, 1))

    def forward(self, crops: Any) -> tuple[Any, Any, Any]:
        crops = levelled(crops)
        early = self.stem(crops)
        parts = [self.tuned(early), functional.avg_pool2d(early, 3, 2, 1), functional.avg_pool2d(crops, 8)]
        features = self.mix[0](torch.cat(parts, 1))
        mixed = self.mix[1](features)
        fine = self.fine(torch.cat([features, mixed], 1))
        context = self.context(mixed)
        coarse = self.coarse(torch.cat([functional.avg_pool2d(features, 3, 2, 1), context], 1))
        return weighted_grid(coarse), weighted_grid(fine), self.face(context)[:, 0]


def main() -> None:
    chosen = options(STEPS)
    rng = np.random.default_rng(chosen.seed)
    batches = Batches(rng, Stock.load(chosen.work_dir), aligned_share=0.75, either_way_up=False)
    network = Examiner().to(memory_format=torch.channels_last)

    def losses() -> dict[str, Any]:
        batch = batches.draw()
        coarse, fine, face = network(batch.crops)
        return {
            "coarse": 0.5 * match_loss(coarse, torch.ones_like(batch.aligned)),
            "fine": match_loss(fine, batch.aligned),
            "face": face_loss(face, batch.worded),
        }

    fresh = [network.mix[1][0].weight, network.context[0].weight]
    tuned = [weight for weight in network.tuned.parameters() if weight.ndim == 4]
    taken = {id(weight) for weight in fresh + tuned}
    others = [weight for weight in network.parameters() if weight.requires_grad and id(weight) not in taken]
    optimisers = [Muon(fresh, 0.008, 0.02), Muon(tuned, 0.002, 0), torch.optim.AdamW(others, 2e-3)]
    optimise(network, optimisers, losses, chosen.steps, chosen.work_dir / "examiner.pt")


if __name__ == "__main__":
    main()
