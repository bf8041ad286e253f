"""Write the checkpoints as the ONNX files that Tablecast ships.

python -m models.training.export WORK_DIR models
"""

import sys
from pathlib import Path

import torch
from torch import nn

from .crops import CROP_SIZE
from .detector import Detector
from .embedder import Embedder


def export(
    network: nn.Module, checkpoint: Path, into: Path, size: tuple[int, int], axes: dict[str, dict[int, str]]
) -> None:
    network.load_state_dict(torch.load(checkpoint)["network"])
    first, *outputs = axes
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 3, size[1], size[0]),),
        into / checkpoint.with_suffix(".onnx").name,
        input_names=[first],
        output_names=outputs,
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,  # The newer exporter writes source paths into the file.
    )


if __name__ == "__main__":
    work_dir, models_dir = (Path(argument) for argument in sys.argv[1:])
    any_size = {"picture": {2: "height", 3: "width"}, "votes": {2: "rows", 3: "columns"}}
    export(Detector(), work_dir / "detector.pt", models_dir, (256, 256), any_size)
    any_count = {name: {0: "count"} for name in ("crops", "coarse", "fine", "face")}
    export(Embedder(), work_dir / "embedder.pt", models_dir, CROP_SIZE, any_count)
