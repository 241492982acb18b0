"""What a kernel can do wrong in Python is found, and what it may do is not."""

import ctypes
import itertools
import os
import time

import numpy as np
import pytest
import stridewise
import torch
from judging import first_finding, judged

QUICK = {"seconds": 0.3, "cases": None}


def neg(function, **options):
    return stridewise.kernel("neg", **{"dtypes": ["float32"]} | options)(function)


def address_after(array):
    return (
        array.data_ptr() + array.nbytes
        if torch.is_tensor(array)
        else array.ctypes.data + array.nbytes
    )


def changes_input(self):
    return np.negative(self, out=self).copy()


def reshapes_input(self):
    result = -self
    self.unsqueeze_(0)
    return result


def leaves_last_unwritten(self):
    out = np.empty(self.shape, self.dtype)
    out.reshape(-1)[:-1] = -self.reshape(-1)[:-1]
    return out


def leaves_zeros_unwritten(self):
    out = torch.empty_like(self)
    out[self != 0] = -self[self != 0]
    return out


def writes_past_its_result(self):
    out = torch.empty_like(self) if torch.is_tensor(self) else np.empty_like(self)
    out[...] = -self
    if out.nbytes > 0:
        ctypes.memset(address_after(out), 0, 1)
    return out


def reads_past_its_input(self):
    if self.size > 0:
        ctypes.string_at(address_after(self), 4)
    return -self


TORCH = {"arrays": "torch", "layouts": "contiguous"}
DEVICE = TORCH | {"device": "cpu:0", "compiles": False}


@pytest.mark.parametrize(
    ("function", "options", "words"),
    [
        (changes_input, {"layouts": "dense"}, "writes to an input"),
        (reshapes_input, TORCH, "changes the sizes or layout of an input"),
        (lambda self: (-self).astype(np.float64), {}, "returns a wrong dtype"),
        (lambda self: None, {}, "returns no array"),
        (lambda self: -self.ravel("K").reshape(self.shape), {}, "gives wrong values"),
        (leaves_last_unwritten, {}, "leaves elements unwritten"),
        (leaves_zeros_unwritten, TORCH, "leaves elements unwritten"),
        (leaves_zeros_unwritten, DEVICE, "leaves elements unwritten"),
        (writes_past_its_result, {"layouts": "contiguous"}, "writes out of bounds"),
        (writes_past_its_result, TORCH, "writes out of bounds"),
        (writes_past_its_result, DEVICE, "writes out of bounds"),
        (reads_past_its_input, {"layouts": "contiguous"}, "reads out of bounds"),
        (lambda self: os.abort(), {}, "aborts"),
    ],
)
def test_a_fault_is_found(function, options, words):
    assert words in first_finding(neg(function, **options))["title"]


@pytest.mark.parametrize("options", [{}, TORCH, DEVICE, {"dtypes": ["bfloat16", "int8"]}])
def test_a_right_kernel_passes(options):
    stridewise.check(neg(lambda self: -self, **options), **QUICK)


@pytest.mark.parametrize("options", [{}, TORCH, DEVICE])
def test_a_result_that_is_an_alias_is_found(options):
    kernel = stridewise.kernel("alias_copy", dtypes=["float32"], **options)(lambda self: self)
    assert "alias" in first_finding(kernel)["title"]


def test_a_result_that_varies_is_found():
    turns = itertools.cycle([np.float32(np.inf), np.float32(0)])

    @stridewise.kernel("rsqrt", dtypes=["float32"])
    def rsqrt(self):
        exact = (1 / np.sqrt(self.astype(np.float64))).astype(np.float32)
        return np.where(exact == 1, np.nextafter(exact, next(turns)), exact)

    assert "other bits" in first_finding(rsqrt, cases=2000)["title"]


def test_an_exception_comes_with_its_traceback():
    def helper(self):
        raise KeyError("no such block")

    finding = first_finding(neg(lambda self: helper(self)))
    assert "raises KeyError" in finding["title"]
    assert "in helper" in finding["log"] and "no such block" in finding["log"]
    assert "_calling.py" not in finding["log"]


def test_a_hang_is_found():
    kernel = neg(lambda self: time.sleep(1000 * (self.ndim == 1)) or -self)
    assert first_finding(kernel, timeout=0.05)["kind"] == "timeout"


def test_a_slow_kernel_is_no_hang():
    kernel = neg(lambda self: time.sleep(self.size * 5e-5) or -self)
    result = judged(kernel, timeout=1, **QUICK)
    assert result["verdict"] == "pass"
    assert any("too slow" in each for each in result["notices"])


def test_an_exception_is_a_refusal_if_arguments_are_checked():
    checked = stridewise.kernel("flip", dtypes=["float32"], arrays="torch", checks_arguments=True)
    stridewise.check(checked(lambda self, dims: self.flip(dims)), **QUICK)
    lax = checked(lambda self, dims: self.flip(list({dim % max(self.ndim, 1) for dim in dims})))
    assert first_finding(lax)["kind"] == "accepted-invalid"

    def strict(self, dims):
        assert min(dims, default=0) >= 0
        return self.flip(dims)

    finding = first_finding(checked(strict))
    assert finding["kind"] == "refused-valid" and "in strict" in finding["log"]


def test_declined_calls_are_counted_and_all_of_them_are_no_pass():
    def only_vectors(self):
        if self.ndim > 1:
            raise NotImplementedError("no matrices")
        return -self

    with pytest.warns(match="passes, but .* no matrices"):
        result = judged(neg(only_vectors, unless=lambda self: self.size == 0), **QUICK)
    assert result["verdict"] == "pass"
    assert any("no matrices" in each for each in result["notices"])
    assert any("`unless`" in each for each in result["notices"])
    with pytest.raises(AssertionError, match="not judged well enough"):
        stridewise.check(neg(lambda self: -self, unless=lambda self: True), **QUICK)


@pytest.mark.parametrize(
    ("options", "is_sent"),
    [
        ({"layouts": "contiguous"}, lambda a, b: not a.flags.c_contiguous),
        ({"layouts": "dense"}, lambda a, b: a.size > 1 and 0 in a.strides),
        ({}, lambda a, b: a.dtype != b.dtype),
    ],
)
def test_a_kernel_gets_only_what_it_declares(options, is_sent):
    def maximum(self, other):
        assert not is_sent(self, other)
        return np.maximum(self, other)

    def declared(**more):
        return stridewise.kernel("maximum", dtypes=["int16", "int32"], **more)(maximum)

    stridewise.check(declared(**options), **QUICK)
    findings = judged(declared(mixed_dtypes=True), cases=1000)["findings"]
    assert any("AssertionError" in each["message"] for each in findings)


def test_the_draws_keep_to_a_few_shapes():
    def noting(self):
        with open("shapes", "a") as file:
            print(self.shape, file=file)
        return -self

    stridewise.check(neg(noting), shapes=3, **QUICK)
    with open("shapes") as file:
        assert 2 <= len(set(file)) <= 4


def test_a_leniency_widens_the_bound():
    def in_half(self):
        return np.exp(self.astype(np.float16)).astype(np.float32)

    def declared(**more):
        return stridewise.kernel("exp", dtypes=["float32"], **more)(in_half)

    assert first_finding(declared())["kind"] in ("imprecise", "wrong-values")
    assert any(
        "float16" in it
        for it in judged(declared(leniencies=["float16"]), fail_fast=True)["notices"]
    )


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: stridewise.kernel("softmax")(lambda self: self), "did you mean '_softmax'"),
        (lambda: stridewise.kernel("mamba")(lambda self: self), r"'mamba' \(to define"),
        (lambda: stridewise.kernel("_softmax")(lambda x: x), "self, dim, half_to_float"),
        (lambda: neg(lambda self: self, dtypes=["flaot32"]), "did you mean 'float32'"),
        (lambda: neg(lambda self: self, dtypes=["bool"]), "does not judge neg in bool"),
        (lambda: neg(lambda self: self, device="cuda"), 'needs arrays="torch"'),
        (lambda: neg(lambda self: self, leniencies=["loose"]), "loose"),
    ],
)
def test_a_wrong_declaration_is_an_error(make, words):
    with pytest.raises(ValueError, match=words):
        stridewise.check(make())


def test_a_dtype_that_a_library_lacks_is_not_declined():
    kernel = neg(lambda self: -self, dtypes=["int16", "uint16"], arrays="torch")
    assert "raises NotImplementedError" in first_finding(kernel)["title"]
