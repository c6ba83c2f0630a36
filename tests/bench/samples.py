"""Captures NVIDIA's CUDA samples, and prints the share that passes.

It takes those that need one GPU and no graphics. With --natively, a sample that fails is also built with NVIDIA's own
runtime, and does not count if it fails there too. It writes into the samples' folders.
"""

import argparse
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

NEEDS_MORE = re.compile(
    r'include *[<"](GL/|helper_gl|GLES|EGL/|vulkan|d3d|cudla|nvsci|mpi\.h|GLFW|screen/)', re.IGNORECASE
)
NAMES_MORE = re.compile("P2P|p2p|MGPU|MultiGPU|MultiDevice|XT|GLES")
WAIVED = 2  # A sample's exit code when the device lacks what it shows
FAULTED = 3  # Gridglass's own


class Sample:
    """A sample, as its Makefile describes it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rules = (folder / "Makefile").read_text()
        self.sources = re.findall(r"^\S+\.o: ?(\S+\.c(?:u|pp)?)$", self.rules, re.MULTILINE)
        common = folder.parents[2] / "Common"
        self.includes = [f"-I{path}" for path in (common, common / "UtilNPP", folder, folder / "inc") if path.exists()]

    def is_wanted(self) -> bool:
        files = (path for path in self.folder.rglob("*") if path.suffix in {".cu", ".cpp", ".h", ".cuh"})
        needs_more = any(NEEDS_MORE.search(path.read_text(errors="replace")) for path in files)
        return bool(self.sources) and not needs_more and not NAMES_MORE.search(self.folder.name)

    def run(self, command: list[str], seconds: float) -> tuple[int, str]:
        limited = ["timeout", "--signal=INT", "--kill-after=5", str(seconds), *command]
        done = subprocess.run(limited, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        return done.returncode, (done.stdout + done.stderr).decode(errors="replace")

    def prepare(self, toolkit: Path) -> None:
        """Makes the files that the sample loads as it runs."""
        for kind, flag in (("FATBIN", "-fatbin"), ("PTX", "-ptx")):
            name = re.search(rf"^{kind}_FILE *:?= *(\S+)", self.rules, re.MULTILINE)
            source = re.search(rf"^\$\({kind}_FILE\): *(\S+)", self.rules, re.MULTILINE)
            if name and source:
                target = name[1].replace("${TARGET_SIZE}", "64")
                self.run(
                    ["nvcc", flag, "--no-compress", "-arch=compute_75", *self.includes, source[1], "-o", target], 60
                )
        if "cooperative_groups.h" in self.rules:
            for header in [*(toolkit / "include").iterdir(), *(toolkit / "include/cccl").iterdir()]:
                if not (self.folder / header.name).exists():
                    (self.folder / header.name).symlink_to(header)

    def passes_natively(self, older_cuda: Path, seconds: float) -> bool:
        libraries = [name.removesuffix("_static") for name in re.findall(r"(?<= )-l(?:cu|nv|np|free)\w+", self.rules)]
        flags = ["-w", "-arch=native", "-Xcompiler=-fopenmp", "-include", str(older_cuda), *self.includes, *libraries]
        flags += ["-rdc=true"] if " -dc" in self.rules else []
        built, _ = self.run(["nvcc", *self.sources, *flags, "-o", "native"], seconds)
        return built == 0 and self.run(["./native"], seconds)[0] == 0


def try_sample(sample: Sample, options: argparse.Namespace) -> str:
    sample.prepare(options.toolkit)
    start = time.monotonic()
    command = [options.gridglass, "capture", *sample.sources, *sample.includes, "--device", options.device]
    code, text = sample.run([*command, "--detail", "blocks"], options.seconds)
    seconds = time.monotonic() - start
    (options.logs / f"{sample.folder.name}.txt").write_text(text[-20_000:])
    kinds = sorted(set(re.findall(r": (?:hazard|fault): ([a-z-]+):", text)))
    # A sample about asserts has one fail, and then ends well.
    is_meant_fault = code == FAULTED and kinds == ["assert"] and not re.search("The program (was )?ended", text)
    verdict = "passes" if code == 0 or is_meant_fault else "fails"
    if seconds >= options.seconds:
        verdict = "too slow"
    elif f"ended with exit code {WAIVED}." in text:
        verdict = "waived"
    older_cuda = Path(__file__).parents[2] / "kernels/older_cuda.h"
    if verdict in {"fails", "waived"} and options.natively and not sample.passes_natively(older_cuda, options.seconds):
        verdict = "unsound"
    print(f"{sample.folder.name:45} {verdict:9} {seconds:5.0f} s  {' '.join(kinds)}", flush=True)
    return verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="the folder that holds Samples and Common")
    parser.add_argument("--gridglass", default="gridglass")
    parser.add_argument("--device", default="sim:h100")
    parser.add_argument("--toolkit", type=Path, default=Path("/usr/local/cuda"))
    parser.add_argument("--seconds", type=float, default=60, help="for each sample, with its build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", default="", help="a regular expression for the samples' names")
    parser.add_argument("--natively", action="store_true")
    parser.add_argument("--logs", type=Path, default=Path("sample-logs"))
    options = parser.parse_args()
    options.logs.mkdir(exist_ok=True)

    makefiles = sorted(options.samples.resolve().glob("Samples/[0-6]*/*/Makefile"))
    samples = [Sample(path.parent) for path in makefiles if re.search(options.only, path.parent.name)]
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = list(pool.map(lambda sample: try_sample(sample, options), filter(Sample.is_wanted, samples)))
    print(", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts))))
    print(f"{verdicts.count('passes')} of {len(verdicts) - verdicts.count('unsound')} pass.")


if __name__ == "__main__":
    main()
