"""A virtual X11 display whose pixels can be read."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

_WIDTH, _HEIGHT = 1600, 1000


@dataclass
class Screen:
    display: str
    picture: Path

    def coloured_share(self) -> float:
        """The share of the pixels that are far from grey. Text and buttons give little, and a figure gives much."""
        pixels = self.picture.read_bytes()[-4 * _WIDTH * _HEIGHT :]  # Blue, green, red and a spare byte
        samples = [pixels[at : at + 3] for at in range(0, len(pixels), 4 * 37)]
        return sum(max(colour) - min(colour) > 100 for colour in samples) / len(samples)


@contextmanager
def virtual_screen(folder: Path) -> Iterator[Screen]:
    command = ["Xvfb", "-displayfd", "1", "-fbdir", str(folder), "-screen", "0", f"{_WIDTH}x{_HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield Screen(f":{int(server.stdout.readline())}", folder / "Xvfb_screen0")
        finally:
            server.terminate()
