"""A traced function is a right kernel of its own operator, and a changed one is not."""

import math

import numpy as np
import pytest
import stridewise
import torch
import torch.nn.functional as F
from judging import command, first_finding, write


def rms_norm(x, weight, eps):
    return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + eps) * weight


def attention(q, k, v, causal):
    scores = q @ k.transpose(-1, -2) / math.sqrt(q.shape[-1])
    if causal:
        scores = scores.masked_fill(torch.ones(scores.shape[-2:]).triu(1).bool(), -math.inf)
    return scores.softmax(-1) @ v


def rotated(x, angle):
    half = x.shape[-1] // 2
    return x * angle.cos() + torch.cat([-x[..., half:], x[..., :half]], -1) * angle.sin()


def appended(cache, rows, start):
    cache[start : start + rows.shape[0]] = rows
    return cache


def cross_entropy(logits, target, cap):
    assert logits.shape[-1] < 2**20
    logits = cap * torch.tanh(logits / cap) if cap > 0 else logits
    return logits.logsumexp(-1) - logits.gather(-1, target.unsqueeze(-1)).squeeze(-1)


def gated(x, keep, p):
    a, b = x.chunk(2, -1)
    y = torch.where(keep, F.silu(a) * b / (1 - p), 0)
    return y, y.sum(-1) / float(x.shape[-1]) / np.sqrt(x.shape[-1])


DECLARED = {
    rms_norm: {"x": "[..., n]", "weight": "[n]", "eps": [1e-6, 1e-5]},
    attention: {"q": "[b, s, d]", "k": "[b, t, d]", "v": "[b, t, e]", "causal": [True, False]},
    rotated: {"x": "[..., s, 2*h]", "angle": "[s, 2*h]"},
    appended: {"cache": "[start + n + rest, d]", "rows": "[n, d]", "rest": "0 or more"},
    cross_entropy: {"logits": "[..., n]", "target": "int64[...] below n", "cap": [30.0, 0.0]},
    gated: {"x": "[..., 2*n]", "keep": "bool[..., n]", "p": [0.1, 0.5]},
}


@pytest.mark.parametrize("function", DECLARED)
def test_a_definition_passes_and_a_slip_does_not(function):
    declare = stridewise.kernel(
        stridewise.operator(**DECLARED[function])(function), dtypes=["float32"], arrays="torch"
    )
    stridewise.check(declare(function), seed=1, seconds=0.5)

    def slipped(*arguments):
        result = function(*arguments)
        first = result[0] if isinstance(result, tuple) else result
        if first.numel() > 4:
            first[(-1,) * first.ndim] *= 1.01
        return result

    assert first_finding(declare(slipped))["kind"] in ("wrong-values", "imprecise")


def test_half_precision_steps_may_round_but_not_overflow():
    declare = stridewise.kernel(
        stridewise.operator(**DECLARED[rms_norm])(rms_norm), dtypes=["float16"], arrays="torch"
    )
    assert "float16 accumulator" in first_finding(declare(rms_norm))["message"]
    small = stridewise.kernel(
        declare(rms_norm).operator,
        dtypes=["float16"],
        arrays="torch",
        unless=lambda x, weight, eps: not bool((x.abs() < 200).all()),
    )
    stridewise.check(small(rms_norm), seed=1, seconds=0.5)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda x: x.sort().values, "no step 'sort'"),
        (lambda x: x if x.sum() > 0 else -x, "depends on the data"),
        (lambda x: x + 1 if x.shape[-1] > 100 else x + 2, "depend on a size"),
        (lambda x: x + 1 if x.shape[-1] > 40960 else x + 2, "depend on a size"),
        (lambda x: x.clamp(min=torch.finfo(x.dtype).eps), "on the dtype"),
        (lambda x: x.bfloat16().to(x.dtype) * 2, "on the dtype"),
        (lambda x: x.softmax(0), "batch dimensions"),
        (lambda x: x + LARGE[0], "make that a parameter"),
    ],
)
def test_what_cannot_be_traced_is_named(body, words):
    def mine(x):
        return body(x)

    with pytest.raises(ValueError, match=words):
        stridewise.operator(x="[..., n]")(mine)


LARGE = torch.ones(100)


def test_a_python_file_gives_its_operators_to_any_verb():
    text = """
        import stridewise

        @stridewise.operator(x="[n]")
        def rope(x):
            return x * x.shape[0]
    """
    run = command("explain", "--operators", write("ops.py", text), "rope x=float32[3]:values[2]")
    assert "out[2] = 6" in run.stdout
