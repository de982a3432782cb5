"""Vendors' built-in functions, against their specifications and AMD's manuals of instructions."""
import itertools
import zlib

import numpy as np
import pytest

WORD = 2**32 - 1
EDGES = [0, 1, 31, 0x80808080, 0x7F7F7F7F, 0x7FFFFFFF, 0x80000000, WORD]
GENERATOR = np.random.default_rng(14)
TRIPLES = np.concatenate([
    list(itertools.product(EDGES, repeat=3)), GENERATOR.integers(0, 2**32, (192, 3)),
    GENERATOR.integers(0, 2**32, (64, 3)) & [WORD, 0xFF00FFFF, 0x0F0F0F0F]]).astype(np.uint32)


def signed(value, bits=32):
    return value - (value >> (bits - 1) << bits)


def parts(word, bits=8, has_sign=False):
    fields = [word >> shift & (2**bits - 1) for shift in range(0, 32, bits)]
    return [signed(field, bits) for field in fields] if has_sign else fields


def joined(fields, bits=8):
    return sum(field % 2**bits << bits * index for index, field in enumerate(fields))


def evaluate(gpu, expressions, inputs, options="", local_size=64):
    """The bits of each expression of a, b and c, for each row of `inputs`."""
    lines = "".join(f"out[{index} * get_global_size(0) + id] = {expression};\n"
                    for index, expression in enumerate(expressions))
    program = gpu.build(f"""kernel void k(global uint* out, global const uint* in) {{
        const uint id = get_global_id(0), a = in[3 * id], b = in[3 * id + 1], c = in[3 * id + 2];
        {lines} }}""", options)
    out = np.zeros((len(expressions), len(inputs)), np.uint32)
    result = program.run("k", len(inputs), local_size, out, inputs)
    return dict(zip(expressions, result[0].tolist()))


def check(gpu, cases, inputs=TRIPLES, options=""):
    for expression, words in evaluate(gpu, cases, inputs, options).items():
        assert words == [cases[expression](*row) & WORD for row in inputs.tolist()], expression


def sad(a, b, c, bits=8):
    return c + sum(abs(x - y) for x, y in zip(parts(a, bits), parts(b, bits)))


def masked_sad(a, b, c):
    return c + sum(abs(x - y) for x, y in zip(parts(a), parts(b)) if y)


def quad(function, half):
    """For the operands upsample(a, c), b and upsample(c, a)."""
    return lambda a, b, c: joined([function((a << 32 | c) >> 8 * index & WORD, b, total) for
                                   index, total in enumerate(parts(a, 16) + parts(c, 16))],
                                  16) >> 32 * half


def field(extend):
    def extract(a, b, c):
        offset, width = b & 31, c & 31
        if width == 0:
            return 0
        if offset + width < 32:
            return extend(a << (32 - offset - width) & WORD) >> (32 - width)
        return extend(a) >> offset
    return extract


def bit_align(a, b, c):
    return (a << 32 | b) >> (c & 31)


def byte_align(a, b, c):
    return bit_align(a, b, 8 * c)


def lerp(a, b, c):
    return joined((x + y + (z & 1)) >> 1 for x, y, z in zip(parts(a), parts(b), parts(c)))


def permute(a, b, c):
    eight = parts(b) + parts(a)
    choices = eight + [0xFF * (eight[index] >> 7) for index in (1, 3, 5, 7)] + [0]
    return joined(choices[selector] if selector < 13 else 0xFF for selector in parts(c))


def ranked(rank, key):
    return lambda *three: sorted(three, key=key)[rank]


def test_amd_media_operations(device):
    cases = {
        "amd_bitalign(a, b, c)": bit_align,
        "amd_bitalign(a, b, 7u)": lambda a, b, c: bit_align(a, b, 7),
        "amd_bitalign((uint2)(0, a), (uint2)(0, b), (uint2)(0, c)).y": bit_align,
        "amd_bytealign(a, b, c)": byte_align,
        "amd_lerp((uint3)(0, 0, a), (uint3)(b), (uint3)(c)).z": lerp,
        "amd_pack(convert_float4(as_uchar4(a)))": lambda a, b, c: a,
        "amd_pack(convert_float4(as_uchar4(a)) + 0.25f)": lambda a, b, c: a,
        "amd_sad(a, b, c)": sad,
        "amd_sadhi(a, b, c)": lambda a, b, c: c + (sad(a, b, 0) << 16),
        "amd_sad4((uint4)(a, b, c, 9), (uint4)(b, c, a, a), c)":
            lambda a, b, c: sad(a, b, sad(b, c, sad(c, a, sad(9, a, c)))),
        "amd_msad(a, b, c)": masked_sad,
        "amd_sadw(a, b, c)": lambda a, b, c: sad(a, b, c, 16),
        "amd_sadd(a, b, c)": lambda a, b, c: sad(a, b, c, 32),
        "amd_bfm(b, c)": lambda a, b, c: (2**(b & 31) - 1) << (c & 31),
        "amd_bfe(a, b, c)": field(int),
        "amd_bfe((int)a, b, c)": field(signed),
        "amd_bfe((int16)a, (uint16)b, (uint16)c).sF": field(signed),
    }
    for index in range(4):
        cases[f"amd_unpack{index}((uint4)(b, a, b, b)).y"] = lambda a, b, c, i=index: parts(a)[i]
    for (name, function), half in itertools.product([("qsad", sad), ("mqsad", masked_sad)], (0, 1)):
        call = f"amd_{name}(upsample(a, c), b, upsample(c, a))"
        cases[f"{call} >> {32 * half}"] = quad(function, half)
    for rank, name in enumerate(["min3", "median3", "max3"]):
        cases[f"amd_{name}(a, b, c)"] = ranked(rank, int)
        cases[f"amd_{name}((int2)a, (int2)b, (int2)c).y"] = ranked(rank, signed)
        cases[f"(int)amd_{name}((float)(short)a, (float)(short)b, (float)(short)c)"] = (
            lambda *three, rank=rank: sorted(parts(each, 16, True)[0] for each in three)[rank])
    check(device("amd-rx6800xt"), cases)


def dot(left, right, limits=None, bits=8):
    """`left` and `right` say whether each side has a sign."""
    def product(a, b, c):
        total = sum(x * y for x, y in zip(parts(a, bits, left), parts(b, bits, right)))
        if limits is None:
            return total + c
        return min(max(total + (signed(c) if limits[0] else c), limits[0]), limits[1])
    return product


INT, UINT = (-2**31, 2**31 - 1), (0, WORD)


def test_khronos_dot_products(device):
    cases = {}
    for left, right in itertools.product("us", repeat=2):
        signs = (left == "s", right == "s")
        total, limits = ("int", INT) if any(signs) else ("uint", UINT)
        vectors = f"as_{left}char4(a), as_{right}char4(b)".replace("schar", "char")
        packed = f"4x8packed_{left}{right}_{total}"
        cases[f"dot({vectors}) + c"] = cases[f"dot_{packed}(a, b) + c"] = dot(*signs)
        cases[f"dot_acc_sat({vectors}, ({total})c)"] = dot(*signs, limits)
        cases[f"dot_acc_sat_{packed}(a, b, c)"] = dot(*signs, limits)
    check(device("intel-iris-xe"), cases, options="-cl-std=CL3.0")


def test_arm_dot_products(device):
    cases = {}
    for prefix, has_sign, limits in [("u", False, UINT), ("", True, INT)]:
        vectors = f"as_{prefix}char4(a), as_{prefix}char4(b)"
        cases[f"arm_dot({vectors}) + c"] = dot(has_sign, has_sign)
        cases[f"arm_dot_acc({vectors}, ({prefix}int)c)"] = dot(has_sign, has_sign)
        cases[f"arm_dot_acc_sat({vectors}, ({prefix}int)c)"] = dot(has_sign, has_sign, limits)
    check(device("arm-mali-g610"), cases)


def test_qualcomm_dot_products(device):
    check(device("qualcomm-adreno650"), {"qcom_dot8_acc(a, b, c)": dot(True, False, INT),
                                         "qcom_udot8_acc(a, b, c)": dot(False, False, INT)})


def assembly(text):
    return f'({{ uint r; __asm__ ("{text}" : "=v"(r) : "v"(a), "v"(b), "v"(c)); r; }})'


def test_amd_builtins_and_assembly_on_integers(device):
    builtins = {
        "alignbit(a, b, c)": bit_align,
        "alignbyte(a, b, c)": byte_align,
        "lerp(a, b, c)": lerp,
        "perm(a, b, c)": permute,
        "ubfe(a, b, c)": field(int),
        "sbfe(a, b, c)": field(signed),
        "sad_u8(a, b, c)": sad,
        "sad_hi_u8(a, b, c)": lambda a, b, c: c + (sad(a, b, 0) << 16),
        "sad_u16(a, b, c)": lambda a, b, c: sad(a, b, c, 16),
        "msad_u8(a, b, c)": masked_sad,
        "qsad_pk_u16_u8(upsample(a, c), b, upsample(c, a))": quad(sad, 0),
        "mqsad_pk_u16_u8(upsample(a, c), b, upsample(c, a)) >> 32": quad(masked_sad, 1),
        "cvt_pk_u8_f32(a & 255, b & 3, c)":
            lambda a, b, c: joined(a if at == b & 3 else old for at, old in enumerate(parts(c))),
    }
    for (letter, has_sign, limits), clamps in itertools.product(
            [("u", False, UINT), ("s", True, INT)], ["false", "true"]):
        short = "short2" if has_sign else "ushort2"
        for count, operands in [(2, f"as_{short}(a), as_{short}(b)"), (4, "a, b"), (8, "a, b")]:
            builtins[f"{letter}dot{count}({operands}, c, {clamps})"] = dot(
                has_sign, has_sign, limits if clamps == "true" else None, 32 // count)
    check(device("amd-rx6800xt"), {
        **{f"__builtin_amdgcn_{call}": expected for call, expected in builtins.items()},
        assembly("V_PERM_B32 %0, %1, %2, %3;"): permute,
        assembly("V_PERM_B32 %0, 0, %1, %3;"): lambda a, b, c: permute(0, a, c),
        assembly("V_ADD3_U32 %0, %1, %2, %3;"): lambda a, b, c: a + b + c,
        assembly("V_BFE_U32 %0, %1, 16, 8;"): lambda a, b, c: parts(a)[2],
        assembly("v_bfe_i32 %0, %1, %2, %3"): field(signed),
        assembly("v_alignbit_b32 %0, %1, %2, %3"): bit_align,
        assembly("s_setprio 1\\n v_alignbyte_b32 %0, %1, %2, %3 ; a comment"): byte_align,
        assembly("v_bfi_b32 %0, %1, %2, %3"): lambda a, b, c: a & b | ~a & c,
    })


def test_amd_builtins_on_floats(device):
    numbers = np.float32([0.75, -2.25, 4, 1024, -0.0, np.inf, -np.inf, np.nan, 1e-40, -1e-40])
    inputs = np.zeros((10, 3), np.uint32)
    inputs[:, 0] = numbers.view(np.uint32)
    x = "as_float(a)"
    cases = {f"fractf({x})": [0.75, 0.75, 0, 0], f"frexp_mantf({x})": [0.75, -0.5625, 0.5, 0.5],
             f"frexp_expf({x})": [0, 2, 3, 11, 0, 0, 0, 0], f"ldexpf({x}, 2)": [3, -9, 16, 4096],
             f"fmed3f({x}, 0, 5)": [0.75, 0, 4, 5], f"rcpf({x} * 0 + 4)": [0.25],
             f"sqrtf({x} * {x})": [0.75, 2.25, 4, 1024], f"rsqf({x} * 0 + 16)": [0.25],
             f"classf({x}, 0x100)": [1, 0, 1, 1, 0, 0, 0, 0, 0, 0],
             f"classf({x}, 0x0A6)": [0, 0, 0, 0, 1, 0, 1, 1, 1, 0]}
    results = evaluate(device("amd-rx6800xt"), [f"as_uint((float)__builtin_amdgcn_{call})"
                                                for call in cases], inputs, local_size=None)
    for (call, expected), words in zip(cases.items(), results.values()):
        assert list(np.uint32(words).view(np.float32)[:len(expected)]) == expected, call


def in_row(column):
    return lambda lane: lane & ~15 | column(lane & 15) if 0 <= column(lane & 15) < 16 else None


# The lane that each lane reads from, or None.
DPP = {0x1B: lambda lane: lane ^ 3, 0x00: lambda lane: lane & ~3, 0x103: in_row(lambda x: x + 3),
       0x112: in_row(lambda x: x - 2), 0x125: in_row(lambda x: (x - 5) % 16),
       0x140: in_row(lambda x: 15 - x), 0x141: lambda lane: lane // 8 * 8 + 7 - lane % 8}
DPP_OF_WIDTH = {
    32: {0x156: in_row(lambda x: 6), 0x169: in_row(lambda x: x ^ 9)},
    64: {0x130: lambda lane: lane + 1 if lane < 63 else None, 0x134: lambda lane: (lane + 1) % 64,
         0x138: lambda lane: lane - 1 if lane else None, 0x13C: lambda lane: (lane - 1) % 64,
         0x142: lambda lane: lane // 16 * 16 - 1 if lane >= 16 else None,
         0x143: lambda lane: 31 if lane >= 32 else None}}


@pytest.mark.parametrize("persona, width", [("amd-rx6800xt", 32), ("amd-vega", 64)])
def test_amd_builtins_across_a_wavefront(device, persona, width):
    """Each expectation takes the values of `a` and `b` in the wavefront, and the lane."""
    cases = {
        "readfirstlane(a)": lambda a, b, lane: a[0],
        "readlane(a, 21)": lambda a, b, lane: a[21],
        "ds_bpermute(b % 32 * 4, a)": lambda a, b, lane: a[b[lane] % 32],
        f"ds_permute((id + 5) % {width} * 4, a)": lambda a, b, lane: a[lane - 5],
        "ds_swizzle(a, 0x0018)": lambda a, b, lane: a[lane & ~7],
        "ds_swizzle(a, 0x403F)": lambda a, b, lane: a[(lane | 1) ^ 16],
        "ds_swizzle(a, 0x80B1)": lambda a, b, lane: a[lane ^ 1],
        "mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))": lambda a, b, lane: lane,
        "mbcnt_lo(a, 3)": lambda a, b, lane: 3 + bin(a[lane] % 2**lane).count("1"),
        "uicmp(a, b, 36)": lambda a, b, lane: joined([x < y for x, y in zip(a, b)], 1),
        "sicmp(a, 0, 40)": lambda a, b, lane: joined([x >> 31 for x in a], 1),
        "workitem_id_x() % 32": lambda a, b, lane: lane % 32,
        "update_dpp(b, a, 0x111, 0x5, 0xE, false)": lambda a, b, lane: (
            a[lane - 1] if lane % 32 < 16 and lane % 16 >= 4 else b[lane]),
    }
    for control, source in {**DPP, **DPP_OF_WIDTH[width]}.items():
        cases[f"mov_dpp((int)a, {control}, 15, 15, true)"] = (
            lambda a, b, lane, s=source: 0 if s(lane) is None else a[s(lane)])
        cases[f"update_dpp(b, a, {control}, 15, 15, false)"] = (
            lambda a, b, lane, s=source: b[lane] if s(lane) is None else a[s(lane)])
    if width == 32:
        cases["mov_dpp8(a, 001234567)"] = lambda a, b, lane: a[lane ^ 7]
        for name, row in [("permlane16", 0), ("permlanex16", 16)]:
            cases[f"{name}(b, a, 0x87654321, 0x0FEDCBA9, false, false)"] = (
                lambda a, b, lane, row=row: a[lane & 16 ^ row | (lane + 1) % 16])
    inputs = TRIPLES[512:640]
    results = evaluate(device(persona), [f"__builtin_amdgcn_{call}" for call in cases], inputs)
    waves = inputs.reshape(-1, width, 3).transpose(0, 2, 1).tolist()
    for (call, expected), words in zip(cases.items(), results.values()):
        assert words == [expected(a, b, lane) & WORD
                         for a, b, _ in waves for lane in range(width)], call


def test_amd_builtins_see_only_the_lanes_that_take_a_branch(device):
    results = evaluate(device("amd-rx6800xt"), [
        f"id % 32 < 3 ? 7 : __builtin_amdgcn_{call}" for call in
        ["readfirstlane(id)", "ds_bpermute(4, id)", "uicmp(id, id, 32)"]], TRIPLES[:64])
    assert list(results.values()) == [
        [7] * 3 + [first] * 29 + [7] * 3 + [second] * 29
        for first, second in [(3, 35), (0, 0), (WORD - 7, WORD - 7)]]


@pytest.mark.parametrize("expression, named", [
    ("__builtin_amdgcn_s_memtime()", "memtime"),
    ("__builtin_amdgcn_rcp((double)id)", "rcp"),
    ("amd_pack((float4)(id + 300))", "amd_pack"),
    ("amd_pack((float4)(id + 0.75f))", "amd_pack"),
    ("id ? __builtin_amdgcn_readlane(id, 0) : 0", "inactive lane"),
    ('({ uint r; __asm__ ("v_rcp_f32 %0, %1" : "=v"(r) : "v"(id)); r; })', "v_rcp_f32"),
])
def test_other_amd_instructions_are_named_as_not_modelled(device, expression, named):
    name = f"k{zlib.crc32(expression.encode())}"
    program = device("amd-rx6800xt").build(f"""kernel void {name}(global uint* out) {{
        uint id = get_global_id(0); out[id] = {expression}; }}""")
    with pytest.raises(AssertionError, match=f"clpersona: cannot model: .*{named}"):
        program.run(name, 32, 32, np.zeros(32, np.uint32))
