"""Reading a formula from text, which is never evaluated, and writing one as text."""

import ast
import math
import re
from collections.abc import Collection, Mapping
from typing import Any

from fastact._formulas.graph import MAX_CHARACTERS, MAX_DEPTH, Node, fold, named
from fastact._formulas.operations import (
    ACTIVATIONS,
    ARITHMETIC,
    COMPARISONS,
    FUNCTIONS,
    LOGIC,
    VOCABULARY,
    advice_on,
    apply,
    call,
    constant,
)

_CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf}
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
    ast.USub: "negative",
    ast.BitAnd: "logical_and",
    ast.BitOr: "logical_or",
    ast.Invert: "logical_not",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
}
_SYMBOLS = ARITHMETIC | COMPARISONS | LOGIC | {"negative": "-"}


def syntax_of(text: str) -> ast.expr:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"a formula may have {MAX_CHARACTERS} characters, not {len(text)}")
    one_line = " ".join(re.sub("#.*", "", text).replace("−", "-").split())
    try:
        return ast.parse(one_line, mode="eval").body
    except (RecursionError, MemoryError):
        raise ValueError(f"a formula may nest {MAX_DEPTH} deep, and no deeper") from None
    except (SyntaxError, ValueError) as error:
        raise ValueError(
            f"cannot read {text!r} ({error.args[0]}). Write one expression as in Python, with a * "
            "for every product, such as 2 * x * tanh(exp(x))"
        ) from None


def parse(syntax: ast.expr, names: Collection[str], others: Mapping[str, Any]) -> Node:
    """`names` are x and the parameters. `others` are the activations beside the catalogue's."""

    def read(part: ast.expr, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise ValueError(f"a formula may nest {MAX_DEPTH} deep, and no deeper")

        def each(*parts: ast.expr) -> list[Node]:
            return [read(inner, depth + 1) for inner in parts]

        match part:
            case ast.Constant(int(value) | float(value)):
                return constant(value)
            case ast.Name(name) if name in names:
                return named(name)
            case ast.Name(name) if name in _CONSTANTS:
                return constant(_CONSTANTS[name])
            case ast.UnaryOp(ast.UAdd(), operand):
                return read(operand, depth + 1)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return apply(_OPERATORS[type(op)], *each(operand))
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
                type(op) in _OPERATORS
            ):
                return apply(_OPERATORS[type(op)], *each(left, right))
            case ast.Call(ast.Name(name), args, []) if name in FUNCTIONS:
                return apply(name, *each(*args))
            case ast.Call(ast.Name(name), args, keywords) if name in ACTIVATIONS or name in others:
                given = {str(keyword.arg): read(keyword.value, depth + 1) for keyword in keywords}
                return call(others.get(name) or ACTIVATIONS[name], each(*args), given)
        raise ValueError(_advice(part, names))

    return read(syntax, 0)


def _advice(part: ast.expr, names: Collection[str]) -> str:
    match part:
        case ast.Name(name) if name in FUNCTIONS or name in ACTIVATIONS:
            return f"{name} is a function: write {name}(x)"
        case ast.Name(name):
            return (
                f"{name} is not known. The input is x, and a parameter needs a default: write "
                f'define("...", {name}=1.0), or "f({name}=1)=..." in a command'
            )
        case ast.Call(ast.Name(name)) if name in FUNCTIONS:
            return f"{name} takes its arguments by position"
        case ast.Call(ast.Name(name)) if name in names or name in _CONSTANTS:
            return f"{name} is not a function: write {name} * (...) for a product"
        case ast.Call(ast.Name(name)):
            return f"there is no element-wise function {name}. {advice_on(name)}"
        case ast.Call(ast.Attribute(_, name)) | ast.Attribute(_, name) if (
            name in FUNCTIONS or name in ACTIVATIONS or name in _CONSTANTS
        ):
            return f"write {name} with nothing before it, for {ast.unparse(part)}"
        case ast.BinOp(op=ast.BitXor()):
            return "write ** for a power, not ^"
        case ast.IfExp():
            return "write where(condition, a, b) for a if condition else b"
        case ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Compare(ops=[_, _, *_]):
            return "join comparisons with & | ~, each in its own brackets: (x > 0) & (x < 1)"
    return f"{ast.unparse(part)} cannot be part of a formula. {VOCABULARY}"


def write(root: Node) -> str:
    """The formula as `parse` reads it. Shared parts are repeated, so a huge text is cut short."""

    def spell(node: Node, args: list[tuple[str, int]]) -> tuple[str, int]:
        """The text, and how tightly it binds."""

        def operand(k: int, least: int) -> str:
            return args[k][0] if args[k][1] >= least else f"({args[k][0]})"

        binding = _BINDING.get(node.op, 5)
        if not args:
            text = node.value if node.op == "name" else repr(node.value).removesuffix(".0")
            return text, _BINDING["negative"] if text[0] == "-" else binding
        if node.op not in _SYMBOLS:
            text = f"{_SHORT.get(node.op, node.op)}({', '.join(text for text, _ in args)})"
        elif len(args) == 1:
            text = _SYMBOLS[node.op] + operand(0, binding)
        else:
            left = operand(0, binding + (node.op == "power" or binding == 0))
            text = f"{left} {_SYMBOLS[node.op]} {operand(1, binding + 1)}"
        return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…", binding

    return fold(root, spell)[0]


_SHORT = {"exponential": "exp", "absolute": "abs"}
_BINDING = dict.fromkeys([*COMPARISONS, *LOGIC], 0) | {"add": 1, "subtract": 1}
_BINDING |= {"multiply": 2, "divide": 2, "negative": 3, "logical_not": 3, "power": 4}
