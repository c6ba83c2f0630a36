"""Tries build/gridglass-*.whl as a student would. tests/wheel/run makes the wheel first."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

from screen import virtual_screen
from student import Student

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
(WHEEL,) = CHECKOUT.glob("build/gridglass-*.whl")
REVERSE = ("reverse.cu", "--grid", "1", "--block", "4", "--arg", "a=i32[4]:i")
# What a system has as soon as it has Python.
SYSTEM_LIBRARY = re.compile(r"/(ld-linux-x86-64|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+|z|expat))\.so")
# Qt takes the desktop's mouse pointers with these, if they are there.
OPTIONAL_LIBRARY = re.compile(r"/libX(cursor|render|fixes)\.so")


class TheFile(unittest.TestCase):
    def test_is_under_100_megabytes_and_holds_nothing_of_nvidias(self) -> None:
        self.assertLess(WHEEL.stat().st_size, 100e6)
        with zipfile.ZipFile(WHEEL) as wheel:
            self.assertEqual([name for name in wheel.namelist() if re.search("nvrtc|nvcc|ptxas|cudart", name)], [])

    @unittest.skipIf(os.confstr("CS_GNU_LIBC_VERSION") != "glibc 2.36", "only Debian 12 makes so portable a wheel")
    def test_needs_no_newer_symbols_than_ubuntu_22_04_has(self) -> None:
        audit = subprocess.check_output([CHECKOUT / "build/wheel/tools/bin/auditwheel", "show", WHEEL], text=True)
        self.assertIn('platform tag: "manylinux_2_35_x86_64"', " ".join(audit.split()))
        self.assertTrue(WHEEL.name.endswith("-py3-none-manylinux_2_35_x86_64.whl"))

    def test_has_the_licences_of_what_it_holds(self) -> None:
        with zipfile.ZipFile(WHEEL) as wheel:
            licence = {Path(name).stem: wheel.read(name) for name in wheel.namelist() if "/licences/" in name}
        for package in ("libqt6core6", "libx11-6", "libdw1", "fonts-dejavu-core", "libcli11-dev", "libeigen3-dev"):
            self.assertIn(b"Copyright", licence[package])
            self.assertIn(package.encode(), licence["README"])
        self.assertIn(b"LESSER GENERAL PUBLIC LICENSE", licence["LGPL-3"])


class BuildingFromTheSources(unittest.TestCase):
    def test_names_the_packages_that_are_missing(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            query = Path(folder, "dpkg-query")
            query.write_text('#!/bin/sh\ncase "$*" in *qt6-base-dev | *libdw-dev) exit 1 ;; esac\necho installed\n')
            query.chmod(0o755)
            build = subprocess.run(
                [CHECKOUT / "packaging/build-for-pip", folder, folder],
                env={"PATH": f"{folder}:/usr/bin:/bin"},
                capture_output=True,
                text=True,
                check=False,
            )
        self.assertEqual(build.returncode, 1)
        self.assertIn("sudo apt install qt6-base-dev libdw-dev\n", build.stderr)


class Installed(unittest.TestCase):
    student: Student

    @classmethod
    def setUpClass(cls) -> None:
        home = Path(tempfile.mkdtemp()).resolve()
        cls.addClassCleanup(shutil.rmtree, home)
        for source in (*HERE.glob("*.cu"), HERE / "doubling.py"):
            shutil.copy(source, home)
        cls.student = Student(home, WHEEL)

    def check_compilers(self, **variables: str) -> str:
        """Uses NVRTC, nvcc for a kernel and nvcc for a program. Returns what that program has printed."""
        run = self.student.run
        self.assertIn("c is right", run("gridglass", "run", "lesson:vector-add", "--set", "N=64", **variables))
        self.assertIn("data is right", run("gridglass", "run", "lesson:streams", "--set", "N=64", **variables))
        values = json.loads(run("gridglass", "inspect", *REVERSE, "--line", "6", "--json", **variables))
        self.assertEqual(values["shared"], {"tile": [0, 1, 2, 3]})
        printed = run("gridglass", "capture", "block_sum.cu", **variables)
        self.assertIn("sum 2016", printed)
        return printed

    def test_the_window_draws_a_run_with_the_wheels_own_libraries_and_fonts(self) -> None:
        with virtual_screen(self.student.home) as screen:
            # These are the variables of WSL2.
            window = self.student.start("gridglass", DISPLAY=screen.display, WAYLAND_DISPLAY="wayland-0")
            try:
                deadline = time.monotonic() + 60
                while screen.coloured_share() < 0.01 and window.poll() is None and time.monotonic() < deadline:
                    time.sleep(0.2)
                share = screen.coloured_share()
                mapped = set(re.findall(r" (/.*)", Path(f"/proc/{window.pid}/maps").read_text()))
            finally:
                window.terminate()
                _, errors = window.communicate()
        self.assertEqual(errors, "")
        self.assertGreater(share, 0.01)
        own = {path for path in mapped if path.startswith(str(self.student.home))}
        self.assertLessEqual({"libqxcb.so", "libnvrtc.so.13", "DejaVuSans.ttf"}, {Path(path).name for path in own})
        borrowed = [path for path in mapped - own if ".so" in path and not SYSTEM_LIBRARY.search(path)]
        self.assertEqual([path for path in borrowed if not OPTIONAL_LIBRARY.search(path)], [])

    def test_figures_are_exported_with_their_text_and_no_display(self) -> None:
        self.student.run("gridglass", "run", *REVERSE, "-o", "a.ggtrace")
        for name in ("a.png", "a.svg", "a.pdf"):
            self.student.run("gridglass", "export", "a.ggtrace", "-o", name, FONTCONFIG_FILE="missing.conf")
        self.assertTrue((self.student.home / "a.png").read_bytes().startswith(b"\x89PNG"))
        self.assertIn("reverse", (self.student.home / "a.svg").read_text())
        self.assertIn("reverse", self.student.run("pdftotext", "a.pdf", "-"))
        self.assertIn("DejaVuSans", self.student.run("pdffonts", "a.pdf"))

    def test_the_module_runs_a_kernel_alone_and_under_capture(self) -> None:
        expected = f"sum 56.0 with {self.student.programs.parent}"
        self.assertIn(expected, self.student.run("python", "doubling.py"))
        self.assertIn("twice", (self.student.home / "twice.svg").read_text())
        # The environment is not active here, so python3 would be the system's.
        command = str(self.student.programs / "gridglass")
        self.assertIn(expected, self.student.run(command, "capture", "doubling.py", PATH="/usr/bin:/bin"))

    def test_programs_use_libraries_that_are_not_installed_or_are_told_how_to_get_them(self) -> None:
        # The system may have NVIDIA's header, which would then be found before the one that stands in for it.
        stand_in = ("-I", str(CHECKOUT / "kernels/stand-ins"))
        for program, flags in (("blas.cu", stand_in), ("libraries.cu", ()), ("named_ranges.cu", ())):
            source = str(CHECKOUT / "tests/programs" / program)
            self.assertIn("PASSED", self.student.run("gridglass", "capture", source, *flags, "--detail", "blocks"))
        (self.student.home / "waves.cu").write_text("#include <cufftMp.h>\nint main() {}\n")
        self.assertIn("`pip install nvidia-cufft`", self.student.refusal("gridglass", "capture", "waves.cu"))

    def test_programs_run_and_inherit_no_path_of_the_wheels(self) -> None:
        given = dict(re.findall(r"given (\w+)=(.*)", self.check_compilers()))
        added = given.keys() - self.student.variables.keys() - {"PWD"}
        self.assertEqual([name for name in added if not name.startswith("GRIDGLASS_")], [])
        self.assertEqual(Path(given["GRIDGLASS_PYTHON"]).parent, self.student.programs)

    def test_pytorchs_older_parts_of_the_toolkit_work_from_another_folder(self) -> None:
        # PyTorch 2.11 with Numba pins these, and nvcc stays the newest.
        other = str(self.student.home / "other site")
        parts = ("cuda-nvrtc", "cuda-runtime", "cuda-cccl", "nvvm")
        self.student.install("--target", other, *(f"nvidia-{part}==13.0.*" for part in parts))
        self.assertIn("headers of CUDA 13000", self.check_compilers(PYTHONPATH=other))

    def test_an_nvcc_that_is_older_than_the_rest_works(self) -> None:
        other = str(self.student.home / "older nvcc")
        self.student.install("--target", other, "--no-deps", "nvidia-cuda-nvcc==13.0.*", "nvidia-cuda-crt==13.0.*")
        self.check_compilers(PYTHONPATH=other)

    def test_numba_for_cuda_12_keeps_its_own_compiler(self) -> None:
        self.student.install("cuda-pathfinder", "nvidia-cuda-nvcc-cu12")
        ask = "from cuda.pathfinder import load_nvidia_dynamic_lib as load; print(load('nvvm').abs_path)"
        self.assertIn("/nvidia/cu13/", self.student.run("python", "-c", ask))
        self.student.install("cuda-bindings==12.*")
        self.assertIn("/nvidia/cuda_nvcc/", self.student.run("python", "-c", ask))

    def test_without_a_host_compiler_kernels_run_and_programs_ask_for_it(self) -> None:
        few = self.student.home / "few programs"
        few.mkdir()
        for name in ("env", "sh"):
            (few / name).symlink_to(f"/bin/{name}")
        path = f"{self.student.programs}:{few}"
        self.assertIn("reverse<<<1, 4>>>", self.student.run("gridglass", "run", *REVERSE, PATH=path))
        self.assertIn("sudo apt install g++", self.student.refusal("gridglass", "capture", "block_sum.cu", PATH=path))

    def test_a_missing_toolkit_is_named(self) -> None:
        self.assertIn("/nowhere", self.student.refusal("gridglass", "run", *REVERSE, GRIDGLASS_TOOLKIT="/nowhere"))

    def test_a_window_system_that_the_wheel_lacks_is_refused(self) -> None:
        self.assertIn("It takes X11", self.student.refusal("gridglass", QT_QPA_PLATFORM="wayland"))


if __name__ == "__main__":
    unittest.main()
