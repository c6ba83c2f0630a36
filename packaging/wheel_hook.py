"""Puts the compiled program into the wheel, beside the Python module."""

import os
import subprocess
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

from hatchling.builders.config import BuilderConfig
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ProgramHook(BuildHookInterface[BuilderConfig]):
    """`./run wheel` names the files that it has gathered. When pip builds from the sources, they are built here."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        files = os.environ.get("GRIDGLASS_WHEEL_FILES") or self._build()
        build_data["force_include"][files] = "gridglass/_files"
        build_data.update(pure_python=False, tag="py3-none-linux_x86_64")

    def _build(self) -> str:
        self._scratch = tempfile.TemporaryDirectory()  # It goes when this hook does.
        toolkit = metadata.distribution("nvidia-cuda-nvcc").locate_file("nvidia/cu13")
        script = Path(self.root, "packaging", "build-for-pip")
        if subprocess.run([script, self._scratch.name, str(toolkit)], check=False).returncode != 0:
            raise SystemExit("Gridglass could not be built. The lines above say why.")
        return f"{self._scratch.name}/files"
