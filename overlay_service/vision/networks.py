"""The ONNX models, and the embedder's output."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from overlay_service.bundled import MODELS
from overlay_service.geometry import Grid
from overlay_service.pictures import Picture
from overlay_service.vision.providers import Provider, open_session, provider_of

CROP_WIDTH, CROP_HEIGHT = 64, 88
_BATCH = 8  # Larger batches fall out of the processor's cache, and onnxruntime never gives their memory back.


@dataclass(frozen=True, slots=True)
class Embedding:
    grid: Grid  # Local descriptors, as rows, columns and channels. The whole has unit length.
    face: float  # How likely the crop shows some card's face, and not a back, a mat or a hand.


def probability(logits: Grid) -> Grid:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


class Network:
    def __init__(self, name: str, threads: int, provider: Provider) -> None:
        model = (MODELS / f"{name}.onnx").read_bytes()
        self.digest = hashlib.sha256(model).hexdigest()[:12]
        self._session = open_session(model, threads, provider)
        [fed] = self._session.get_inputs()
        self._input, self._takes_bytes = fed.name, fed.type == "tensor(uint8)"

    @property
    def provider(self) -> Provider:
        return provider_of(self._session)

    def run(self, pictures: Sequence[Picture]) -> list[Grid]:
        """Each of the model's outputs, with one entry a picture. The pictures must be of one size."""
        batches = []
        for start in range(0, len(pictures), _BATCH):
            batch = np.array(pictures[start : start + _BATCH])
            batch = batch if self._takes_bytes else np.ascontiguousarray(batch.transpose(0, 3, 1, 2), np.float32)
            batches.append(self._session.run(None, {self._input: batch}))
        return batches[0] if len(batches) == 1 else [np.concatenate(output) for output in zip(*batches, strict=True)]


class CropNetwork(Network):
    def embed(self, crops: Sequence[Picture]) -> list[Embedding]:
        grids, faces = self.run(crops)
        return [Embedding(*parts) for parts in zip(grids, probability(faces).tolist(), strict=True)]


class Embedders:
    def __init__(self, threads: int, provider: Provider = Provider.CPU) -> None:
        self.coarse = CropNetwork("embedder", threads, provider)  # Quick, and forgives a rough cut.
        self.fine = CropNetwork("examiner", threads, provider)  # Six times the work, for an upright, aligned crop.
        self.digest = self.coarse.digest + self.fine.digest
