"""A new user's home folder, with the wheel installed in a virtual environment."""

import subprocess
import sys
from pathlib import Path


class Student:
    """Nothing of the checkout, or of the tester's variables, reaches the commands that are run here."""

    def __init__(self, home: Path, wheel: Path) -> None:
        self.home = home
        self.programs = home / "my course/bin"
        self.variables = {
            "HOME": str(home),
            "PATH": f"{self.programs}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "CUDA_VISIBLE_DEVICES": "",
        }
        subprocess.run([sys.executable, "-m", "venv", self.programs.parent], check=True)
        self.install(str(wheel))

    def install(self, *words: str) -> None:
        subprocess.run([self.programs / "python", "-m", "pip", "install", "--quiet", *words], check=True)

    def start(self, *command: str, **variables: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            command,
            cwd=self.home,
            env=self.variables | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *command: str, **variables: str) -> str:
        """What the command prints. It must succeed, and without a warning."""
        process = self.start(*command, **variables)
        output, errors = process.communicate(timeout=120)
        assert (process.returncode, errors) == (0, ""), f"{command} ended with {process.returncode}:\n{errors}{output}"
        return output

    def refusal(self, *command: str, **variables: str) -> str:
        """The message with which Gridglass refuses the command."""
        process = self.start(*command, **variables)
        _, errors = process.communicate(timeout=120)
        assert process.returncode == 2, f"{command} ended with {process.returncode}:\n{errors}"
        return errors
