"""Which processor runs the models. onnxruntime falls back to the CPU in silence, so every session is asked."""

import logging
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass, field
from enum import StrEnum
from io import StringIO
from typing import Any

import onnxruntime

log = logging.getLogger(__name__)


class Provider(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"
    DIRECTML = "directml"
    COREML = "coreml"


@dataclass(frozen=True, slots=True)
class _Backend:
    name: str
    advice: str = ""
    options: dict[str, str] = field(default_factory=dict)


_BACKENDS = {
    Provider.CPU: _Backend("CPUExecutionProvider"),
    Provider.CUDA: _Backend(
        "CUDAExecutionProvider",
        "It needs an NVIDIA card, and the onnxruntime-gpu package in place of onnxruntime.",
        {"cudnn_conv_algo_search": "HEURISTIC"},  # The default times every algorithm again for each new picture size.
    ),
    Provider.DIRECTML: _Backend(
        "DmlExecutionProvider", "It needs Windows, and the onnxruntime-directml package in place of onnxruntime."
    ),
    Provider.COREML: _Backend("CoreMLExecutionProvider", "It needs macOS."),
}


def provider_of(session: Any) -> Provider:
    first = session.get_providers()[0]
    return next((provider for provider, backend in _BACKENDS.items() if backend.name == first), Provider.CPU)


def open_session(model: bytes, threads: int, provider: Provider) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # DirectML refuses it, and it keeps a plan for every picture size ever seen.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    backends = [_BACKENDS[each] for each in dict.fromkeys((provider, Provider.CPU))]
    # It prints its fallbacks, where they would spoil `--json`. The CPU has none, and its sessions open on any thread.
    with nullcontext() if provider is Provider.CPU else redirect_stdout(StringIO()):
        return onnxruntime.InferenceSession(model, options, providers=[(one.name, one.options) for one in backends])


def working_provider(wanted: Provider, rehearse: Callable[[Provider], Provider]) -> Provider:
    """`rehearse` runs the models and says what ran them. If that is not the wanted one, the CPU takes over."""
    if wanted is Provider.CPU:
        return wanted
    problem = "is not installed"
    if _BACKENDS[wanted].name in onnxruntime.get_available_providers():
        problem = "is installed but did not start"
        try:
            with redirect_stdout(StringIO()):
                if rehearse(wanted) is wanted:
                    return wanted
        except Exception as error:  # Each driver fails in its own way.
            problem += f" ({str(error).strip().splitlines()[0][:200]})"
    log.warning("The %s provider %s, so recognition runs on the CPU. %s", wanted, problem, _BACKENDS[wanted].advice)
    return Provider.CPU
