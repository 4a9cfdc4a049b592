"""The C description of a form that has a program."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free

from fastact cimport _runtime as c
from fastact._core cimport Description

from fastact._api.forms import BUILT_IN_FORMS
from fastact._core import INTERPRETER_KERNEL, PRIMITIVES


cdef extern from "formulas/program.h":
    enum:
        FA_MAX_STEP_INPUTS
        FA_MAX_PLACES

    ctypedef struct fa_step:
        bint is_kernel
        unsigned char input_count, fetches
        unsigned short operation, output
        unsigned short inputs[FA_MAX_STEP_INPUTS]

    ctypedef struct fa_program:
        int constant_count, register_count, param_step_count, step_count
        const double *constants
        const fa_step *steps

# By the number of primes after an activation's name.
cdef tuple METHODS = ("", "derivative", "second_derivative")


cdef class ProgramDescription(Description):
    """`parameters` maps each name to the built-in operand whose rule it follows, as a description
    and a position, or to None if it only has to be finite."""

    cdef c.fa_form own_form
    cdef c.fa_slot slots[c.FA_MAX_OPERANDS]
    cdef fa_program program
    cdef double constants[FA_MAX_PLACES]
    cdef fa_step *steps
    cdef list texts

    def __init__(self, str activation, str method, tuple data, parameters, program):
        cdef c.fa_form *form = &self.own_form
        self.form = form
        self.texts = []
        # pandas gives some names of ufuncs a meaning of its own.
        form.name = self.keep(f"defined_{activation}_{method}".removesuffix("_"))
        form.activation, form.method = self.keep(activation), self.keep(method)
        form.engine, form.kernel, form.program = c.FA_ELEMENTWISE, INTERPRETER_KERNEL, &self.program
        for name in data:
            self.add_slot(name, c.FA_DATA, c.FA_ANY)
        form.data_count = form.operand_count
        for name, model in parameters.items():
            self.add_slot(name, c.FA_PARAM, rule_of(model[0], model[1]) if model else c.FA_FINITE)
        form.input_count = form.operand_count
        if method == "param_grads":
            for name in parameters:
                self.add_slot(name, c.FA_SUM, c.FA_ANY)
        else:
            self.add_slot("out", c.FA_OUTPUT, c.FA_ANY)
        self.load(program)

    def __dealloc__(self):
        PyMem_Free(self.steps)

    cdef const char *keep(self, str text) except NULL:
        cdef bytes encoded = text.encode()
        self.texts.append(encoded)
        return encoded

    cdef int add_slot(self, str name, c.fa_role role, c.fa_rule rule) except -1:
        cdef c.fa_slot *slot = &self.slots[self.own_form.operand_count]
        slot.name, slot.role, slot.rule = self.keep(name), role, rule
        self.own_form.slots[self.own_form.operand_count] = slot
        self.own_form.operand_count += 1
        return 0

    cdef int load(self, program) except -1:
        cdef int k
        cdef fa_step *step
        places = len(program.constants) + program.param_step_count + program.register_count
        if self.own_form.operand_count + places > FA_MAX_PLACES:
            raise ValueError(
                f"{self.activation}.{self.method} would hold {places} values at once, and the "
                f"limit is {FA_MAX_PLACES - self.own_form.operand_count}; shorten the formula"
            )
        for k, value in enumerate(program.constants):
            self.constants[k] = value
        self.steps = step = <fa_step *>PyMem_Calloc(len(program.steps), sizeof(fa_step))
        if not step:
            raise MemoryError
        for operation, output, inputs, fetches in program.steps:
            step.is_kernel = operation not in PRIMITIVES
            step.operation = kernel_of(operation) if step.is_kernel else PRIMITIVES[operation]
            step.output, step.input_count, step.fetches = output, len(inputs), fetches
            for k, place in enumerate(inputs):
                step.inputs[k] = place
            step += 1
        self.program.constants, self.program.constant_count = self.constants, len(program.constants)
        self.program.steps, self.program.step_count = self.steps, len(program.steps)
        self.program.param_step_count = program.param_step_count
        self.program.register_count = program.register_count
        return 0


cdef c.fa_rule rule_of(Description description, int position) noexcept:
    return description.form.slots[position].rule


cdef int kernel_of(str operation) except -1:
    cdef Description found = BUILT_IN_FORMS[operation.rstrip("'")][METHODS[operation.count("'")]]
    return found.form.kernel
