"""Write the checkpoints as the ONNX files that Tablecast ships.

python -m models.training.export WORK_DIR models [NAME...]
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, CalibrationMethod, QuantType, quantize_static
from torch import nn

from .art import Stock
from .crops import CROP_SIZE
from .detector import Detector
from .embedder import Embedder
from .examiner import Examiner
from .scenes import TILE_PX, SceneMaker

CALIBRATION_SCENES = 96
Axes = dict[str, dict[int, str]]


class _FineExaminer(Examiner):
    def forward(self, crops: Any) -> Any:
        return super().forward(crops)[1:]


class _Scenes(CalibrationDataReader):
    def __init__(self, work_dir: Path) -> None:
        maker = SceneMaker(np.random.default_rng(0), Stock.load(work_dir))
        self._pictures = (maker.scene()[0] for _ in range(CALIBRATION_SCENES))

    def get_next(self) -> dict[str, Any] | None:
        picture = next(self._pictures, None)
        return None if picture is None else {"picture": picture.transpose(2, 0, 1)[None].astype(np.float32)}


def export(network: nn.Module, checkpoint: Path, into: Path, size: tuple[int, int], axes: Axes) -> None:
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


def feed_bytes(path: Path) -> None:
    """A picture's bytes already are the first layer's int8 input, so four passes over it are saved."""
    model = onnx.load(path)
    graph, make = model.graph, onnx.helper
    first_layer = next(node for node in graph.node if node.op_type == "Conv")
    while (feeder := next((node for node in graph.node if first_layer.input[0] in node.output), None)) is not None:
        first_layer.input[0] = feeder.input[0]
        graph.node.remove(feeder)
    first_layer.input[0] = "levelled"
    graph.node.insert(0, make.make_node("Transpose", ["picture"], ["planes"], perm=(0, 3, 1, 2)))
    graph.node.insert(1, make.make_node("DequantizeLinear", ["planes", "step", "middle"], ["levelled"]))
    values = {"step": np.array(1 / 64, np.float32), "middle": np.array(128, np.uint8)}
    graph.initializer.extend(onnx.numpy_helper.from_array(value, name) for name, value in values.items())
    graph.input[0].CopyFrom(make.make_tensor_value_info("picture", onnx.TensorProto.UINT8, (1, "height", "width", 3)))
    onnx.save(model, path)


def quantise_detector(work_dir: Path, models_dir: Path) -> None:
    """Seven-bit weights, because AVX2 without VNNI overflows on eight. The votes need the last layer in floats."""
    source = models_dir / "detector.onnx"
    nodes = onnx.load(source).graph.node
    with tempfile.TemporaryDirectory() as scratch:  # The quantiser leaves files beside its input.
        (copy := Path(scratch, source.name)).write_bytes(source.read_bytes())
        quantize_static(
            copy,
            models_dir / "detector-int8.onnx",
            _Scenes(work_dir),
            per_channel=True,
            reduce_range=True,
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            calibrate_method=CalibrationMethod.MinMax,
            nodes_to_exclude=[node.name for node in nodes if "votes" in node.name or node.op_type in ("Div", "Sub")],
            extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.05},
        )
    feed_bytes(models_dir / "detector-int8.onnx")


def main(work_dir: Path, models_dir: Path, names: list[str]) -> None:
    if "detector" in names:
        any_size = {"picture": {2: "height", 3: "width"}, "votes": {2: "rows", 3: "columns"}}
        export(Detector(), work_dir / "detector.pt", models_dir, (TILE_PX, TILE_PX), any_size)
        quantise_detector(work_dir, models_dir)
    for name, network in (("embedder", Embedder), ("examiner", _FineExaminer)):
        if name in names:
            any_count = {value: {0: "count"} for value in ("crops", "grid", "face")}
            export(network(), work_dir / f"{name}.pt", models_dir, CROP_SIZE, any_count)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["detector", "embedder", "examiner"])
