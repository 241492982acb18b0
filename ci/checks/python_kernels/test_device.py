"""The path for devices, on the CPU under a device's name."""

import ctypes
import re

import pytest
import stridewise
import torch
from judging import command, first_finding, report, write

DEVICE = {"arrays": "torch", "layouts": "contiguous", "device": "cpu:0", "compiles": False}


def on_device(operator, function, **options):
    return stridewise.kernel(operator, **DEVICE | {"dtypes": ["float32"]} | options)(function)


def with_one_more(tensor):
    """Its elements, and the one after them."""
    memory = (ctypes.c_char * (tensor.nbytes + tensor.itemsize)).from_address(tensor.data_ptr())
    return torch.frombuffer(memory, dtype=tensor.dtype)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_a_copy_from_fence_to_fence_is_found(dtype):
    def copy(self):
        out = torch.empty_like(self)
        if self.numel() > 0:
            with_one_more(out).copy_(with_one_more(self))
        return out

    finding = first_finding(on_device("alias_copy", copy, dtypes=[dtype]))
    assert "byte 0 past the end of a tensor that it made" in finding["message"]


def test_a_write_before_the_start_is_placed():
    def neg(self):
        if self.numel() > 0:
            ctypes.memset(self.data_ptr() - 3, 0, 1)
        return -self

    assert "byte 3 before the start of self" in first_finding(on_device("neg", neg))["message"]


def test_a_stray_read_shows_in_a_maximum_that_passes_nan_over():
    def relu(self):
        floor = torch.zeros(())
        return self.maximum(floor.fmax(with_one_more(self)[-1]) if self.numel() else floor)

    assert "wrong values" in first_finding(on_device("relu", relu))["title"]


def test_a_stray_read_shows_in_a_sum():
    def mean(self, dtype):
        return (with_one_more(self).double().sum() / self.numel()).float()

    kernel = on_device("mean", mean, unless=lambda self, dtype: dtype or self.numel() == 0)
    assert re.search("holds (-?nan|.*e\\+3)", first_finding(kernel)["message"])


def test_a_storage_begins_with_its_tensor():
    def neg(self):
        out = torch.empty_like(self).as_strided(self.shape, self.stride(), 0)
        return torch.neg(self, out=out)

    stridewise.check(on_device("neg", neg), seconds=0.3)


def test_a_stray_write_of_a_declined_call_is_not_laid_on_the_next():
    def neg(self):
        if self.shape == (2,):
            with_one_more(self).zero_()
            raise NotImplementedError
        return -self

    stridewise.check(on_device("neg", neg), seed=1, cases=300)


def test_a_result_on_another_device_is_found():
    finding = first_finding(on_device("neg", lambda self: self.to("meta")))
    assert "returns a tensor on another device" in finding["title"]


@pytest.mark.parametrize("device", ["gpu", "cuda:99"])
def test_a_device_that_is_not_there_is_an_error(device):
    with pytest.raises(ValueError, match="PyTorch has no device"):
        stridewise.check(on_device("neg", lambda self: -self, device=device))


BREAKS_ITS_DEVICE = """
    import stridewise, torch

    def fail():
        raise RuntimeError("an illegal memory access was encountered")

    @stridewise.kernel("neg", dtypes=["float32"], arrays="torch", device="cpu:0",
                       compiles={compiles})
    def neg(self):
        if self.shape == (3,):
            torch.cpu.synchronize = fail
            {then}
        return -self
"""


@pytest.mark.parametrize(
    ("then", "compiles"), [("pass", True), ("raise NotImplementedError", False)]
)
def test_a_device_error_is_laid_on_its_own_call(then, compiles):
    file = write("k.py", BREAKS_ITS_DEVICE.format(then=then, compiles=compiles))
    cases = write("two.cases", "neg self=float32[3]\nneg self=float32[5]\n")
    command("replay", "--target", file, "--jobs", 1, "--report", "report", cases)
    (finding,) = report()["findings"]
    assert "makes a device error" in finding["title"] and "float32[3]" in finding["case"]


def test_a_result_that_is_written_after_the_return_is_found():
    def neg(self):
        out = torch.empty_like(self)
        torch.cpu.synchronize = lambda: torch.neg(self, out=out)  # in the session's process only
        return out

    assert "before its result is ready" in first_finding(on_device("neg", neg))["title"]
