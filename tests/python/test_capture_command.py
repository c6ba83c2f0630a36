"""`gridglass capture SCRIPT.py` treats a script as Python does."""

import json
import signal
import subprocess

import pytest
from gridglass import _program

LAUNCH = """
import numpy as np, gridglass as gg
gg.run("__global__ void first(int* x) { *x = 1; }", 1, 1, np.zeros(1, np.int32))
"""


@pytest.fixture
def script(tmp_path):
    def write(text):
        (tmp_path / "my script.py").write_text(text)
        return tmp_path / "my script.py"

    return write


def test_a_script_gets_its_arguments_its_input_and_its_neighbours(script, program, tmp_path):
    (tmp_path / "neighbour.py").write_text("WORD = 'hello'")
    path = script("import sys, neighbour\nprint(__name__, neighbour.WORD, sys.argv[1:], input(), __file__)")
    report = json.loads(program("capture", path, "--json", "--", "-n", "a b", input="typed\n").stdout)
    assert report["output"] == f"__main__ hello ['-n', 'a b'] typed {path}\n"
    assert "The script launched no kernel that Gridglass could record." in report["program"]["notes"]


@pytest.mark.parametrize(
    ("ending", "code"), [("1 / 0", 1), ("import sys; sys.exit(7)", 7), ("import os; os.abort()", 128 + signal.SIGABRT)]
)
def test_a_script_that_fails_keeps_its_launches(script, program, ending, code):
    done = program("capture", script(LAUNCH + ending), "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["program"]["exitCode"]) == (3, code)
    assert [launch["kernel"] for launch in report["launches"]] == ["first"]
    assert "_script.py" not in report["output"]


def test_a_syntax_error_is_shown_as_python_shows_it(script, program):
    done = program("capture", script("x = = 1"))
    assert done.returncode == 3
    assert "SyntaxError" in done.stdout


def test_ctrl_c_keeps_the_trace_so_far(script, ask, tmp_path):
    endless = "print('ready')\ngg.run('__global__ void k(volatile int* x) { for (;;) ++*x; }', 1, 1, np.zeros(1, 'i'))"
    command = _program.command("capture", str(script(LAUNCH + endless)), "-o", str(tmp_path / "a.ggtrace"))
    with subprocess.Popen(command, env=_program.environment(), stdout=subprocess.PIPE, text=True) as capture:
        assert capture.stdout.readline() == "ready\n"
        capture.send_signal(signal.SIGINT)
        assert "first<<<1, 1>>>" in capture.stdout.read()
    assert (tmp_path / "a.ggtrace").exists()


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ("import os; os.environ['NUMBA_ENABLE_CUDASIM'] = '1'\nfrom numba import cuda", "NUMBA_ENABLE_CUDASIM"),
        ("import os; os.environ['TRITON_INTERPRET'] = '1'\nimport triton", "TRITON_INTERPRET"),
    ],
)
def test_a_framework_that_runs_kernels_as_python_is_named(script, ask, start, cause):
    assert any(cause in note for note in ask("capture", script(start))["program"]["notes"])


def test_a_version_that_cannot_be_hooked_is_named(script, program, tmp_path):
    (tmp_path / "triton.py").write_text("__version__ = '9.1'\nclass JITFunction: pass")
    path = script("import gridglass, triton\ngridglass.run(triton.JITFunction(), 1, 32)")
    assert "gridglass.Error: Gridglass cannot record the kernels of this Triton 9.1" in program("capture", path).stdout


def test_other_subcommands_point_to_capture(script, program):
    assert "gridglass capture" in program("run", script("")).stderr
    assert "captured alone" in program("capture", script(""), "-DN=1").stderr
