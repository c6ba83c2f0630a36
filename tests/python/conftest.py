"""The tests use the module and the program of this checkout, or those that GRIDGLASS_PROGRAM names."""

import json
import subprocess
from collections.abc import Callable
from typing import Any

import pytest
from gridglass import _driver, _program

Program = Callable[..., subprocess.CompletedProcess[str]]


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if item.get_closest_marker("gpu") and not _driver.has_gpu():
            item.add_marker(pytest.mark.skip(reason="there is no GPU"))
        if item.get_closest_marker("no_gpu") and _driver.has_gpu():
            item.add_marker(pytest.mark.skip(reason="it is about computers with no GPU"))


@pytest.fixture
def program() -> Program:
    def run(*arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
        command = _program.command(*map(str, arguments))
        return subprocess.run(command, env=_program.environment(), capture_output=True, text=True, **options)

    return run


@pytest.fixture
def ask(program: Program) -> Callable[..., Any]:
    """Runs a subcommand that must succeed, and gives its JSON."""

    def run(*arguments: object) -> Any:
        done = program(*arguments, "--json")
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr
        return json.loads(done.stdout)

    return run
