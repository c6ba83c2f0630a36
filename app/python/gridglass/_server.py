"""Talks to the program, which runs the kernels and keeps the traces. app/serve/channel.h has the format."""

from __future__ import annotations

import json
import os
import queue
import subprocess
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from . import _program
from ._errors import Error

Bytes = bytes | bytearray | memoryview


@dataclass
class Reply:
    fields: dict[str, Any]
    payloads: list[bytes]


class Connection:
    """A thread of its own carries the messages, so that Ctrl+C can never leave half of one in a pipe."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], process: subprocess.Popen[bytes] | None = None) -> None:
        self.has_ended = False
        self.forgotten: list[int] = []  # Runs that nothing refers to any more
        self._requests, self._replies, self._process = requests, replies, process
        self._writing = threading.Lock()
        self._waiting: queue.SimpleQueue[tuple[Future[Reply], dict[str, Any], Sequence[Bytes]]] = queue.SimpleQueue()
        threading.Thread(target=self._carry, name="gridglass", daemon=True).start()

    def ask(self, what: str, payloads: Sequence[Bytes] = (), /, **fields: Any) -> Reply:
        answer: Future[Reply] = Future()
        forgotten = [self.forgotten.pop() for _ in range(len(self.forgotten))]
        try:
            self._waiting.put((answer, {"ask": what, "forget": forgotten, **fields}, payloads))
            reply = answer.result()
        except BaseException:
            with self._writing:
                if not answer.cancel() and not answer.done():
                    self._send({"ask": "stop"}, ())
            raise
        if "error" in reply.fields:
            raise Error(reply.fields["error"].replace("--kernel ", "name=").replace("--kernel", "name="))
        return reply

    def _carry(self) -> None:
        while True:
            answer, fields, payloads = self._waiting.get()
            try:
                with self._writing:
                    if not answer.set_running_or_notify_cancel():
                        continue
                    self._send(fields, payloads)
                answer.set_result(self._receive())
            except (OSError, EOFError):
                self.has_ended = True
                answer.set_exception(Error("the gridglass program has ended, and its runs are gone"))
            except (TypeError, ValueError) as unsendable:
                answer.set_exception(Error(str(unsendable)))
            del answer, fields, payloads  # They may hold a copy of large arrays.

    def _send(self, fields: dict[str, Any], payloads: Sequence[Bytes]) -> None:
        text = json.dumps({**fields, "payloads": [len(payload) for payload in payloads]}).encode()
        for piece in (len(text).to_bytes(8, "little"), text, *payloads):
            self._requests.write(piece)
        self._requests.flush()

    def _receive(self) -> Reply:
        fields = json.loads(self._read(int.from_bytes(self._read(8), "little")))
        return Reply(fields, [self._read(size) for size in fields["payloads"]])

    def _read(self, size: int) -> bytes:
        data = self._replies.read(size)
        if len(data) < size:
            raise EOFError
        return data


_current: Connection | None = None
_starting = threading.Lock()


def connection() -> Connection:
    """Starts the program when it is first needed. It ends with this process, whose end closes its input."""
    global _current
    with _starting:
        if _current is None or _current.has_ended:
            command = _program.command("serve")
            try:
                process = subprocess.Popen(
                    command,
                    env=_program.environment(),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,  # Ctrl+C is for Python, which then asks the program to stop.
                )
            except OSError as error:
                raise Error(f"cannot start {command[0]}: {error.strerror}") from None
            assert process.stdin and process.stdout
            _current = Connection(process.stdin, process.stdout, process)
        return _current


def attach(folder: Path) -> None:
    """Uses the pipes of the `gridglass capture` that has started this script."""
    global _current
    _current = Connection((folder / "requests").open("wb"), (folder / "replies").open("rb"))


def _leave_to_parent() -> None:
    global _current
    _current = None


os.register_at_fork(after_in_child=_leave_to_parent)
