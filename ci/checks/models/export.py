"""Exports small models to .pte files in a folder. Usage: export.py FOLDER [NAME...]"""

import sys
from pathlib import Path
from typing import Any

import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir import EdgeCompileConfig, to_edge_transform_and_lower
from torch import nn


class Function(nn.Module):  # type: ignore[misc]
    """A function of some layers and the inputs."""

    def __init__(self, function: Any, *layers: Any) -> None:
        super().__init__()
        self.function = function
        self.layers = nn.ModuleList(layers)

    def forward(self, x: Any) -> Any:
        return self.function(x, *self.layers)


def shuffle_block(x: Any, convolution: Any) -> Any:
    kept, changed = x.chunk(2, dim=1)
    joined = torch.cat([kept, convolution(changed).relu()], dim=1)
    return joined.view(1, 2, 4, 6, 6).transpose(1, 2).reshape(1, 8, 6, 6).mean([2, 3])


def lookup(x: Any, linear: Any) -> Any:
    picked = x.index_select(1, torch.tensor([2, 0, 2]))
    return linear(picked.reshape(x.shape[0] * 3, 4)).neg()


def attention(x: Any, norm: Any) -> Any:
    positions = torch.arange(x.shape[1])
    scores = (x @ x.transpose(1, 2)).masked_fill(positions[None] > positions[:, None], -torch.inf)
    mixed = norm(scores.softmax(-1) @ x - x.amax(1, keepdim=True))
    return torch.where(mixed.abs() < 1, mixed, mixed.clamp(-1.5, 1.5))[:, [4, 0, -1]].sum(1)


class Cache(nn.Module):  # type: ignore[misc]
    """Writes to a buffer that it keeps from run to run."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("kept", torch.zeros(5, 4))

    def forward(self, x: Any) -> Any:
        self.kept[torch.tensor([3, 1])] = x
        return self.kept[1::2] * 2


def export(path: Path, model: Any, example: Any, delegate: bool = False, **options: Any) -> None:
    if sys.argv[2:] and path.stem not in sys.argv[2:]:
        return
    program = torch.export.export(model.eval(), (example,), **options)
    edge = to_edge_transform_and_lower(
        program,
        partitioner=[XnnpackPartitioner()] if delegate else [],
        compile_config=EdgeCompileConfig(_check_ir_validity=False),
    )
    path.write_bytes(edge.to_executorch().buffer)


def main() -> None:
    folder = Path(sys.argv[1])
    torch.manual_seed(0)
    image = torch.randn(1, 8, 6, 6)
    block = Function(shuffle_block, nn.Conv2d(4, 4, 3, padding=1, groups=2))
    export(folder / "contiguous.pte", block, image)
    export(folder / "channels_last.pte", block, image.to(memory_format=torch.channels_last))
    export(
        folder / "dynamic.pte",
        Function(lookup, nn.Linear(4, 2)),
        torch.randn(3, 5, 4),
        dynamic_shapes=({0: torch.export.Dim("batch", max=9)},),
    )
    flipped = Function(lambda x, linear: linear(x).flip(1), nn.Linear(4, 3))
    export(folder / "delegated.pte", flipped, torch.randn(2, 4), delegate=True)
    export(folder / "all_delegated.pte", nn.Linear(4, 3), torch.randn(2, 4), delegate=True)
    export(
        folder / "attention.pte",
        Function(attention, nn.LayerNorm(8)),
        torch.randn(3, 6, 8),
        dynamic_shapes=({0: torch.export.Dim("batch", max=9)},),
    )
    export(folder / "cache.pte", Cache(), torch.randn(2, 4))
    export(
        folder / "unstable.pte", Function(lambda x: (x.mean(1) * 1e9).sin()), torch.randn(16, 999)
    )


if __name__ == "__main__":
    main()
