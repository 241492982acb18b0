"""Right and faulty kernels on a CUDA device. Importing it touches the device."""

import stridewise
import torch
import triton
import triton.language as tl

ON_GPU = {"arrays": "torch", "device": "cuda", "layouts": "contiguous", "dtypes": ["float32"]}
BUSY_CYCLES = 2_000_000  # about a millisecond
SIDE = torch.cuda.Stream()


@triton.jit
def row_kernel(x, weight, out, n, eps, BLOCK: tl.constexpr, FAULT: tl.constexpr):
    at = tl.arange(0, BLOCK)
    start = tl.program_id(0) * n
    row = tl.load(x + start + at, mask=at < n + (FAULT == "loads"), other=0)
    scaled = row * tl.rsqrt(tl.sum(row * row) / n + eps) * tl.load(weight + at, mask=at < n)
    tl.store(out + start + at, scaled, mask=at < n + (FAULT == "stores"))


def fused(fault):
    @stridewise.kernel("rms_norm", name=f"rms_norm_{fault}", **ON_GPU)
    def kernel(x, weight, eps):
        out, n = torch.empty_like(x), x.shape[-1]
        row_kernel[(x.numel() // n,)](x, weight, out, n, eps, triton.next_power_of_2(n), fault)
        return out

    return kernel


rms_norm, loads_too_much, stores_too_much = map(fused, ["right", "loads", "stores"])


@stridewise.kernel("neg", compiles=False, **ON_GPU)
def does_not_compile(self):
    return -self


@stridewise.kernel("neg", **ON_GPU)
def joins_its_stream(self):
    SIDE.wait_stream(torch.cuda.current_stream())
    torch.cuda._sleep(BUSY_CYCLES)
    out = torch.empty_like(self)
    with torch.cuda.stream(SIDE):
        torch.neg(self, out=out)
    torch.cuda.current_stream().wait_stream(SIDE)
    return out


@stridewise.kernel("neg", **ON_GPU)
def leaves_its_stream(self):
    out = torch.empty_like(self)
    SIDE.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(SIDE):
        torch.cuda._sleep(10 * BUSY_CYCLES)
        torch.neg(self, out=out)
    return out


@stridewise.kernel("neg", **ON_GPU)
def captures_a_graph(self):
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        out = torch.neg(self, out=torch.empty_like(self))
    graph.replay()
    return out.clone()


@stridewise.kernel("zeros", **ON_GPU)
def trusts_new_memory(size, dtype):
    """It allocates as an extension does."""
    return torch.ops.aten.empty(size, dtype=dtype, device="cuda")


@stridewise.kernel("neg", **ON_GPU)
def returns_on_the_cpu(self):
    return -self.cpu()


@stridewise.kernel("neg", **ON_GPU)
def indexes_past_three(self):
    if self.shape == (3,):
        self[torch.tensor([3], device="cuda")]
    return -self
