"""With TRITON_INTERPRET set, gives Triton's interpreter the kernels that do not compile."""

from typing import Any

import triton
from triton.runtime.jit import JITFunction

from . import interpreters
from .patching import replaced, wrap


def install() -> None:
    vars(triton.knobs.runtime)["interpret"] = False  # An assignment would change the environment too.
    wrap(JITFunction, "run", _run)


def _run(run: Any, kernel: Any, *arguments: Any, **options: Any) -> Any:
    if not interpreters.is_asked_for(interpreters.TRITON):
        return run(kernel, *arguments, **options)
    try:
        run(kernel, *arguments, **{**options, "warmup": True})
    except (triton.CompilationError, RuntimeError):
        from triton.runtime.interpreter import InterpretedFunction

        interpreters.leave_out(kernel.__name__, interpreters.TRITON)
        with replaced(JITFunction, "__call__", lambda it, *given, **named: InterpretedFunction(it.fn)(*given, **named)):
            return InterpretedFunction(kernel.fn).run(*arguments, **options)
    return run(kernel, *arguments, **options)
