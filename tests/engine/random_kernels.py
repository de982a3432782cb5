"""Writes random kernels whose results the specification defines to the last bit."""
import random

GROUP_SIZE = 48
INPUT_WORDS = 256
OUTPUTS_PER_ITEM = 8
INTEGERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"]
FLOATS = ["float", "double"]
EDGES = [0, 1, 2, 3, 7, 31, 32, 63, 127, 128, 255, 0x7FFF, 0x8000, 0xFFFF, 0x7FFFFFFF, 0x80000000,
         0xFFFFFFFF, 1 << 63, (1 << 64) - 1]
INTEGER_FUNCTIONS = {"min": 2, "max": 2, "add_sat": 2, "sub_sat": 2, "hadd": 2, "rhadd": 2,
                     "rotate": 2, "mul_hi": 2, "clz": 1, "popcount": 1, "bitselect": 3, "select": 3}
FLOAT_FUNCTIONS = {"fabs": 1, "floor": 1, "ceil": 1, "trunc": 1, "rint": 1, "fma": 3}
PRELUDE = """
#pragma OPENCL FP_CONTRACT OFF
// A jump into a loop changes no result here, but PoCL 3.1 crashes on it.
#ifdef WITHOUT_JUMPS_INTO_LOOPS
#define ENTER(label)
#else
#define ENTER(label) if (skips) goto label;
#endif
typedef struct { char tag; uint words[3]; ushort2 pair; long wide; } Record;
constant uint primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
"""


class Generator:
    """Types are pairs of a scalar's name and a width, which is "" for the scalar itself."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.functions = []

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def pick(self, *choices):
        return self.random.choice(choices)

    def type(self, scalars=INTEGERS + FLOATS):
        return self.pick(*scalars), self.pick("", "", "", "", "2", "3", "4", "8")

    def literal(self, scalar):
        if scalar in FLOATS:
            return f"({scalar}){self.random.randint(-4000, 4000) / 16}f"
        return f"({scalar}){self.pick(*EDGES, self.random.getrandbits(64))}ul"

    def word(self, depth):
        return self.expression(("uint", ""), depth)

    def leaf(self, type):
        scalar, width = type
        matching = [name for name, each in self.variables if each == type]
        if matching and self.random.random() < 0.8:
            return self.pick(*matching)
        if self.random.random() < 0.3:
            return f"({scalar}{width})({self.literal(scalar)})"
        name, (other, other_width) = self.pick(*self.variables)
        if other_width != width and other_width:
            name, other_width = f"{name}.s{self.random.randrange(int(other_width))}", ""
        # Floating-point numbers stay far below any overflow.
        if other in FLOATS or scalar in FLOATS:
            name = f"convert_short{other_width}{'_sat' if other in FLOATS else ''}({name})"
        return f"({scalar}{width})(convert_{scalar}{other_width}({name}))"

    def place(self, depth):
        """A uint in memory that only this work-item writes."""
        index = self.word(depth)
        return self.pick(f"array[{index} % 6]", f"record->words[{index} % 3]", f"own[{index} % 4]",
                         f"*({self.condition(depth)} ? array + 5 : record->words)")

    def memory(self, type, depth):
        scalar, width = type
        index = self.word(depth)
        if width:
            return f"convert_{scalar}{width}(vload{width}({index} % 32, (global const uchar*)in))"
        word = self.pick(self.place(depth), f"in[{index} % {INPUT_WORDS}]", f"primes[{index} & 7]",
                         f"((uchar*)array)[{index} % 24]", "record->pair.y", "record->tag",
                         "in[id]")
        return f"({scalar})(short)({word})" if scalar in FLOATS else f"({scalar})({word})"

    def condition(self, depth):
        type = self.pick(*INTEGERS, *FLOATS), ""
        a, b = self.expression(type, depth), self.expression(type, depth)
        test = self.pick(f"{a} {self.pick('<', '<=', '>', '>=', '!=')} {b}",
                         f"({self.word(depth)} ^ id) % {self.pick(2, 3, 5, 16)} == 1")
        if depth and self.random.random() < 0.3:
            return f"({test} {self.pick('&&', '||')} {self.condition(depth - 1)})"
        return f"({test})"

    def integer_operation(self, type, depth):
        scalar, width = type
        full = scalar + width
        a, b = self.expression(type, depth), self.expression(type, depth)
        # Signed overflow is undefined, and so is that of a ushort once it has become an int.
        wide = ("ulong" if scalar.endswith("long") else "uint") + width
        divisor = self.pick(f"(({b} & ({scalar})63) | ({scalar})1)",
                            f"({scalar}){self.pick(1, 2, 3, 8, 10, 64, 127)}")
        function, count = self.pick(*INTEGER_FUNCTIONS.items())
        source = self.pick(*INTEGERS), width
        return self.pick(
            f"convert_{full}(convert_{wide}({a}) {self.pick(*'+-*')} convert_{wide}({b}))",
            f"convert_{full}(convert_{wide}({a}) << convert_{wide}({b}))",
            f"({full})({a} {self.pick('&', '|', '^', '>>')} {b})",
            f"({full})({a} {self.pick(*'/%')} {divisor})",
            f"({full})(~{a})",
            f"convert_{full}{self.pick('', '_sat')}({self.expression(source, depth)})",
            f"{function}({', '.join([a, b, self.leaf(type)][:count])})")

    def floating_operation(self, type, depth):
        a, b = self.expression(type, depth), self.expression(type, depth)
        function, count = self.pick(*FLOAT_FUNCTIONS.items())
        value = self.pick(f"{a} {self.pick(*'+-*')} {b}", f"-({a})",
                          f"{function}({', '.join([a, b, self.leaf(type)][:count])})")
        # Adding and taking away a large number drops what could later become a denormal.
        return f"(clamp({value}, ({type[0]})-30000, ({type[0]})30000) + 512 - 512)"

    def expression(self, type, depth):
        roll = self.random.random()
        if depth == 0 or roll < 0.15:
            return self.leaf(type)
        if roll < 0.27:
            return self.memory(type, depth - 1)
        if roll < 0.35:
            return (f"({''.join(type)})({self.condition(depth - 1)} ? "
                    f"{self.expression(type, depth - 1)} : {self.expression(type, depth - 1)})")
        if type[0] in FLOATS:
            return self.floating_operation(type, depth - 1)
        return self.integer_operation(type, depth - 1)

    def assignment(self):
        name, type = self.pick(*self.assignable)
        same = [other for other, each in self.assignable if each == type]
        other = self.pick(*same)
        statements = [
            f"{name} = {self.expression(type, 3)};",
            f"{name} = {self.expression(type, 2)};",
            f"{{ {''.join(type)} old = {name}; {name} = {other}; {other} = old; }}",
            f"{self.place(1)} += {self.word(2)};",
            f"record->pair = {self.expression(('ushort', '2'), 2)};",
            f"((uchar*)array)[{self.word(1)} % 24] = {self.word(1)};"]
        if type[1]:
            statements.append(f"{name}.s1 = {self.expression((type[0], ''), 2)};")
        if self.functions:
            statements.append(f"{{ uint result = {self.pick(*self.functions)}"
                              f"({self.word(1)}, array, record, own, in); array[0] ^= result; }}")
        return self.pick(*statements)

    def statement(self, depth, exits):
        roll = self.random.random()
        if depth == 0 or roll < 0.5:
            return self.assignment()
        if roll < 0.6 and exits:
            return f"if {self.condition(1)} {self.pick(*exits)};"
        if roll < 0.75:
            return (f"if {self.condition(2)} {self.block(depth - 1, exits)} "
                    f"else {self.block(depth - 1, exits)}")
        if roll < 0.83:
            cases = [f"{label}: {self.block(depth - 1, exits)} {self.pick('break;', '')}"
                     for label in ("case 0", "case 3", "default", "case 1")]
            return f"switch ({self.word(1)} % 5) {{ {' '.join(cases)} }}"
        counter = self.name("i")
        limit = self.pick("3", f"{self.word(1)} % 5", "id % 4")
        if roll < 0.87:
            label = self.name("inside")
            return (f"{{ uint {counter} = 0; bool skips = {self.condition(1)}; ENTER({label}) "
                    f"do {{ if (!skips) {{ {self.assignment()} }} {label}: skips = false; "
                    f"{self.assignment()} }} while (++{counter} < {limit}); }}")
        self.variables.append((counter, ("uint", "")))
        body = self.block(depth - 1, [*exits, "break", "continue"])
        self.variables.pop()
        return f"for (uint {counter} = 0; {counter} < {limit}; ++{counter}) {body}"

    def block(self, depth, exits):
        statements = [self.statement(depth, exits) for _ in range(self.random.randint(1, 3))]
        return "{\n" + "\n".join(statements) + "\n}"

    def declarations(self, count):
        self.variables, self.assignable = [("id", ("uint", ""))], []
        lines = []
        for type in [("uint", "")] * 2 + [self.type() for _ in range(count)]:
            name = self.name("v")
            lines.append(f"{''.join(type)} {name} = {self.memory(type, 0)};")
            self.variables.append((name, type))
            self.assignable.append((name, type))
        return "\n".join(lines)

    def digest(self):
        """Statements that mix every variable into `sum`."""
        lines = ["uint sum = 0;"]
        for name, (scalar, width) in self.assignable:
            for part in [f"{name}.s{index}" for index in range(int(width or 0))] or [name]:
                bits = f"(ulong)(long)({part} * 16384)" if scalar in FLOATS else f"(ulong){part}"
                lines.append(f"sum = sum * 31 + (uint)({bits} ^ {bits} >> 32);")
        return "\n".join(lines)

    def function(self):
        name = self.name("f")
        text = f"""
uint {name}(uint id, uint* array, Record* record, global uint* own, global const uint* in) {{
id %= {INPUT_WORDS};
{self.declarations(3)}
{self.block(2, [f"return {self.assignable[0][0]}"])}
{self.digest()}
return sum;
}}"""
        self.functions.append(name)
        return text

    def phase(self):
        label = self.name("done")
        body = " ".join(self.block(3, [f"goto {label}"]) for _ in range(2))
        return f"""{body}
{label}: shared[get_local_id(0)] = {self.word(2)};
barrier(CLK_LOCAL_MEM_FENCE);
{self.assignable[0][0]} += shared[{self.word(1)} % {GROUP_SIZE}];
barrier(CLK_LOCAL_MEM_FENCE);
"""

    def program(self):
        return PRELUDE + self.function() + self.function() + f"""
kernel void k(global uint* out, global const uint* in) {{
local uint shared[{GROUP_SIZE}];
const uint id = get_global_id(0);
global uint* own = out + id * {OUTPUTS_PER_ITEM};
uint array[6] = {{id, 1, in[id], 3}};
Record storage = {{id, {{4, 5}}}};
Record* record = &storage;
{self.declarations(7)}
{self.phase()}
{self.phase()}
{self.digest()}
own[4] = sum;
own[5] = array[0] + 3 * array[1] + 5 * array[2] + 7 * array[3] + 11 * array[4] + 13 * array[5];
own[6] = storage.words[0] + 3 * storage.words[1] + 5 * storage.words[2];
own[7] = as_uint(storage.pair);
}}
"""


def random_kernel(seed):
    return Generator(seed).program()
