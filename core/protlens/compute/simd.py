"""Numba types that stay in vector registers: 16 floats, 16 short integers or 32 bytes.

Numba vectorises neither a running arg-max nor an accumulator that outlives a loop. These are plain
LLVM vector instructions without fast-math, so every processor gives the same bits. Integers
saturate. Beside a vector, a scalar argument fills every element.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH, BYTES = 16, 32
_INDEX = ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(_INDEX, WIDTH)
# log2(1 + t) / t on [0, 1], highest power first: a least-squares fit, good to 5e-5 in log2.
_LOG2 = (0.04342837, -0.18772049, 0.40871894, -0.7057026, 1.4412757)


class _Vector(types.Type):
    def __init__(self, element: Any) -> None:
        self.element, self.width = element, BYTES if element.bitwidth == 8 else WIDTH
        super().__init__(f"Vector({element})")


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.width))


_FLOAT = _Vector(types.float32)


def _kind(*arguments: Any) -> Any:
    return next((one for one in arguments if isinstance(one, _Vector)), _FLOAT)


def _shuffled(builder: Any, a: Any, b: Any, places: Iterable[int]) -> Any:
    places = list(places)
    return builder.shuffle_vector(a, b, ir.VectorType(_INDEX, len(places))(places))


def _code(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Code for ``emit(builder, *vectors)``."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, vectors = _kind(*signature.args, signature.return_type), []
        for given, value in zip(signature.args, values, strict=True):
            if given != kind:
                value = context.cast(builder, value, given, kind.element)
                empty = context.get_value_type(kind)(ir.Undefined)
                value = builder.insert_element(empty, value, _INDEX(0))
                value = _shuffled(builder, value, value, [0] * kind.width)
            vectors.append(value)
        return emit(builder, *vectors)

    return code


def _call(builder: Any, name: str, a: Any, b: Any) -> Any:
    kind = ir.FunctionType(a.type, [a.type, b.type])
    name = name.format(f"v{a.type.count}{a.type.element}")
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [a, b])


def _compared(builder: Any, relation: str, a: Any, b: Any) -> Any:
    return (builder.fcmp_ordered if a.type.element == _FLOATS.element else builder.icmp_signed)(
        relation, a, b
    )


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(_compared(builder, ">", a, b), a, b)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, values[0]).data
    offset = context.cast(builder, values[1], signature.args[1], types.intp)
    vector = context.get_value_type(_Vector(array.dtype))
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The elements of a contiguous array from ``array.flat[offset]`` on, unchecked."""
    kind = _Vector(array.dtype)
    return kind(array, offset), lambda c, b, s, v: b.load(_address(c, b, s, v), align=1)


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Write the vector where ``load`` would read it, unchecked."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=1)

    return types.none(array, offset, vector), code


@intrinsic
def fill(_: Any, value: Any) -> Any:
    """A vector with this value in every element: of floats, unless it is an int8 or an int16."""
    kind = _Vector(value) if value in (types.int8, types.int16) else _FLOAT
    return kind(value), _code(lambda builder, vector: vector)


@intrinsic
def if_greater(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """``np.where(a > b, then, otherwise)``."""
    return _kind(a, b, then, otherwise)(a, b, then, otherwise), _code(
        lambda builder, a, b, x, y: builder.select(_compared(builder, ">", a, b), x, y)
    )


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    """``np.maximum(a, b)``."""
    return _kind(a, b)(a, b), _code(_greater)


@intrinsic
def highest(_: Any, vector: Any) -> Any:
    """The greatest element."""

    def emit(builder: Any, vector: Any) -> Any:
        while half := vector.type.count // 2:
            low, high = (_shuffled(builder, vector, vector, range(n, n + half)) for n in (0, half))
            vector = _greater(builder, low, high)
        return builder.extract_element(vector, _INDEX(0))

    return vector.element(vector), _code(emit)


@intrinsic
def running_maximum(_: Any, vector: Any) -> Any:
    """``np.maximum.accumulate``."""

    def emit(builder: Any, vector: Any) -> Any:
        for half in (1, 2, 4, 8):  # each block's upper half takes in the last of its lower half
            places = (n - n % half - 1 if n & half else n for n in range(WIDTH))
            vector = _greater(builder, vector, _shuffled(builder, vector, vector, places))
        return vector

    return vector(vector), _code(emit)


@intrinsic
def last(_: Any, vector: Any) -> Any:
    """A vector filled with this one's last element."""
    return vector(vector), _code(lambda builder, a: _shuffled(builder, a, a, [WIDTH - 1] * WIDTH))


@intrinsic
def shifted(_: Any, before: Any, vector: Any) -> Any:
    """``[before[-1], *vector[:-1]]``."""
    places = range(WIDTH - 1, 2 * WIDTH - 1)
    return vector(before, vector), _code(lambda builder, a, b: _shuffled(builder, a, b, places))


def _mask(builder: Any, relation: str, a: Any, b: Any) -> Any:
    bits = builder.bitcast(_compared(builder, relation, a, b), ir.IntType(a.type.count))
    return builder.zext(bits, ir.IntType(64))


@intrinsic
def above(_: Any, vector: Any, value: Any) -> Any:
    """An integer whose nth bit says whether the nth element is greater than the value."""
    return types.int64(vector, value), _code(lambda builder, a, b: _mask(builder, ">", a, b))


@intrinsic
def find(_: Any, vector: Any, value: Any) -> Any:
    """The first element that holds the value, or the vector's width."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        mask = builder.bitcast(_compared(builder, "==", a, b), ir.IntType(a.type.count))
        return builder.zext(builder.cttz(mask, cgutils.false_bit), ir.IntType(64))

    return types.int64(vector, value), _code(emit)


@intrinsic
def look_up(_: Any, table: Any, places: Any) -> Any:
    """``table[places % 16]``, of bytes. The table holds its 16 twice, and no place is negative."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if "+avx2" in context.codegen().magic_tuple()[2]:  # LLVM would not find this by itself
            return _call(builder, "llvm.x86.avx2.pshuf.b", *values)
        entries, halves = _shuffled(builder, values[0], values[0], range(16)), []
        for start in (0, 16):
            half = _shuffled(builder, values[1], values[1], range(start, start + 16))
            found = half = builder.and_(half, half.type(15))
            for n in map(_INDEX, range(16)):
                entry = builder.extract_element(entries, builder.extract_element(half, n))
                found = builder.insert_element(found, entry, n)
            halves.append(found)
        return _shuffled(builder, halves[0], halves[1], range(BYTES))

    return table(table, places), code


@intrinsic
def n_log_n(_: Any, counts: Any) -> Any:
    """n log2 n, which is 0 at 0, from the float's exponent and a polynomial in its mantissa."""

    def emit(builder: Any, n: Any) -> Any:
        bits = builder.bitcast(n, _INTS)
        exponent = builder.sub(builder.lshr(bits, _INTS(23)), _INTS(127))
        mantissa = builder.or_(builder.and_(bits, _INTS(0x7FFFFF)), _INTS(0x3F800000))
        t = builder.fsub(builder.bitcast(mantissa, _FLOATS), _FLOATS(1.0))
        log = builder.fmul(t, _FLOATS(_LOG2[0]))
        for coefficient in _LOG2[1:]:
            log = builder.fmul(t, builder.fadd(log, _FLOATS(coefficient)))
        return builder.fmul(n, builder.fadd(log, builder.sitofp(exponent, _FLOATS)))

    return _FLOAT(counts), _code(emit)


def _define(symbol: Callable[..., Any], name: str) -> None:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        if a.type == _FLOATS:
            return getattr(builder, f"f{name}")(a, b)
        return _call(builder, f"llvm.s{name}.sat.{{}}", a, b)

    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _kind(a, b)(a, b), _code(emit)

    @overload(symbol)
    def choose(a, b):  # type: ignore[no-untyped-def]  # Numba compares the two signatures
        either = isinstance(a, _Vector) or isinstance(b, _Vector)
        return (lambda a, b: apply(a, b)) if either else None


_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")
_define(operator.truediv, "div")
