"""Train the embedder: two grids of weighted local descriptors, so that a die spoils only its own cells.

python -m models.training.embedder WORK_DIR
"""

from collections import deque
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from .art import Stock
from .crops import family_pairs, no_face
from .detector import convolution
from .loop import optimise, options
from .muon import Muon

STEPS = 6000
FAMILY_SIZE, FAMILIES_A_STEP, NEW_FAMILIES_A_STEP = 12, 4, 1.5
NO_FACES_A_STEP, NEW_NO_FACES_A_STEP = 10, 2
COARSE_CHANNELS, FINE_CHANNELS = 24, 24
NO_MATCH = 0.45  # Trained as the line between "this card" and "none of these".
MARGIN, SHARPNESS = 0.1, 20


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


def _weighted_grid(cells: Any) -> Any:
    """Unit descriptors, each scaled by its own learned weight; laid out as batch, row, column, channel."""
    grid = functional.normalize(cells[:, 1:], dim=1) * torch.sigmoid(cells[:, :1])
    return (grid / torch.sqrt(grid.square().sum((1, 2, 3), keepdim=True) + 1e-8)).permute(0, 2, 3, 1)


class Embedder(nn.Module):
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
        self.fine = nn.Conv2d(128 + 64 + 3 + 96, FINE_CHANNELS + 1, 1)
        self.coarse = nn.Conv2d(128 + 64 + 3 + 96, COARSE_CHANNELS + 1, 1)
        self.face = nn.Sequential(convolution(96, 32, size=1), nn.Flatten(), nn.Linear(32 * 6 * 4, 1))

    def forward(self, crops: Any) -> tuple[Any, Any, Any]:
        means = crops.mean((2, 3), keepdim=True)
        # Most of the light's colour goes; a little stays, because some cards differ in nothing but colour.
        centred = crops - 0.8 * means - 0.2 * means.mean(1, keepdim=True)
        levelled = centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 4)
        early = self.stem(levelled)
        parts = [self.tuned(early), functional.avg_pool2d(early, 3, 2, 1), functional.avg_pool2d(levelled, 8)]
        features = self.mix[0](torch.cat(parts, 1))
        mixed = self.mix[1](features)
        fine = self.fine(torch.cat([features, mixed], 1))
        context = self.context(mixed)
        coarse = self.coarse(torch.cat([functional.avg_pool2d(features, 3, 2, 1), context], 1))
        return _weighted_grid(coarse), _weighted_grid(fine), self.face(context)[:, 0]


def match_loss(grids: Any, counted: Any) -> Any:
    """The right scan must beat the others and the no-match line; without it, the line must win."""
    scans, seen, no_faces = grids.flatten(1).split([len(counted), len(counted), NO_FACES_A_STEP])
    similarity, right = seen @ scans.T, torch.eye(len(scans))
    line = torch.full((len(scans), 1), NO_MATCH)
    present = torch.cat([similarity - MARGIN * right, line], 1) * SHARPNESS
    absent = torch.cat([similarity - 9 * right, line], 1) * SHARPNESS
    losses = -present.log_softmax(1).diagonal() - 0.5 * absent.log_softmax(1)[:, -1]
    mistaken = functional.softplus((no_faces @ scans.T - NO_MATCH + MARGIN) * SHARPNESS).sum(1)
    return losses[counted].mean() + 0.3 * mistaken.mean()


def face_loss(log_odds: Any) -> Any:
    _, seen = log_odds[:-NO_FACES_A_STEP].chunk(2)
    return 0.3 * (functional.softplus(-seen).mean() + functional.softplus(log_odds[-NO_FACES_A_STEP:]).mean())


def main() -> None:
    chosen = options(STEPS)
    rng = np.random.default_rng(chosen.seed)
    stock = Stock.load(chosen.work_dir)
    pool = deque((family_pairs(rng, stock, FAMILY_SIZE) for _ in range(60)), maxlen=3000)
    no_faces = deque((no_face(rng, stock) for _ in range(200)), maxlen=6000)
    network = Embedder().to(memory_format=torch.channels_last)

    def losses() -> dict[str, Any]:
        pool.extend(family_pairs(rng, stock, FAMILY_SIZE) for _ in range(rng.poisson(NEW_FAMILIES_A_STEP)))
        pairs = [pair for index in rng.choice(len(pool), FAMILIES_A_STEP, replace=False) for pair in pool[index]]
        no_faces.extend(no_face(rng, stock) for _ in range(NEW_NO_FACES_A_STEP))
        others = [no_faces[index] for index in rng.integers(len(no_faces), size=NO_FACES_A_STEP)]
        crops = np.stack([pair.scan for pair in pairs] + [pair.seen for pair in pairs] + others)
        crops = crops[..., rng.permutation(3)] if rng.random() < 0.5 else crops
        crops = crops[:, :, ::-1] if rng.random() < 0.5 else crops
        coarse, fine, face = network(torch.from_numpy(np.ascontiguousarray(crops)).permute(0, 3, 1, 2).float())
        aligned = torch.tensor([pair.aligned for pair in pairs])
        return {
            "coarse": match_loss(coarse, torch.ones_like(aligned)),
            "fine": match_loss(fine, aligned),
            "face": face_loss(face),
        }

    fresh = [network.mix[1][0].weight, network.context[0].weight]
    tuned = [weight for weight in network.tuned.parameters() if weight.ndim == 4]
    taken = {id(weight) for weight in fresh + tuned}
    others = [weight for weight in network.parameters() if weight.requires_grad and id(weight) not in taken]
    optimisers = [Muon(fresh, 0.008, 0.02), Muon(tuned, 0.002, 0), torch.optim.AdamW(others, 2e-3)]
    optimise(network, optimisers, losses, chosen.steps, chosen.work_dir / "embedder.pt")


if __name__ == "__main__":
    main()
