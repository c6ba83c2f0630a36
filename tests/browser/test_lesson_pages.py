import os

import pytest
from playwright.sync_api import expect
from viewer import PHONE, ROOT, gridglass

LESSONS = ROOT / "resources/lessons"


def page_of(folder, lesson, *options):
    gridglass("export", lesson, "-o", folder / "lesson.html", *options)
    return folder / "lesson.html"


@pytest.fixture(scope="module")
def turns(tmp_path_factory):
    return page_of(tmp_path_factory.mktemp("turns"), "lesson:taking-turns")


def test_a_learner_predicts_moves_the_slider_and_gets_the_answer(view, turns):
    viewer = view(turns)
    viewer.says("What happens with 8 blocks?")
    viewer.press("The launch fails")
    slider = viewer.root.get_by_role("slider", name="Blocks")
    for blocks in [5, 6, 7]:
        slider.press("ArrowRight")
        viewer.says(f"square<<<{blocks}, 4>>>")
        viewer.draws(f"block {blocks - 1}")
        expect(viewer.root.locator(".words")).not_to_contain_text("The answer")
    slider.press("ArrowRight")
    viewer.says("The answer: Four of them wait for a free slot")
    viewer.says("this launch has 2 waves")
    viewer.draws("out[22] = 484")
    slider.press("Home")
    viewer.says("This answer is about the run before your last change.")

    viewer.press("Next step")
    viewer.press("Nothing")
    expect(viewer.canvas).not_to_contain_text("SM 3")
    viewer.press("Do it for me")
    viewer.says("✓ Nothing")
    viewer.draws("SM 3")
    viewer.open_tab("Step")
    viewer.draws("Variables")
    viewer.page.go_back()
    viewer.says("step 1 of 3")


def test_a_lesson_works_by_keyboard(view, turns):
    viewer = view(turns, fragment="#step-3")
    viewer.root.get_by_role("button", name="Two").focus()
    for key in ["Tab", "Enter", "Tab", "Tab", "ArrowLeft"]:
        viewer.page.keyboard.press(key)
    viewer.says("✓ Four")
    viewer.says("make 4 waves")
    viewer.says("That was the last step")
    viewer.settle()
    viewer.page.keyboard.press("Space")
    expect(viewer.root.get_by_role("button", name="Pause")).to_be_visible()


def test_a_lesson_fits_a_phone_and_explains_its_terms(view, turns):
    viewer = view(turns, PHONE)
    term = viewer.root.locator("dfn", has_text="SMs")
    term.tap()
    assert "SM: " in term.evaluate("it => getComputedStyle(it, '::after').content")
    assert viewer.page.evaluate("document.documentElement.scrollWidth") <= 390
    expect(viewer.root.locator(".stage.narrow")).to_be_visible()


def test_a_teachers_text_stays_text_and_a_false_claim_gives_no_answer(view, tmp_path):
    viewer = view(page_of(tmp_path, ROOT / "tests/formats/version-3.toml"))
    viewer.says("<img src=x> and a < b")
    viewer.draws("<i>last</i>")
    expect(viewer.root.locator("img")).to_have_count(0)
    viewer.press("Two")
    viewer.root.get_by_role("slider", name="Room").press("Home")
    viewer.says("There are 2 waves.")
    viewer.press("Next step")
    viewer.press("Faster")
    viewer.press("Do it for me")
    viewer.says("so no answer is given")
    expect(viewer.root.locator(".words")).not_to_contain_text("This claim is false")


def test_host_code_runs_only_when_that_is_allowed(view, tmp_path):
    witness = tmp_path / "ran"
    (tmp_path / "p.cu").write_text(
        "#include <cstdio>\n__global__ void k() {}\n"
        f'int main() {{ fclose(fopen("{witness}", "w")); k<<<1, 1>>>(); return cudaDeviceSynchronize(); }}\n'
    )
    (tmp_path / "p.toml").write_text(
        'version = 3\ntitle = "P"\nsource = "p.cu"\ngrid = "1"\nblock = "1"\n'
        '[[step]]\nprogram = true\nquestion = "Q?"\nchoices = ["A", "B"]\n'
        'right = 1\ntry = "Edit."\nchange = { replace = ["<<<1,", "<<<2,"] }\nview = "program"\nanswer = "So it is."\n'
    )
    view(page_of(tmp_path, tmp_path / "p.toml")).says("it was not run for this export")
    assert not witness.exists()

    viewer = view(page_of(tmp_path, tmp_path / "p.toml", "--run-programs"))
    assert witness.exists()
    viewer.press("A")
    viewer.press("Do it for me")
    viewer.says("So it is.")
    viewer.draws("1 launch")
    expect(viewer.root.locator(".line.new")).to_contain_text("k<<<2, 1>>>")


def test_the_lesson_with_photographs_stays_under_three_megabytes(tmp_path):
    assert page_of(tmp_path, "lesson:blur").stat().st_size < 3_000_000


def test_the_course_is_a_site_whose_pages_lead_to_one_another(view, tmp_path, monkeypatch):
    # The whole course takes minutes. A lesson takes the place of one with its id, and one with no steps is left out.
    for file in sorted(LESSONS.glob("[0-9]*.toml"))[2:]:
        (tmp_path / file.name).write_text(f'version = 3\nsource = "{LESSONS / "square.cu"}"\ngrid = "1"\nblock = "1"\n')
    monkeypatch.setenv("GRIDGLASS_LESSONS", os.fspath(tmp_path))
    assert gridglass("lessons").stderr == ""
    gridglass("export", "--course", "-o", tmp_path / "site")
    viewer = view(tmp_path / "site/index.html")
    expect(viewer.root.get_by_role("link")).to_have_count(2)
    viewer.root.get_by_role("link", name="One thread").click()
    viewer.press("The next step")
    viewer.press("Still one")
    viewer.press("Do it for me")
    viewer.root.get_by_role("link", name="Next lesson").click()
    expect(viewer.root.locator("h1")).to_have_text("Many threads")
    viewer.root.get_by_role("link", name="All lessons").click()
    expect(viewer.root.locator("h1")).to_have_text("How CUDA runs")
