"""Each script checks its own results, and knows nothing of Gridglass."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SCRIPTS = [pytest.param(path, id=path.stem) for path in sorted(HERE.glob("scripts/*.py"))] + [
    pytest.param(path, id=path.stem, marks=pytest.mark.gpu) for path in sorted(HERE.glob("gpu_scripts/*.py"))
]


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_captured_script_passes_and_is_not_accused(script, ask):
    report = ask("capture", script)
    assert report["output"].endswith("passed\n")
    assert report["launches"]
    assert [finding for finding in report["findings"] if finding["severity"] != "advice"] == []
    assert "counters" in report["launches"][0]
    usual_causes = ("PyTorch", "autotuning", "recorded already")
    assert [it for it in report["program"]["leftOut"] if not any(cause in it["why"] for cause in usual_causes)] == []


@pytest.mark.gpu
@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script_passes_without_gridglass(script):
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.stdout.endswith("passed\n"), done.stderr
