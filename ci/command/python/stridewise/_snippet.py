"""Writes plain Python that makes the call of a finding, and checks it as the suite did."""

import base64
import json
import math
import os
import sys
import zlib
from pathlib import Path
from typing import Any

from ._command import ask
from ._kernel import Kernel
from ._loading import import_place
from ._protocol import DTYPE_NAMES

_MOST_LISTED = 300
_BITS = {"bfloat16": "int16", "complex32": "int32"}  # the rest of those that NumPy lacks are bytes
_FORMATS = ("contiguous_format", "preserve_format", "channels_last", "channels_last_3d")


def _number(value: Any) -> str:
    """Takes a number, or one as `explain --json` gives it."""
    if isinstance(value, list):
        return f"complex({', '.join(map(_number, value))})"
    if isinstance(value, complex):
        return _number([value.real, value.imag])
    return f'float("{value}")' if str(value) in ("nan", "-nan", "inf", "-inf") else str(value)


class _Writer:
    def __init__(self, kernel: Kernel[..., Any]) -> None:
        self.kernel = kernel
        self.is_torch = kernel.arrays == "torch"
        self.imports = {"import torch" if self.is_torch else "import numpy as np"}
        self.lines: list[str] = []
        self.tensors: list[str] = []

    def dtype(self, name: str) -> str:
        if self.is_torch:
            return f"torch.{name}"
        if name.startswith(("bfloat", "float8")):
            self.imports.add("import ml_dtypes")
            return f"ml_dtypes.{name}"
        return f"np.{name}"

    def listed(self, data: bytes, name: str) -> list[Any] | None:
        """Nothing unless the numbers give the same bytes back."""
        import numpy as np

        if name == "bfloat16":
            data, name = (np.frombuffer(data, "u2").astype("u4") << 16).tobytes(), "float32"
        if not hasattr(np, name):
            return None
        numbers = np.frombuffer(data, name)
        texts = [str(each) for each in numbers] if numbers.dtype.kind == "f" else numbers.tolist()
        is_same = np.array(texts, name).tobytes() == data
        return texts if is_same and len(numbers) <= _MOST_LISTED else None

    def flat(self, data: bytes, name: str) -> str:
        dtype = self.dtype(name)
        device = f', device="{self.kernel.device}"' if self.kernel.device != "cpu" else ""
        if (numbers := self.listed(data, name)) is not None or not data:
            maker = "torch.tensor" if self.is_torch else "np.array"
            return f"{maker}([{', '.join(map(_number, numbers or []))}], dtype={dtype}{device})"
        self.imports |= {"import base64", "import zlib"}
        text = base64.b64encode(zlib.compress(data))
        packed = f"bytearray(zlib.decompress(base64.b64decode({text!r})))"
        if not self.is_torch:
            return f"np.frombuffer({packed}, {dtype})"
        return f"torch.frombuffer({packed}, dtype={dtype})" + (device and f".to({device[2:]})")

    def view(self, flat: str, tensor: Any, start: int) -> str:
        sizes, strides = tensor["sizes"], tensor["strides"]
        if self.is_torch:
            return f"{flat}.as_strided({sizes}, {strides}, {start})"
        width = f"np.dtype({self.dtype(tensor['dtype'])}).itemsize"
        in_bytes = f"[stride * {width} for stride in {strides}]"
        return f"np.lib.stride_tricks.as_strided({flat}[{start}:], {sizes}, {in_bytes})"

    def add_tensors(self, tensors: dict[str, Any]) -> None:
        """They are by their names in the case."""
        import numpy as np

        for root in dict.fromkeys(each["lies_in"] for each in tensors.values()):
            sharing = {name: it for name, it in tensors.items() if it["lies_in"] == root}
            first = min(each["offset_bytes"] for each in sharing.values())
            data = bytearray()
            for each in sharing.values():
                own, at = bytes.fromhex(each["storage"]), each["offset_bytes"] - first
                data = data.ljust(at + len(own), b"\0")
                data[at : at + len(own)] = own
            dtype, sizes = tensors[root]["dtype"], tensors[root]["sizes"]
            width = np.dtype(dtype if hasattr(np, dtype) else _BITS.get(dtype, "int8")).itemsize
            flat = self.flat(bytes(data), dtype)
            dense = [math.prod(sizes[dim + 1 :]) for dim in range(len(sizes))]
            is_whole = len(sharing) == 1 and len(data) == width * math.prod(sizes)
            if is_whole and (tensors[root]["strides"] == dense or not data):
                shape = "" if len(sizes) == 1 else f".reshape({sizes})"
                self.lines.append(f"{_variable(root)} = {flat}{shape}")
                continue
            self.lines.append(f"storage = {flat}")
            for name, each in sharing.items():
                start = each["start"] + (each["offset_bytes"] - first) // width
                self.lines.append(f"{_variable(name)} = {self.view('storage', each, start)}")
        self.tensors = [_variable(name) for name in tensors]

    def argument(self, name: str, value: Any, tensors: dict[str, Any]) -> str:
        if isinstance(value, list):
            entries = (self.argument(f"{name}.{i}", it, tensors) for i, it in enumerate(value))
            return f"[{', '.join(entries)}]"
        if isinstance(value, dict) and "float" in value:
            return _number(float(value["float"]))
        if isinstance(value, dict):
            tensors[name] = value
            return _variable(name)
        if name.endswith("dtype") and value is not None:
            return self.dtype(DTYPE_NAMES[value])
        if name == "memory_format" and value is not None:
            return f"torch.{_FORMATS[value]}" if self.is_torch else json.dumps(_FORMATS[value])
        return json.dumps(value) if isinstance(value, str) else repr(value)

    def call(self, arguments: dict[str, Any]) -> str:
        from ._calling import positional_count

        tensors: dict[str, Any] = {}
        texts = [self.argument(name, value, tensors) for name, value in arguments.items()]
        self.add_tensors(tensors)
        schema = {"name": "", "parameters": [{"name": name} for name in arguments]}
        count = positional_count(self.kernel.function, "", schema)
        texts[count:] = map("{}={}".format, list(arguments)[count:], texts[count:])
        return f"{self.function()}({', '.join(texts)})"

    def function(self) -> str:
        kernel = self.kernel
        module = import_place(Path(kernel.file))[1]
        for each in list(sys.modules.values()):
            names = getattr(each, "__dict__", {})
            if names.get("__file__") != kernel.file:
                continue
            for name in (name for name, value in names.items() if value is kernel):
                self.imports.add(f"from {module} import {name}")
                return str(name)
        self.imports.add(f"# {kernel.name} is the function at {kernel.file}:{kernel.line}")
        return kernel.name.replace("-", "_")

    def bytes_of(self, array: str) -> str:
        if self.is_torch:
            return f"{array}.cpu().contiguous().flatten().view(torch.uint8).tolist()"
        return f"{array}.tobytes()"

    def check_values(self, result: str, out: Any) -> None:
        ends = list(zip(out["low"], out["high"], strict=True))
        judged = {at: pair for at, pair in enumerate(ends) if pair[0] is not None}
        if not judged:
            return
        pairs = (f"{at}: ({_number(a)}, {_number(b)})" for at, (a, b) in judged.items())
        is_complex = out["dtype"].startswith("complex")
        within = "low <= got <= high"
        if is_complex:
            within = "low.real <= got.real <= high.real and low.imag <= got.imag <= high.imag"
        self.lines += [
            f"bounds = {{{', '.join(pairs)}}}",
            "for place, (low, high) in bounds.items():",
            f"    got = {result}.flatten()[place].item()",
            f"    assert {within} or (low != low and got != got), f'[{{place}}] is {{got}}'",
        ]
        if any(str(a) == str(b) and str(a) in ("0.0", "-0.0") for a, b in judged.values()):
            self.lines.append(
                "    assert str(low) != str(high) or str(got) == str(low), (place, got)"
            )

    def check_results(self, outs: list[Any], in_place: bool, with_values: bool) -> None:
        for place, out in enumerate(outs):
            result = self.tensors[0] if in_place else f"result[{place}]"
            if len(outs) == 1 and not in_place:
                result = "result[0]" if self.returns_list else "result"
            if with_values:
                self.check_values(result, out)
                continue
            form = f"({self.dtype(out['dtype'])}, {tuple(out['sizes'])})"
            self.lines.append(f"assert ({result}.dtype, tuple({result}.shape)) == {form}")

    def check_inputs(self, call: str, finding: Any) -> None:
        inputs = f"[{', '.join(self.tensors)}]"
        if "alias" not in finding["title"]:
            layout = "it.stride()" if self.is_torch else "it.strides"
            state = f"[(it.shape, {layout}, {self.bytes_of('it')}) for it in {inputs}]"
            self.lines += [
                f"before = {state}",
                call,
                f'assert before == {state}, "an input changed"',
            ]
            return
        shared = "np.may_share_memory(it, other)"
        if self.is_torch:
            shared = "it.untyped_storage().data_ptr() == other.untyped_storage().data_ptr()"
        self.lines += [
            f"result = {call}",
            "for other in result if isinstance(result, tuple | list) else [result]:",
            f'    assert not any({shared} for it in {inputs}), "a result is an alias"',
        ]

    def write(self, finding: Any, explained: list[Any]) -> str:
        *earlier, last = explained
        for each in earlier:
            self.lines.append(self.call(each["arguments"]))
        call = self.call(last["arguments"])
        kind, outs = finding["kind"], last.get("outs", [])
        self.returns_list = " out=(" in finding["case"]
        if kind == "side-effect":
            self.check_inputs(call, finding)
        elif kind == "accepted-invalid":
            self.lines += [call, 'raise AssertionError("the call above should have raised")']
        elif "other bits" in finding["title"]:
            first = self.bytes_of(f"{call}[0]" if self.returns_list else call)
            self.lines.append(f"assert all({first} == {first} for _ in range(100))")
        elif "another device" in finding["title"]:
            self.lines += [
                f"result = {call}",
                "for it in result if isinstance(result, tuple | list) else [result]:",
                f'    assert it.device == torch.empty(0, device="{self.kernel.device}").device',
            ]
        elif kind in ("wrong-values", "imprecise", "wrong-shape"):
            self.lines.append(f"result = {call}")
            self.check_results(outs, " out=" not in finding["case"], kind != "wrong-shape")
        elif kind == "memory-error":
            self.lines.append(f"{call}  # without guard pages, a stray access may not show")
        else:
            self.lines.append(call)
        if self.kernel.is_on_accelerator:  # a device reports its errors late
            self.lines.append(f'torch.accelerator.synchronize("{self.kernel.device}")')
        imports = sorted(self.imports, key=lambda line: (not line.startswith("import"), line))
        if interpreted := os.environ.get("TRITON_INTERPRET"):
            imports[:0] = ["import os", f'os.environ["TRITON_INTERPRET"] = {interpreted!r}']
        return "\n".join([*imports, "", *self.lines])


def _variable(name: str) -> str:
    return name.replace(".", "_")


def snippet(kernel: Kernel[..., Any], finding: Any, operators: list[str]) -> str:
    """`operators` are the options that define the finding's operator."""
    cases = "\n".join(finding["sequence"] or [finding["case"]])
    words = ["explain", "--json", "--contents", str(finding["scene"]["pass"]), *operators, "-"]
    return _Writer(kernel).write(finding, ask(*words, lines=cases))
