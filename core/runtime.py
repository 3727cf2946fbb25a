"""The one place where onnxruntime is imported, so that it never starts its telemetry."""

import os
from typing import Any

# Without this, the import itself stores a device id and starts sending events.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # Builds that trace through Windows ignore the variable.


def open_session(graph: bytes) -> Any:
    """An inference session for an ONNX graph. Each call of its ``run`` keeps one core busy."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # Every batch has another shape.
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
