"""The two ONNX models, set up to share a laptop with OBS."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import onnxruntime

from overlay_service.bundled import MODELS
from overlay_service.geometry import Grid
from overlay_service.pictures import Picture

CROP_WIDTH, CROP_HEIGHT = 64, 88
_BATCH = 8  # Larger batches fall out of the processor's cache, and onnxruntime never gives their memory back.


@dataclass(frozen=True, slots=True)
class Embedding:
    coarse: Grid  # A unit vector that forgives a rough cut.
    fine: Grid  # One that does not.
    face: float  # How likely the crop shows some card's face, and not a back, a mat or a hand.


def probability(logits: Grid) -> Grid:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


class Network:
    def __init__(self, name: str, threads: int) -> None:
        model = (MODELS / f"{name}.onnx").read_bytes()
        self.digest = hashlib.sha256(model).hexdigest()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def run(self, pictures: Sequence[Picture]) -> list[Grid]:
        """Each of the model's outputs, with one entry a picture. The pictures must be of one size."""
        batches = []
        for start in range(0, len(pictures), _BATCH):
            batch = np.stack(pictures[start : start + _BATCH]).transpose(0, 3, 1, 2)
            batches.append(self._session.run(None, {self._input: np.ascontiguousarray(batch, np.float32)}))
        return [np.concatenate(output) for output in zip(*batches, strict=True)]


class Embedder(Network):
    def __init__(self, threads: int) -> None:
        super().__init__("embedder", threads)

    def embed(self, crops: Sequence[Picture]) -> list[Embedding]:
        coarse, fine, face = (output.reshape(len(crops), -1) for output in self.run(crops))
        return [Embedding(*parts) for parts in zip(coarse, fine, probability(face[:, 0]).tolist(), strict=True)]
