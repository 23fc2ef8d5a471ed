# mypy: disable-error-code="misc, untyped-decorator"
"""Vectors of integers for Numba, one element to a lane.

They are LLVM's portable vectors, so they compile for any processor, to its widest registers, and give the
same results on all. Only `shuffle` needs a particular instruction. An integer on the right of an operator
stands for a vector that is full of it.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from sim.jit import cpu_has

LANES = 256
# The lanes in one vector. With narrow registers, only a strip of them fits without spilling to memory.
STRIP = LANES if cpu_has("avx512bw") else 64
STRIPS = LANES // STRIP
PAGE = 128  # the bytes that one shuffle can choose from
ROW = 16  # the elements in a row, which is a vector that belongs to one lane


class Vector(types.Type):
    def __init__(self, dtype: Any, count: int = STRIP) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype} x {count})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(
            ir.IntType(1 if self.dtype == types.boolean else self.dtype.bitwidth), self.count
        )


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _emits(signature: Any, emit: Callable[..., Any]) -> Any:
    """What an intrinsic returns. `emit` gets the builder, then the arguments, with arrays as addresses."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        arguments = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        return emit(builder, *arguments)

    return signature, generate


def _select_lanes(builder: Any, first: Any, second: Any, lanes: Iterable[int]) -> Any:
    chosen = list(lanes)
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), len(chosen))(chosen))


def _resized(builder: Any, value: Any, llvm: Any) -> Any:
    widths = [getattr(kind, "element", kind).width for kind in (value.type, llvm)]
    return builder.zext(value, llvm) if widths[0] < widths[1] else builder.trunc(value, llvm)


def _spread(builder: Any, value: Any, llvm: Any) -> Any:
    if value.type == llvm:
        return value
    first = builder.insert_element(llvm(None), _resized(builder, value, llvm.element), ir.IntType(32)(0))
    return _select_lanes(builder, first, first, [0] * llvm.count)


def _address(builder: Any, data: Any, llvm: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(data, llvm.as_pointer()), [index])


def _strip_address(builder: Any, data: Any, llvm: Any, row: Any, strip: Any) -> Any:
    return _address(builder, data, llvm, builder.add(builder.mul(row, row.type(STRIPS)), strip))


def _opaque(builder: Any, value: Any, touches_memory: bool = False) -> Any:
    """The same word or address, which LLVM can no longer reason about."""
    constraints = "=r,0,~{memory}" if touches_memory else "=r,0"
    return builder.asm(ir.FunctionType(value.type, [value.type]), "", constraints, [value], touches_memory)


def _in_memory(builder: Any, value: Any) -> Any:
    """The address of a copy. Left to itself LLVM would pick registers apart, which is slower."""
    return _opaque(builder, cgutils.alloca_once_value(builder, value), touches_memory=True)


def _define(symbol: Any, instruction: Callable[..., Any] | str) -> None:
    """Give vectors an operator, from the builder's method for it or the sign of a comparison."""

    def result(left: Any, right: Any) -> Vector | None:
        if isinstance(left, Vector) and (right == left or isinstance(right, types.Integer)):
            return Vector(types.boolean, left.count) if isinstance(instruction, str) else left
        return None

    def generate(_: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = values[0], _spread(builder, values[1], values[0].type)
        if isinstance(instruction, str):
            compare = builder.icmp_signed if signature.args[0].dtype.signed else builder.icmp_unsigned
            return compare(instruction, *operands)
        return instruction(builder, *operands)

    type_callable(symbol)(lambda _: result)
    for right in Vector, types.Integer:
        lower_builtin(symbol, Vector, right)(generate)


for _name in "add", "sub", "mul", "and_", "or_", "xor":
    _define(getattr(operator, _name), getattr(ir.IRBuilder, _name))
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
for _symbol, _sign in (operator.lt, "<"), (operator.ge, ">="), (operator.eq, "=="):
    _define(_symbol, _sign)


@intrinsic
def strips(_: Any) -> Any:
    """`STRIPS`, hidden from LLVM, which would take seconds to compile a copy of each loop for each strip."""
    number = ir.IntType(64)(STRIPS)
    return _emits(types.int64(), lambda b: _opaque(b, number) if STRIPS > 1 else number)


@intrinsic
def load(_: Any, array: Any, row: Any, strip: Any) -> Any:
    """One strip of an array whose rows have an element for each lane."""
    vector = Vector(array.dtype)
    return _emits(
        vector(array, types.intp, types.intp),
        lambda b, data, row, strip: b.load(_strip_address(b, data, vector.llvm, row, strip), align=1),
    )


@intrinsic
def store(_: Any, array: Any, row: Any, strip: Any, vector: Any) -> Any:
    def emit(builder: Any, data: Any, row: Any, strip: Any, value: Any) -> None:
        builder.store(value, _strip_address(builder, data, value.type, row, strip), align=1)

    return _emits(types.void(array, types.intp, types.intp, Vector(array.dtype)), emit)


@intrinsic
def load_row(_: Any, array: Any, row: Any) -> Any:
    vector = Vector(array.dtype, ROW)
    return _emits(
        vector(array, types.intp), lambda b, data, row: b.load(_address(b, data, vector.llvm, row), align=1)
    )


@intrinsic
def store_row(_: Any, array: Any, row: Any, vector: Any) -> Any:
    def emit(builder: Any, data: Any, row: Any, value: Any) -> None:
        builder.store(value, _address(builder, data, value.type, row), align=1)

    return _emits(types.void(array, types.intp, Vector(array.dtype, ROW)), emit)


@intrinsic
def full(_: Any, number: Any, dtype: Any) -> Any:
    vector = Vector(dtype.dtype)
    return _emits(vector(number, dtype), lambda b, number, _: _spread(b, number, vector.llvm))


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    signature = otherwise(mask, chosen, otherwise)
    return _emits(
        signature, lambda b, mask, chosen, other: b.select(mask, _spread(b, chosen, other.type), other)
    )


@intrinsic
def astype(_: Any, source: Any, dtype: Any) -> Any:
    """The same numbers, read as unsigned, in wider or narrower elements."""
    vector = Vector(dtype.dtype)
    return _emits(vector(source, dtype), lambda b, source, _: _resized(b, source, vector.llvm))


@intrinsic
def view(_: Any, source: Any, dtype: Any) -> Any:
    """The same bits, as fewer or more elements."""
    vector = Vector(dtype.dtype, source.count * source.dtype.bitwidth // dtype.dtype.bitwidth)
    return _emits(vector(source, dtype), lambda b, source, _: b.bitcast(source, vector.llvm))


@intrinsic
def count(_: Any, mask: Any) -> Any:
    """How many lanes are true."""
    return _emits(
        types.int64(mask),
        lambda b, mask: _resized(b, b.ctpop(b.bitcast(mask, ir.IntType(STRIP))), ir.IntType(64)),
    )


@intrinsic
def list_lanes(_: Any, listed: Any, length: Any, strip: Any, mask: Any) -> Any:
    """Add the lanes that are true to a list of bytes, eight at a time with no branch. Gives its length."""
    word = ir.IntType(64)
    places = [bytes(bit for bit in range(8) if bits >> bit & 1) for bits in range(256)]
    constant = ir.ArrayType(word, 256)([int.from_bytes(each, "little") for each in places])

    def emit(builder: Any, data: Any, length: Any, strip: Any, mask: Any) -> Any:
        table = cgutils.global_constant(builder.module, "places", constant)
        bits = builder.bitcast(mask, ir.VectorType(word, STRIP // 64))
        words = [_opaque(builder, builder.extract_element(bits, word(at))) for at in range(STRIP // 64)]
        for lane in range(0, STRIP, 8):
            eight = builder.and_(builder.lshr(words[lane // 64], word(lane % 64)), word(255))
            first = builder.add(builder.mul(strip, word(STRIP)), word(lane))
            found = builder.load(builder.gep(table, [word(0), eight]))
            found = builder.add(found, builder.mul(first, word(0x0101010101010101)))
            builder.store(found, builder.bitcast(builder.gep(data, [length]), word.as_pointer()), align=1)
            length = builder.add(length, builder.ctpop(eight))
        return length

    return _emits(types.int64(listed, types.int64, types.int64, mask), emit)


@intrinsic
def high_product(_: Any, left: Any, right: Any) -> Any:
    """The upper halves of unsigned products."""
    wide = ir.VectorType(ir.IntType(2 * left.dtype.bitwidth), left.count)

    def emit(builder: Any, first: Any, second: Any) -> Any:
        product = builder.mul(
            builder.zext(first, wide), builder.zext(builder.load(_in_memory(builder, second)), wide)
        )
        return builder.trunc(builder.lshr(product, wide(left.dtype.bitwidth)), left.llvm)

    return _emits(left(left, right), emit)


@intrinsic
def gather(_: Any, array: Any, indices: Any) -> Any:
    """`array.flat[indices]`, a lane at a time, which is faster than the processors' own gathers."""
    vector = Vector(array.dtype)

    def emit(builder: Any, data: Any, indices: Any) -> Any:
        asked, found = _in_memory(builder, indices), cgutils.alloca_once(builder, vector.llvm)
        with cgutils.for_range(builder, cgutils.intp_t(STRIP)) as lane:
            index = builder.load(_address(builder, asked, indices.type.element, lane.index))
            element = builder.load(builder.gep(data, [builder.zext(index, cgutils.intp_t)]))
            builder.store(element, _address(builder, found, element.type, lane.index))
        return builder.load(found)

    return _emits(vector(array, indices), emit)


@intrinsic
def dot_products(_: Any, results: Any, own: Any, shared: Any, rows: Any, length: Any) -> Any:
    """`results[at] = own[at] @ shared[rows[at]]`, from 16 bits to 32, for the length rounded up to eights."""
    row, wide = Vector(types.int16, ROW).llvm, Vector(types.int32, ROW).llvm
    # Processors add neighbours fastest within each half of a register, and so make eight sums at once.
    neighbours = [0, 2, 8, 10, 4, 6, 12, 14], [1, 3, 9, 11, 5, 7, 13, 15]
    halves = [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]

    def emit(builder: Any, results: Any, own: Any, shared: Any, rows: Any, length: Any) -> None:
        def added(first: Any, second: Any, selections: Iterable[Iterable[int]]) -> Any:
            return builder.add(*(_select_lanes(builder, first, second, each) for each in selections))

        with cgutils.for_range_slice(builder, length.type(0), length, length.type(8)) as (first, group):
            sums = []
            for at in (builder.add(first, length.type(offset)) for offset in range(8)):
                chosen = builder.zext(builder.load(builder.gep(rows, [at])), length.type)
                pair = _address(builder, own, row, at), _address(builder, shared, row, chosen)
                products = builder.mul(*(builder.sext(builder.load(each, align=1), wide) for each in pair))
                sums.append(added(products, products, (range(0, ROW, 2), range(1, ROW, 2))))
            for selections in neighbours, neighbours, halves:
                sums = [added(*pair, selections) for pair in zip(sums[::2], sums[1::2], strict=True)]
            builder.store(sums[0], _address(builder, results, sums[0].type, group), align=1)

    return _emits(types.void(results, own, shared, rows, types.intp), emit)


@intrinsic
def shuffle(_: Any, pages: Any, page: Any, indices: Any) -> Any:
    """`pages.reshape(-1, PAGE)[page, indices % PAGE]`, 64 lanes to an instruction. Needs AVX-512 VBMI."""
    register = Vector(types.uint8, 64).llvm
    kind, name = ir.FunctionType(register, [register] * 3), "llvm.x86.avx512.vpermi2var.qi.512"

    def emit(builder: Any, data: Any, page: Any, indices: Any) -> Any:
        permute = cgutils.get_or_insert_function(builder.module, kind, name)
        start = _address(builder, data, ir.ArrayType(register, 2), page)
        low, high = (builder.load(cgutils.gep_inbounds(builder, start, 0, half), align=1) for half in (0, 1))
        parts = [_select_lanes(builder, indices, indices, range(at, at + 64)) for at in range(0, STRIP, 64)]
        parts = [builder.call(permute, [low, part, high]) for part in parts]
        while len(parts) > 1:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts = [_select_lanes(builder, a, b, range(2 * a.type.count)) for a, b in pairs]
        return parts[0]

    return _emits(indices(pages, types.intp, indices), emit)
