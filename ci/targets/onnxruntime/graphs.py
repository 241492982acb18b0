"""Runs one ONNX operator in ONNX Runtime, on the CPU."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from onnx import helper
from onnxruntime.capi.onnxruntime_pybind11_state import NotImplemented as NoKernel

OPSET = 21
IR_VERSION = 10

onnxruntime.set_default_logger_severity(4)


@functools.lru_cache(maxsize=512)
def _session(op: str, dtypes: tuple[Any, ...], attributes: tuple[Any, ...], outputs: int) -> Any:
    names = ["" if dtype is None else f"in{i}" for i, dtype in enumerate(dtypes)]
    results = [f"out{i}" for i in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op, names, results, **dict(attributes))],
        op,
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(dtype), None)
            for name, dtype in zip(names, dtypes, strict=True)
            if name
        ],
        [helper.make_empty_tensor_value_info(name) for name in results],
    )
    model = helper.make_model(
        graph, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)]
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    try:
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )
    except NoKernel:
        return None


def run_all(op: str, inputs: Sequence[Any], outputs: int, **attributes: Any) -> list[Any]:
    """An input that is to be left out is None."""
    dtypes = tuple(None if each is None else each.dtype for each in inputs)
    given = tuple(
        (name, tuple(it) if isinstance(it, list) else it) for name, it in attributes.items()
    )
    if (session := _session(op, dtypes, given, outputs)) is None:
        raise NotImplementedError(f"ONNX Runtime has no {op} for {dtypes[0]}")
    feed = {f"in{i}": each for i, each in enumerate(inputs) if each is not None}
    results: list[Any] = session.run(None, feed)
    return results


def run(op: str, *inputs: Any, **attributes: Any) -> Any:
    return run_all(op, inputs, 1, **attributes)[0]


def longs(values: Any) -> Any:
    return np.array(values, np.int64)
