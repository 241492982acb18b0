"""Exports the benchmark's models, lowered to XNNPACK. Usage: export.py FOLDER [NAME...]

The weights are random, which makes no difference to the time. A file that exists is kept.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir import to_edge_transform_and_lower

# Torchvision registers shapes for these, and its C++ library does not load beside conda's PyTorch.
for name in ("nms", "qnms"):
    torch.library.define(f"torchvision::{name}", "(Tensor a, Tensor b, float c) -> Tensor")

import transformers  # noqa: E402
from torchvision import models  # noqa: E402

TOKENS = 128
Example = tuple[Any, tuple[Any, ...]]


class FirstOutput(torch.nn.Module):  # type: ignore[misc]
    """Passes the inputs by these names, and keeps the first of the outputs."""

    def __init__(self, model: Any, *names: str) -> None:
        super().__init__()
        self.model = model
        self.names = names

    def forward(self, *inputs: Any) -> Any:
        return self.model(**dict(zip(self.names, inputs, strict=True)))[0]


def on_images(model: Any) -> Example:
    return model, (torch.randn(1, 3, 224, 224),)


def on_text(model: Any) -> Example:
    inputs = (torch.randint(0, 100, (1, TOKENS)), torch.ones(1, TOKENS, dtype=torch.int64))
    return FirstOutput(model, "input_ids", "attention_mask"), inputs


def vit_tiny() -> Example:
    model = models.VisionTransformer(224, 16, 12, 3, 192, 768)
    # The head starts as zeros, which would hide any difference before it.
    torch.nn.init.normal_(model.heads.head.weight, std=0.02)
    return on_images(model)


def minilm() -> Example:
    config = transformers.BertConfig(
        hidden_size=384, num_hidden_layers=6, num_attention_heads=12, intermediate_size=1536
    )
    return on_text(transformers.BertModel(config))


def small_llama() -> Example:
    config = transformers.LlamaConfig(
        vocab_size=8192,
        hidden_size=576,
        intermediate_size=1536,
        num_hidden_layers=4,
        num_attention_heads=9,
        num_key_value_heads=3,
        use_cache=False,
    )
    return on_text(transformers.LlamaModel(config))


def distilgpt2() -> Example:
    return on_text(transformers.GPT2Model(transformers.GPT2Config(n_layer=6, use_cache=False)))


def t5_small_encoder() -> Example:
    return on_text(transformers.T5EncoderModel(transformers.T5Config(use_cache=False)))


def whisper_tiny_encoder() -> Example:
    encoder = transformers.WhisperModel(transformers.WhisperConfig()).encoder
    return FirstOutput(encoder, "input_features"), (torch.randn(1, 80, 3000),)


MODELS: dict[str, Callable[[], Example]] = {
    "vit_tiny": vit_tiny,
    "swin_t": lambda: on_images(models.swin_t()),
    "shufflenet_v2": lambda: on_images(models.shufflenet_v2_x1_0()),
    "minilm": minilm,
    "small_llama": small_llama,
    "distilgpt2": distilgpt2,
    # No kernel is tuned on these two.
    "t5_small_encoder": t5_small_encoder,
    "whisper_tiny_encoder": whisper_tiny_encoder,
}


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for each in sys.argv[2:] or MODELS:
        path = folder / f"{each}.pte"
        if path.exists():
            continue
        print(f"stridewise: exporting {each}", flush=True)
        torch.manual_seed(0)
        model, inputs = MODELS[each]()
        program = torch.export.export(model.eval(), inputs)
        edge = to_edge_transform_and_lower(program, partitioner=[XnnpackPartitioner()])
        partial = path.with_suffix(".partial")
        partial.write_bytes(edge.to_executorch().buffer)
        partial.rename(path)


if __name__ == "__main__":
    main()
