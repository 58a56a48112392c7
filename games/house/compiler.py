"""Turns kernels into machine code. Importing this module imports numba, which is slow."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core.caching import UserProvidedCacheLocator
from numba.cpython import slicing
from numba.extending import lower_builtin, type_callable

from games.house.kernels import KERNELS, SELDOM, Program
from games.house.lanes import LANES, add_lanes, copy_lanes


class CacheLocator(UserProvidedCacheLocator):
    """numba files its cache by each source's path. Ours is in a folder named after their text."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return ""

    def get_source_stamp(self) -> None:
        return None


_config: Any = numba.config
_config.CACHE_LOCATOR_CLASSES = f"{__name__}.{CacheLocator.__name__}"
# Code for any processor of this architecture stays good in an image or a shared home folder.
_config.CPU_NAME, _config.CPU_FEATURES = "generic", ""
# No kernel counts from an array's end, and numba has no option to leave out its test for that.
slicing.fix_index = lambda builder, index, size: index

# Kernels allocate nothing, so they can do without numba's reference counting.
_jit: Any = partial(
    numba.njit, cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False
)
SHORT_KERNEL = 400  # In bytes of Python's code. A call of one would cost as much as its work.

_ROW = ir.VectorType(ir.IntType(32), LANES)
_PLACE = (numba.types.Array, numba.types.Integer)


def _rows(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Pointers to the target's row and the source's."""
    for at in (0, 2):
        data = context.make_array(signature.args[at])(context, builder, args[at]).data
        yield builder.bitcast(builder.gep(data, [args[at + 1]]), _ROW.as_pointer())


# The machine code of `games.house.lanes`.
type_callable(copy_lanes)(lambda _: lambda target, to, source, start: numba.void)
type_callable(add_lanes)(lambda _: lambda target, to, source, start, times: numba.void)


@lower_builtin(copy_lanes, *_PLACE, *_PLACE)
def _copy_lanes(context: Any, builder: Any, signature: Any, args: Any) -> None:
    target, source = _rows(context, builder, signature, args)
    builder.store(builder.load(source, align=4), target, align=4)


@lower_builtin(add_lanes, *_PLACE, *_PLACE, numba.types.Integer)
def _add_lanes(context: Any, builder: Any, signature: Any, args: Any) -> None:
    target, source = _rows(context, builder, signature, args)
    factor, factors = builder.trunc(args[4], _ROW.element), _ROW(None)
    for lane in range(LANES):
        factors = builder.insert_element(factors, factor, _ROW.element(lane))
    product = builder.mul(builder.load(source, align=4), factors)
    builder.store(builder.add(builder.load(target, align=4), product), target, align=4)


@cache
def _dtype(program: Program) -> np.dtype:
    layout = [
        (name, field.dtype, (field.length,)) if field else (name, "i8")
        for name, field in program.state.fields().items()
    ]
    return np.dtype((np.record, np.dtype(layout, align=True)))


def new_record(program: Program) -> Any:
    return np.zeros(1, _dtype(program))[0]


@cache
def compiled(func: Callable[..., Any], program: Program, folder: Path) -> Callable[..., Any]:
    """A kernel's compiled twin, from the cache in `folder` if it is there.

    The twin has globals of its own, in which other kernels are their twins too.
    """
    names = dict(func.__globals__)
    for name in func.__code__.co_names:
        callee = names.get(name)
        if isinstance(callee, FunctionType) and callee in KERNELS and callee is not func:
            names[name] = compiled(callee, program, folder)
    _config.CACHE_DIR = str(folder)
    recursive = func.__name__ in func.__code__.co_names
    inline = len(func.__code__.co_code) < SHORT_KERNEL and not recursive and func not in SELDOM
    twin = _jit(FunctionType(func.__code__, names), forceinline=inline)
    names[func.__name__] = twin
    types = {int: numba.int64, bool: numba.boolean, None: numba.void}
    record = numba.from_dtype(_dtype(program))
    *arguments, result = (types.get(hint, record) for hint in func.__annotations__.values())
    twin.compile(result(*arguments))
    twin.disable_compile()
    if func in SELDOM and not twin.stats.cache_hits:
        (made,) = twin.overloads.values()
        for attribute in ("noinline", "cold"):
            made.library.get_function(made.fndesc.llvm_func_name).add_function_attribute(attribute)
    return twin
