"""Activations that users define. A formula is traced or parsed to a graph, differentiated, lowered
to the interpreter's steps, and described as a form like any other."""

from fastact._formulas.defined import Defined, restore
from fastact._formulas.defining import define, is_definition, read_definition

__all__ = ["Defined", "define", "is_definition", "read_definition", "restore"]
