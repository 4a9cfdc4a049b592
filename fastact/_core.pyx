"""The extension that holds the C: its descriptions of forms, back ends and threads."""

cimport cython

from fastact cimport _runtime as c
from fastact._runtime cimport fa_form

from collections import namedtuple


cdef extern from "runtime/exports.h":
    const c.fa_export_table fa_exports


cdef extern from "runtime/isa.h" nogil:
    ctypedef enum fa_isa:
        FA_ISA_COUNT

    const char *fa_isa_name(fa_isa isa)
    bint fa_isa_available(fa_isa isa)
    fa_isa fa_get_isa()
    void fa_set_isa(fa_isa isa)


cdef extern from "runtime/pool.h" nogil:
    enum:
        FA_MAX_THREADS

    int fastact_get_num_threads()
    void fastact_set_num_threads(int count)


cdef extern from "formulas/program.h":
    const char *const fa_primitive_names[]
    const int fa_interpreter_kernel


runtime = &fa_exports
MAX_THREADS = FA_MAX_THREADS
INTERPRETER_KERNEL = fa_interpreter_kernel
# The number of each step that programs have beside the kernels.
PRIMITIVES = {}
while fa_primitive_names[len(PRIMITIVES)]:
    PRIMITIVES[fa_primitive_names[len(PRIMITIVES)].decode()] = len(PRIMITIVES)

# In the order of the enums in form.h.
cdef tuple ROLES = ("data", "param", "mask", "labels", "index", "flag", "output", "sum")
cdef tuple EXTENTS = ("each", "per_row", "along_row", "half_row", "single")
cdef tuple ENGINES = ("elementwise", "rows", "halves")

Operand = namedtuple(
    "Operand", "name role extent optional is_upper_bound widens is_target rule requirement"
)


cdef class Description:
    """A form as src_c/runtime/form.h describes it. A subclass may own one made at run time."""

    @property
    def name(self):
        return self.form.name.decode()

    @property
    def activation(self):
        return self.form.activation.decode()

    @property
    def method(self):
        return self.form.method.decode()

    @property
    def engine(self):
        return ENGINES[<int>self.form.engine]

    @property
    def has_one_axis(self):
        return self.form.has_one_axis

    @property
    def is_built_in(self):
        return self.form.program == NULL

    @property
    def for_float_labels(self):
        return describe(self.form.for_float_labels) if self.form.for_float_labels else None

    @property
    def operands(self):
        with cython.critical_section(self):
            if self.known_operands is None:
                self.known_operands = tuple([
                    operand_of(self.form.slots[k]) for k in range(self.form.operand_count)
                ])
            return self.known_operands

    @property
    def required(self):
        return self.operands[:self.form.data_count]

    @property
    def inputs(self):
        return self.operands[:self.form.input_count]

    @property
    def outputs(self):
        return self.operands[self.form.input_count:]


cdef object operand_of(const c.fa_slot *slot):
    return Operand(
        slot.name.decode(), ROLES[<int>slot.role], EXTENTS[<int>slot.extent], slot.optional,
        slot.is_upper_bound, slot.widens, slot.is_target, <int>slot.rule,
        runtime.explain_rule(slot.rule).decode(),
    )


cdef Description describe(const fa_form *form):
    cdef Description description = Description.__new__(Description)
    description.form = form
    return description


# By name, in the order of the C registry.
DESCRIPTIONS = {}
while runtime.form_at(len(DESCRIPTIONS)):
    found = describe(runtime.form_at(len(DESCRIPTIONS)))
    DESCRIPTIONS[found.name] = found


def available_isas():
    """Return the back ends that this CPU runs, fastest first."""
    return tuple([
        fa_isa_name(<fa_isa>isa).decode()
        for isa in range(<int>FA_ISA_COUNT)
        if fa_isa_available(<fa_isa>isa)
    ])


def get_isa():
    return fa_isa_name(fa_get_isa()).decode()


def set_isa(str name):
    for isa in range(<int>FA_ISA_COUNT):
        if fa_isa_name(<fa_isa>isa).decode() == name and fa_isa_available(<fa_isa>isa):
            fa_set_isa(<fa_isa>isa)
            return
    raise ValueError(
        f"this CPU has no back end {name!r}; it runs {', '.join(available_isas())}"
    )


def get_num_threads():
    return fastact_get_num_threads()


def set_num_threads(int count):
    fastact_set_num_threads(count)
