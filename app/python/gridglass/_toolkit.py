"""Finds the CUDA toolkit that NVIDIA's wheels make up."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_INSIDE_SITE = "nvidia/cu13"


def folder() -> Path:
    """One folder with all of the toolkit. If there is none, the program names what it misses when it needs it."""
    own_site = Path(__file__).parent.parent
    candidates = (Path(site, _INSIDE_SITE).resolve() for site in (*sys.path, str(own_site)))
    parts = list(dict.fromkeys(filter(os.path.isdir, candidates)))
    if len(parts) > 1:
        return _joined(parts)
    return parts[0] if parts else own_site / _INSIDE_SITE


def _joined(parts: list[Path]) -> Path:
    """A folder of links. pip may spread the wheels over several places, and nvcc looks for the others beside itself."""
    links = dict(_links(parts, Path()))
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    joined = cache / "gridglass" / f"toolkit-{hashlib.sha256(repr(links).encode()).hexdigest()[:16]}"
    for name, target in links.items():
        (joined / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):  # An earlier run made the same link, or another one is at work right now.
            (joined / name).symlink_to(target)
    return joined


def _links(parts: list[Path], inside: Path) -> Iterator[tuple[Path, Path]]:
    """Each name, with what it stands for. As with Python's modules, the first part that has a file wins."""
    for name in sorted({entry.name for part in parts for entry in part.iterdir()}):
        found = [part / name for part in parts if (part / name).exists()]
        # nvcc's own folder must be a real one, since it goes on from there by "..".
        if found and found[0].is_dir() and (len(found) > 1 or name == "bin"):
            yield from _links(found, inside / name)
        elif found:
            yield inside / name, found[0]
