import stridewise
from kernels import rms_norm, softmax


def test_softmax() -> None:
    stridewise.check(softmax)


def test_rms_norm() -> None:
    stridewise.check(rms_norm)
