import base64
import io

import nbformat
import pytest
from jupyter_lab import ENVIRONMENT, notebook_of, running_in_lab
from nbclient import NotebookClient
from PIL import Image
from playwright.sync_api import expect
from viewer import ROOT, Viewer

WIDGET = "application/vnd.jupyter.widget-view+json"
KERNEL = """__global__ void twice(int* x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] = 2 * x[i];
}"""
RUN = f'''import gridglass as gg, numpy as np
x = np.arange(16, dtype=np.int32)
run = gg.run("""{KERNEL}""", 2, 4, x, device="sim:toy")
run'''


@pytest.fixture
def outputs_of(tmp_path, monkeypatch):
    """Runs a notebook, and gives the outputs of each code cell."""
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)

    def run(notebook, **options):
        NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}, **options).execute()
        return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]

    return run


@pytest.mark.parametrize("name", ["cuda-kernels.ipynb", "python-kernels.ipynb"])
def test_the_examples_run_and_keep_pictures(outputs_of, name):
    cells = outputs_of(nbformat.read(ROOT / "examples" / name, 4), skip_cells_with_tag="install")
    pictures = [output.data["image/png"] for cell in cells for output in cell if "image/png" in output.get("data", {})]
    assert len(pictures) >= 3
    for picture in pictures:
        assert len(Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB").getcolors(1 << 24)) > 100


def test_a_cell_holds_a_kernel_or_a_program_and_names_its_mistakes(outputs_of):
    program = '#include <cstdio>\n__global__ void hi() { printf("hi %d\\n", threadIdx.x); }\n'
    program += "int main() { hi<<<1, 2>>>(); cudaDeviceSynchronize(); }"
    notebook = notebook_of(
        "%load_ext gridglass",
        f"%%gridglass --grid 3 --block 4 --device sim:toy\n{KERNEL}",
        "print(len(_.blocks()), _.report['origin'])",
        f"%%gridglass\n{program}",
        "%%gridglass\n__global__ void k() {\n    missing();\n}",
        f"%%gridglass --gird 3\n{KERNEL}",
        f"%%gridglass --grid 1 --block 4 --arg x=i32[2]:0\n{KERNEL}",
        "print(_.findings[0]['kind'], _.findings[0]['line'])",
    )
    _, kernel, blocks, whole, broken, misspelt, fault, finding = outputs_of(notebook, allow_errors=True)
    assert set(kernel[0].data) == {"text/plain", "text/html", "image/png", WIDGET}
    assert blocks[0].text == "3 simulated\n"
    assert whole[0].text == "hi 0\nhi 1\n"
    assert WIDGET not in whole[1].data
    assert "cell.cu(3)" in broken[0].text
    assert "missing" in broken[0].text
    assert "--gird" in misspelt[0].text
    assert "image/png" in fault[0].data
    assert finding[0].text == "out-of-bounds 4\n"


def test_a_fault_shows_its_run_and_only_the_users_lines(outputs_of):
    ((figure, error),) = outputs_of(notebook_of(RUN.replace("2, 4, x", "5, 4, x")), allow_errors=True)
    assert "image/png" in figure.data
    assert error.ename == "KernelFault"
    assert error.traceback[0].startswith("cell-1.py:3: run = gg.run(")
    assert error.traceback[2].startswith("gridglass.KernelFault: ")
    assert error.traceback[3] == "    x[i] = 2 * x[i];"


def test_without_anywidget_figures_play_side_by_side_and_without_scripts_a_picture_stays(outputs_of, view, tmp_path):
    notebook = notebook_of("import sys; sys.modules['anywidget'] = None", RUN, "run.figure('grid')")
    bundles = [cell[0].data for cell in outputs_of(notebook)[1:]]
    assert all(WIDGET not in bundle for bundle in bundles)
    file = tmp_path / "index.html"
    file.write_text("<meta charset=utf-8>" + "".join(f"<article>{it['text/html']}</article>" for it in bundles))

    first, second = (Viewer(cell) for cell in view(file).root.locator("article").all())
    first.draws("x, in global memory")
    second.click_on("Block 1\n")
    expect(second.facts).to_contain_text("Block 1")
    expect(first.facts).to_contain_text("Block 0")
    expect(first.root.locator("img")).to_be_hidden()
    expect(view(file, {"java_script_enabled": False}).root.get_by_alt_text("twice").first).to_be_visible()


def test_sliders_in_jupyterlab_run_the_launch_again_and_leave_the_arrays(browser, tmp_path):
    with running_in_lab(browser, tmp_path, RUN, "run.figure('gpu', sliders=False)", "print('sum', x.sum())") as page:
        page.get_by_text("sum 148").wait_for()
        viewer, plain = (Viewer(page.locator(".jp-Cell-outputArea").nth(k)) for k in range(2))
        viewer.settle()
        viewer.says("<<<2, 4>>>")
        plain.draws("SM 1")

        grid = viewer.root.get_by_role("slider", name="Grid x")
        grid.press("ArrowRight")
        viewer.says("<<<3, 4>>>")
        viewer.draws("block 2")
        expect(viewer.playhead).to_be_visible(timeout=30_000)
        viewer.click_on("thread 1 of block 2")
        viewer.draws("x[9] = 18")
        viewer.open_tab("Schedule")
        viewer.draws("3 blocks")

        viewer.root.get_by_role("slider", name="Block x").press("ArrowLeft")
        viewer.says("<<<3, 3>>>")
        grid.press("End")
        viewer.says("Fix:")
        viewer.draws("Variables")
        grid.press("Home")
        viewer.says("<<<1, 3>>>")
        viewer.draws("1 block")

        page.locator(".jp-Cell .cm-content").nth(2).fill("print('again', x.sum(), len(run.blocks()))")
        page.keyboard.press("Control+Enter")
        page.get_by_text("again 148 2").wait_for()
