"""ONNX Runtime, which shares no code with PyTorch, agrees with the specs but for what is known."""

from judging import ROOT, command, report


def test_only_the_known_findings_are_there():
    known = ROOT / "ci/targets/onnxruntime/known.toml"
    words = ["--no-corpus", "--cases", 10000, "--seed", 1, "--stage", "survey"]
    run = command(
        "gate", "--target", "onnxruntime", *words, "--baseline", known, "--report", "report"
    )
    assert run.returncode == 0, run.stdout[-5000:]
    assert len(report()["operators"]) >= 50
