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


INTERPRETED_NUMBA = """
import os; os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
import numpy as np
from numba import cuda
@cuda.jit(device=True)
def seven():
    return 7
@cuda.jit
def plain(x):
    x[cuda.grid(1)] = seven()
@cuda.jit
def talks(x):
    x[cuda.grid(1)] += len("%d" % seven())
x = cuda.to_device(np.zeros(4))
plain[1, 4](x)
talks[2, 2](x)
assert x.copy_to_host().tolist() == [8] * 4
"""
INTERPRETED_TRITON = """
import os; os.environ["TRITON_INTERPRET"] = "1"
import torch, triton, triton.language as tl
def only_python(): return 7
@triton.jit
def plain(x):
    tl.store(x + tl.arange(0, 4), 1)
@triton.jit
def talks(x):
    tl.store(x, tl.sum(tl.load(x + tl.arange(0, 4))) + only_python())
x = torch.zeros(4)
plain[(1,)](x)
talks[(1,)](x)
plain[(1,)](x[:0].new_zeros(4))
assert x.tolist() == [11, 1, 1, 1] and os.environ["TRITON_INTERPRET"] == "1"
"""


@pytest.mark.parametrize("text", [INTERPRETED_NUMBA, INTERPRETED_TRITON], ids=["numba", "triton"])
def test_a_script_for_an_interpreter_is_recorded_as_far_as_it_compiles(script, ask, text):
    report = ask("capture", script(text))
    assert {launch["kernel"] for launch in report["launches"]} == {"plain"}
    assert "talks" in [kernel["name"] for kernel in report["program"]["leftOut"]]


@pytest.mark.no_gpu
def test_load_inline_points_to_the_way_that_needs_no_gpu(script, program):
    text = (
        "from torch.utils.cpp_extension import load_inline\nload_inline('a', '', cuda_sources='__global__ void k() {}')"
    )
    assert "gridglass.run" in program("capture", script(text)).stdout


def test_a_version_that_cannot_be_hooked_is_named(script, program, tmp_path):
    (tmp_path / "triton.py").write_text("__version__ = '9.1'\nclass JITFunction: pass")
    path = script("import gridglass, triton\ngridglass.run(triton.JITFunction(), 1, 32)")
    assert "gridglass.Error: Gridglass cannot record the kernels of Triton 9.1" in program("capture", path).stdout


def test_other_subcommands_point_to_capture(script, program):
    assert "gridglass capture" in program("run", script("")).stderr
    assert "captured alone" in program("capture", script(""), "-DN=1").stderr
