import base64
import csv
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from viewer import PHONE, ROOT, gridglass

SQUARE = ROOT / "resources/lessons/square.cu"
RELEASED = ROOT / "tests/formats/first-release"
MARKUP = "</script><img src=x onerror=alert(1)><!--<script>"


def page_of(folder, *launch, options=(), exit_code=0):
    gridglass("run", *launch, "-o", folder / "run.ggtrace", exit_code=exit_code)
    gridglass("export", folder / "run.ggtrace", "-o", folder / "run.html", *options)
    return folder / "run.html"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    launch = [SQUARE, "--device=sim:toy", "--grid=8", "--block=4", "--arg=out=i32[32]:0"]
    return page_of(tmp_path_factory.mktemp("small"), *launch)


def test_each_tab_draws_its_figures_and_says_that_they_are_simulated(view, small):
    viewer = view(small)
    for tab, text in {
        "Overview": "out, in global memory",
        "Schedule": "Timeline",
        "Step": "Variables",
        "Warps": "Latency hiding",
        "Memory": "Coalescing",
        "Memory hierarchy": "L2 cache",
        "Occupancy": "By registers",
        "Device": "No such GPU exists",
    }.items():
        viewer.open_tab(tab)
        viewer.draws(text)
        expect(viewer.root.locator(".badge")).to_have_text("Simulated")
        viewer.says("its times are made up")


def test_the_player_paints_what_the_png_of_the_same_figure_has(view, small, tmp_path):
    trace = small.with_suffix(".ggtrace")
    options = ["--view=hierarchy", "--select=3"]
    gridglass("export", trace, "-o", tmp_path / "a.html", *options)
    gridglass("export", trace, "-o", tmp_path / "a.png", *options, "--size=1140x682", "--no-caption", "--at=100%")
    viewer = view(tmp_path / "a.html", {"viewport": {"width": 1148, "height": 1000}})
    viewer.playhead.press("End")
    painted = Image.open(io.BytesIO(base64.b64decode(viewer.pixels().partition(",")[2])))
    assert painted.size == (1120, 640)
    exported = Image.open(tmp_path / "a.png").crop((10, 10, 1130, 650))

    def patches(image):  # The two draw the edges of letters differently.
        return np.asarray(image.convert("RGB").crop((12, 12, 1108, 628)).reduce(8), dtype=int)

    assert np.abs(patches(painted) - patches(exported)).max() < 50


def test_the_playhead_steps_plays_and_is_shared_by_the_tabs(view, small):
    viewer = view(small)
    viewer.open_tab("Schedule")
    viewer.playhead.press("Home")
    expect(viewer.moment).to_have_text("0 ns")
    viewer.draws("0 done")
    viewer.playhead.press("End")
    viewer.draws("8 done")
    end = viewer.moment.inner_text()
    viewer.open_tab("Overview")
    expect(viewer.moment).to_have_text(end)
    viewer.press("One step back")
    expect(viewer.moment).not_to_have_text(end)
    viewer.press("Play")
    expect(viewer.moment).to_have_text(end)
    expect(viewer.root.get_by_role("button", name="Play")).to_be_visible()


def test_a_click_follows_a_thread_to_its_element(view, small):
    viewer = view(small)
    viewer.click_on("thread 2 of block 6")
    viewer.draws("out[26] = 676")
    expect(viewer.root.locator(".lines")).to_contain_text("i = 6 × 4 + 2 = 26")  # noqa: RUF001
    viewer.open_tab("Schedule")
    expect(viewer.facts).to_contain_text("Block 6 · SM")


def test_stepping_shows_values_as_they_come_about_and_where_they_came_from(view, small):
    viewer = view(small)
    viewer.open_tab("Step")
    viewer.root.get_by_label("What to follow").select_option(label="thread 3")
    viewer.playhead.press("Home")
    expect(viewer.canvas).not_to_contain_text("i = 15")
    viewer.press("One step on")
    expect(viewer.moment).to_have_text("line 2 has run")
    viewer.draws("i = 15")
    viewer.press("One step on")
    viewer.draws("out[15] = 225")
    viewer.click_on("out[14]")
    viewer.draws("out[14] = 196")
    expect(viewer.canvas).to_contain_text(re.compile(r"thread\s+2\s+on\s+line 3"))


def test_any_block_of_a_large_grid_can_be_picked(view, tmp_path):
    launch = [SQUARE, "--grid=30000", "--block=32", "--arg=out=i32[960000]:0", "--detail=blocks"]
    viewer = view(page_of(tmp_path, *launch, options=["--view=grid"]))
    gridglass("export", tmp_path / "run.ggtrace", "-o", tmp_path / "blocks.csv")
    sms = [row["sm"] for row in csv.DictReader((tmp_path / "blocks.csv").read_text().splitlines())]

    unmarked = viewer.pixels()
    viewer.canvas.hover()
    block = int(re.match(r"Block (\d+)", viewer.tip.inner_text().replace(",", ""))[1])
    viewer.canvas.click()
    expect(viewer.root.get_by_role("spinbutton")).to_have_value(str(block))
    expect(viewer.facts).to_contain_text(f"SM {sms[block]},")
    assert viewer.pixels() != unmarked

    for typed, block in [("29999", 29999), ("1", 1), ("99999999", 29999)]:
        viewer.root.get_by_role("spinbutton").fill(typed)
        viewer.page.keyboard.press("Enter")
        expect(viewer.facts).to_contain_text(f"Block {block} · SM {sms[block]},")
    viewer.canvas.press("Escape")
    assert viewer.pixels() == unmarked


def test_the_keyboard_alone_reaches_tabs_playhead_and_blocks(view, small):
    viewer = view(small)
    keys = viewer.page.keyboard
    for key in ["Tab", "ArrowRight"]:
        keys.press(key)
    viewer.draws("Timeline")
    for key in ["Tab"] * 4 + ["End"]:
        keys.press(key)
    viewer.draws("8 done")
    for key in ["Tab", "ArrowRight", "ArrowRight"]:
        keys.press(key)
    expect(viewer.tip).to_contain_text("Block 1")
    keys.press("Enter")
    expect(viewer.facts).to_contain_text("Block 1 · SM")


def test_a_phone_gets_figures_of_its_own_width_and_taps(view, small):
    viewer = view(small, PHONE)
    for tab in viewer.root.get_by_role("tab").all():
        tab.tap()
        viewer.settle()
        assert viewer.page.evaluate("document.documentElement.scrollWidth") <= 390
        laid_out = viewer.root.locator(".screen").evaluate("it => it.style.getPropertyValue('--width')")
        assert viewer.canvas.bounding_box()["width"] >= int(laid_out)
    viewer.open_tab("Schedule")
    viewer.canvas.tap(position=viewer.place_of("Block 4\n"))
    expect(viewer.tip).to_contain_text("Block 4")
    expect(viewer.facts).to_be_in_viewport()


def test_a_users_text_stays_text(view, tmp_path):
    source = tmp_path / "<b>&amp;.cu"
    source.write_text(f'// {MARKUP}\n__global__ void k(int* out) {{ printf("{MARKUP}\\n"); out[0] = 1; }}\n')
    options = ["--view=grid,step", f"--title={MARKUP}", f"--note=block 0: {MARKUP}"]
    viewer = view(page_of(tmp_path, source, "--grid=1", "--block=1", "--arg=i32[1]:0", options=options))
    assert viewer.page.title() == MARKUP
    for place in ["h1", "pre", ".lines"]:
        expect(viewer.root.locator(place)).to_contain_text(MARKUP)
    viewer.draws("</script><img")
    expect(viewer.root.locator("img, b")).to_have_count(0)


def test_a_faulted_launch_has_its_finding_and_opens_at_the_fault(view, tmp_path):
    viewer = view(page_of(tmp_path, SQUARE, "--grid=2", "--block=4", "--arg=out=i32[6]:0", exit_code=3))
    expect(viewer.root.locator(".mistakes")).to_contain_text("Fix:")
    expect(viewer.root.locator(".line.marked").first).to_contain_text("out[i] = i * i;")
    expect(viewer.moment).to_have_text("before line 3")
    viewer.draws("block 1 · thread 2")


def test_a_kernel_that_cannot_be_stepped_has_the_other_views(view, tmp_path):
    header = tmp_path / "gone.h"
    header.write_text("#define ONE 1\n")
    (tmp_path / "k.cu").write_text('#include "gone.h"\n__global__ void k(int* out) { out[0] = ONE; }\n')
    gridglass("run", tmp_path / "k.cu", "--grid=1", "--block=1", "--arg=i32[1]:0", "-o", tmp_path / "k.ggtrace")
    header.unlink()
    assert "cannot step" in gridglass("export", tmp_path / "k.ggtrace", "-o", tmp_path / "k.html").stderr
    viewer = view(tmp_path / "k.html")
    viewer.says("cannot step through the kernel's values")
    viewer.draws("Timeline")
    expect(viewer.root.get_by_role("tab", name="Step")).to_have_count(0)


def test_an_estimate_says_so_under_its_figure(view, tmp_path):
    launch = [SQUARE, "--grid=100", "--block=4", "--arg=out=i32[400]:0", "--sample=5"]
    viewer = view(page_of(tmp_path, *launch, options=["--view=occupancy"]))
    expect(viewer.root.locator(".stage")).to_contain_text("Estimated from a sample: 5 of 100 blocks")


def test_a_measured_trace_says_so(view, tmp_path):
    gridglass("export", RELEASED / "measured.ggtrace", "-o", tmp_path / "a.html", "--view=gpu", "--theme=dark")
    viewer = view(tmp_path / "a.html")
    expect(viewer.root.locator(".badge")).to_have_text("Measured")
    viewer.says("Measured on NVIDIA")


def test_a_program_leads_to_its_launches(view, tmp_path):
    gridglass("export", RELEASED / "program.ggtrace", "-o", tmp_path / "a.html", "--view=program,grid")
    viewer = view(tmp_path / "a.html")
    viewer.draws("PCIe busy")
    viewer.click_on("<<<")
    viewer.draws("Grid")
    viewer.root.get_by_label("Launch").select_option(label="The whole program")
    viewer.draws("PCIe busy")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--view=nothing"], "there is no view 'nothing'"),
        (["--view=program"], "the trace is of one launch"),
        (["--select=8"], "there is no block 8"),
        (["--launch=1"], "launch"),
        (["--size=800x600"], "--size is for a figure"),
    ],
)
def test_bad_options_are_refused_and_leave_the_old_file(small, tmp_path, options, cause):
    (tmp_path / "a.html").write_text("old")
    done = gridglass("export", small.with_suffix(".ggtrace"), "-o", tmp_path / "a.html", *options, exit_code=2)
    assert cause in done.stderr
    assert (tmp_path / "a.html").read_text() == "old"
