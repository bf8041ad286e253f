"""The two ONNX models, set up to share a laptop with OBS."""

import hashlib
from collections.abc import Sequence

import numpy as np
import onnxruntime

from overlay_service.bundled import MODELS
from overlay_service.geometry import Grid
from overlay_service.pictures import Picture

CROP_WIDTH, CROP_HEIGHT = 64, 88
_BATCH = 8  # Larger batches fall out of the processor's cache, and onnxruntime never gives their memory back.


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

    def run(self, pictures: Sequence[Picture], output: str) -> Grid:
        """One result a picture. The pictures must be of one size."""
        results = []
        for start in range(0, len(pictures), _BATCH):
            batch = np.stack(pictures[start : start + _BATCH]).transpose(0, 3, 1, 2)
            results += self._session.run([output], {self._input: np.ascontiguousarray(batch, np.float32)})
        return np.concatenate(results)


class Embedder(Network):
    def __init__(self, threads: int) -> None:
        super().__init__("embedder", threads)

    def coarse(self, crops: Sequence[Picture]) -> Grid:
        """One unit vector a crop, which forgives a rough cut."""
        return self.run(crops, "coarse").reshape(len(crops), -1)

    def fine(self, crops: Sequence[Picture]) -> Grid:
        """An 11x8 grid of descriptors for each aligned crop, of unit length as a whole."""
        return self.run(crops, "fine")
