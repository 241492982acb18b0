"""Two sample kernels. Break one, as by leaving out `- most`, and see what is found."""

from typing import Any

import numpy as np
import stridewise


@stridewise.kernel("_softmax", dtypes=["float32", "float64"])
def softmax(self: Any, dim: int, half_to_float: bool) -> Any:
    most = self.max(dim, keepdims=True, initial=-np.inf)
    terms = np.exp(self - most)
    return terms / terms.sum(dim, keepdims=True)


@stridewise.kernel("rms_norm", dtypes=["float16", "float32"])
def rms_norm(x: Any, weight: Any, eps: float) -> Any:
    wide = x.astype(np.float32)
    scale = 1 / np.sqrt((wide * wide).mean(-1, keepdims=True) + eps)
    return (wide * scale * weight).astype(x.dtype)
