"""Joins in as Numba turns a kernel into LLVM's code, to name its shared arrays and to mark its lines and variables.

core/debug/marked_code.h reads the marks.
"""

from __future__ import annotations

import ast
import functools
import linecache
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from llvmlite import ir
from numba.cuda import cudaimpl, lowering

from .._arrays import element_of
from .._sources import heading_of
from .patching import kinds_of, replaced, require, wrapped

_SHARED_SPACE = 3
_REGISTERS = {16: "h", 32: "r", 64: "l"}  # PTX's letter for each width


def check() -> None:
    require(lowering.CUDALower, "lower_inst", "storevar", "pre_lower")
    require(cudaimpl, "_generic_array")


@contextmanager
def marking(kernel: Any, *, marks_steps: bool) -> Iterator[None]:
    marker = _Marker(kernel.__code__.co_filename, marks_steps)
    hooks: list[tuple[Any, str, Any]] = [
        (lowering.CUDALower, "lower_inst", marker.lower),
        (cudaimpl, "_generic_array", marker.make_array),
    ]
    if marks_steps:
        hooks.append((lowering.CUDALower, "storevar", marker.store))
    with ExitStack() as stack:
        for owner, name, hook in hooks:
            stack.enter_context(replaced(owner, name, wrapped(getattr(owner, name), hook)))
        yield


def _mark(builder: Any, text: str, value: Any = None) -> Any:
    """Puts a pragma before a `mov` of the value, and returns the copy. No load or store can move across that."""
    value = ir.IntType(32)(0) if value is None else value
    bits = value.type.width
    escaped = "".join(chr(byte) if byte < 128 else rf"\5C{byte:o}" for byte in text.encode())  # \5C is a backslash.
    code = f'.pragma "{escaped}"; mov.b{bits} $0, $1;'.replace('"', r"\22")
    constraints = "={0},{0},~{{memory}}".format(_REGISTERS[bits])
    return builder.call(
        ir.InlineAsm(ir.FunctionType(value.type, [value.type]), code, constraints, side_effect=True), [value]
    )


def _users_name(variable: str) -> str | None:
    """Numba calls the versions of `total` total.1 and so on, and its own variables start with a sign."""
    name = variable.partition(".")[0]
    return name if name.isidentifier() else None


class _Marker:
    def __init__(self, file: str, marks_steps: bool) -> None:
        self._file, self._marks_steps = file, marks_steps
        self._instruction: Any = None
        self._latest: tuple[Any, int] | None = None  # Numba's block, and the line that was last marked in it
        self._variables: dict[Any, dict[str, tuple[Any, int]]] = {}  # For each function that has been started
        self._arrays = 0

    @functools.cached_property
    def _statements(self) -> dict[int, ast.stmt]:
        """The innermost statement on each line. The lines of one statement are one step."""
        try:
            tree = ast.parse("".join(linecache.getlines(self._file)))
        except SyntaxError:  # A notebook's cell may hold commands of IPython.
            return {}
        found = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt):
                found.update(dict.fromkeys(range(node.lineno, (node.end_lineno or node.lineno) + 1), node))
        return found

    def _is_users(self, lower: Any) -> bool:
        return bool(lower.func_ir.func_id.code.co_filename == self._file)

    def lower(self, lower_natively: Any, lower: Any, instruction: Any) -> Any:
        self._instruction = instruction
        if self._marks_steps and self._is_users(lower):
            if lower not in self._variables:
                self._start(lower)
            line = self._line_started_by(instruction)
            if line and self._latest != (lower._cur_ir_block, line):
                self._latest = (lower._cur_ir_block, line)
                _mark(lower.builder, f"line {line}")
        return lower_natively(lower, instruction)

    def _start(self, lower: Any) -> None:
        self._variables[lower] = _variables_of(lower)
        function = lower.func_ir.func_id
        if "alwaysinline" not in lower.function.attributes:
            lower.function.attributes.add("noinline")  # A call then has a frame of its own.
        _mark(lower.builder, f"function {function.func_name} {heading_of(function.func)}")

    def _line_started_by(self, instruction: Any) -> int | None:
        """None for the instructions that Numba adds by itself, which have the lines of others."""
        if instruction.loc.filename != self._file or not instruction.loc.line:
            return None
        statement = self._statements.get(instruction.loc.line)
        kinds, value = kinds_of(instruction), getattr(instruction, "value", None)
        if "Jump" in kinds:
            is_written = isinstance(statement, ast.Break | ast.Continue)
        elif "Return" in kinds:
            is_written = isinstance(statement, ast.Return)
        elif "Assign" in kinds and kinds_of(value) & {"Const", "Var"}:
            is_written = bool(_users_name(instruction.target.name)) and not self._only_renames(instruction)
        elif "Assign" in kinds:
            is_written = "Arg" not in kinds_of(value) and getattr(value, "op", "") not in ("cast", "null", "undef")
        else:
            is_written = "Del" not in kinds
        return (statement.lineno if statement else int(instruction.loc.line)) if is_written else None

    @staticmethod
    def _only_renames(instruction: Any) -> bool:
        """Whether it carries a variable to where paths join."""
        value = getattr(instruction, "value", None)
        if "Var" in kinds_of(value):
            return _users_name(value.name) == _users_name(instruction.target.name)  # type: ignore[union-attr]
        return "Expr" in kinds_of(value) and value.op in ("null", "undef")  # type: ignore[union-attr]

    def store(self, store: Any, lower: Any, value: Any, variable: str, *rest: Any, **options: Any) -> Any:
        name, instruction = _users_name(variable), self._instruction
        code = lower.func_ir.func_id.code
        is_assigned = getattr(getattr(instruction, "target", None), "name", None) == variable
        if (
            name in code.co_varnames + code.co_cellvars
            and is_assigned
            and self._is_users(lower)
            and not self._only_renames(instruction)
        ):
            value = self._mark_variable(lower, value, variable, str(name))
        return store(lower, value, variable, *rest, **options)

    def _mark_variable(self, lower: Any, value: Any, variable: str, name: str) -> Any:
        own = lower.typeof(variable)
        shown, line = self._variables[lower][name]
        if shown is None:
            return value
        code = lower.func_ir.func_id.code
        is_parameter = name in code.co_varnames[: code.co_argcount]
        ending = f"{line}{' parameter' if is_parameter else ''}"
        if getattr(own, "literal_type", own) == shown:
            return _mark_parts(lower, name, shown, value, ending)
        _mark_parts(lower, name, shown, lower.context.cast(lower.builder, value, own, shown), ending)
        return value

    def make_array(self, make: Any, context: Any, builder: Any, **array: Any) -> Any:
        if array["addrspace"] == _SHARED_SPACE:
            name = _users_name(getattr(getattr(self._instruction, "target", None), "name", "")) or "shared"
            name = re.sub(r"\W", "_", name, flags=re.ASCII)  # PTX takes no other letters in a name.
            self._arrays += 1
            scope = f"array{self._arrays}"
            array["symbol_name"] = f"_ZZ{len(scope)}{scope}E{len(name)}{name}"  # As C++ names a function's own
            if self._marks_steps and kinds_of(array["dtype"]) & {"Integer", "Float", "Boolean"}:
                extents = " ".join(map(str, array["shape"]))
                _mark(builder, f"shared {array['symbol_name']} {_type_name(array['dtype'])} {extents}")
        return make(context, builder, **array)


def _variables_of(lower: Any) -> dict[str, tuple[Any, int]]:
    """The type and the first line of each. `total = 0` may later become a real, and gets its widest type."""
    kinds, lines = defaultdict(set), defaultdict(set)
    for block in lower.blocks.values():
        for instruction in block.body:
            if "Assign" in kinds_of(instruction) and (name := _users_name(instruction.target.name)):
                kind = lower.typeof(instruction.target.name)
                kinds[name].add(getattr(kind, "literal_type", kind))
                lines[name].add(instruction.loc.line or 0)
    return {name: (lower.context.typing_context.unify_types(*kinds[name]), min(lines[name])) for name in kinds}


def _type_name(kind: Any) -> str:
    return "bool" if "Boolean" in kinds_of(kind) else element_of(kind.name)


def _mark_parts(lower: Any, name: str, kind: Any, value: Any, ending: str) -> Any:
    """Marks a number, or each number in a tuple or a complex number. Returns the value as it comes out of the marks."""
    builder, kinds = lower.builder, kinds_of(kind)
    if "Complex" in kinds or "BaseTuple" in kinds:
        is_complex = "Complex" in kinds
        parts = (
            [(".real", kind.underlying_float), (".imag", kind.underlying_float)]
            if is_complex
            else [(f"[{k}]", part) for k, part in enumerate(kind)]
        )
        for k, (path, part) in enumerate(parts):
            marked = _mark_parts(
                lower, name + path, getattr(part, "literal_type", part), builder.extract_value(value, k), ending
            )
            value = builder.insert_value(value, marked, k)
        return value
    if not kinds & {"Integer", "Float", "Boolean"}:
        return value
    text = f"variable {name} {_type_name(kind)} {ending}"
    if not isinstance(value.type, ir.IntType):
        return builder.bitcast(_mark(builder, text, builder.bitcast(value, ir.IntType(kind.bitwidth))), value.type)
    if value.type.width < 16:
        return builder.trunc(_mark(builder, text, builder.zext(value, ir.IntType(16))), value.type)
    return _mark(builder, text, value)
