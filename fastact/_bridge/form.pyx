"""The callable behind every form: binds the arguments, and runs the job or passes the call on."""

cimport cython
from cpython.ref cimport PyObject
from cpython.tuple cimport PyTuple_GET_ITEM

from fastact cimport _runtime as c
from fastact._bridge.dtypes cimport code_of
from fastact._bridge.operands cimport (
    ARGUMENT_COUNT,
    AXIS,
    KEEPDIMS,
    OUT,
    Call,
    has_ufunc,
    read_axes,
    read_inputs,
    read_setting,
    release,
)
from fastact._bridge.outputs cimport complete, failure, read_outputs, read_where
from fastact._core cimport runtime

import sys

from fastact._bridge.ufuncs import ufunc_of, with_known_dtypes
from fastact._core import DESCRIPTIONS


cdef extern from "Python.h":
    """
    /* Cython has no syntax for this. Python 3.11 does not pass it on to subclasses. */
    static void use_vectorcall(PyObject *self, void *field) {
        PyTypeObject *type = Py_TYPE(self);
        if (type->tp_flags & Py_TPFLAGS_HAVE_VECTORCALL) return;
        type->tp_vectorcall_offset = (char *)field - (char *)self;
        type->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
    }
    """
    void use_vectorcall(object self, void *field)
    Py_ssize_t PyVectorcall_NARGS(size_t count)
    object PyVectorcall_Call(object callable, tuple args, dict keywords)

cdef object MISSING = object()
cdef frozenset UFUNC_OPTIONS = frozenset(
    {"where", "dtype", "casting", "order", "subok", "signature"}
)


cdef class Form:
    """Calls a described form with its data, then its parameters, then `out=`.

    `defaults` gives the parameters in the order of the signature, with `axis` and `keepdims` if
    the form has rows. The first `positional` of them may go by position. What is not a plain array
    or a number goes to `_call_foreign`.
    """

    def __cinit__(self):
        self.vectorcall = <void *>call_form
        with cython.critical_section(type(self)):
            use_vectorcall(self, &self.vectorcall)

    def __init__(self, description, defaults=None, str label=None, positional=None):
        if isinstance(description, str):
            description = DESCRIPTIONS[description]
        self.description = description
        self.label = label or description.name
        cdef const c.fa_form *form = self.description.form
        inputs = [form.slots[k].name.decode() for k in range(form.input_count)]
        if defaults is None:
            defaults = dict.fromkeys(inputs[form.data_count:], MISSING)
        places = {name: k for k, name in enumerate(inputs)}
        places |= {"out": OUT} if form.engine == c.FA_ELEMENTWISE else {
            "axis": AXIS, "keepdims": KEEPDIMS, "out": OUT
        }
        # A method may have no use for one of its activation's parameters.
        defaults = {name: value for name, value in defaults.items() if name in places}
        self.names = tuple([
            sys.intern(name) for name in (*inputs[:form.data_count], *defaults, "out")
        ])
        self.positional_count = form.data_count + (
            len(defaults) if positional is None else positional
        )
        fallbacks = [MISSING] * form.input_count + [None] * (ARGUMENT_COUNT - form.input_count)
        for k, name in enumerate(self.names):
            self.places[k] = places[name]
            fallbacks[places[name]] = defaults.get(name, fallbacks[places[name]])
        self.fallbacks = tuple(fallbacks)

    def __call__(self, *args, **keywords):
        return PyVectorcall_Call(self, args, keywords)

    def __reduce__(self):
        return Form, (self.description.name,)

    @property
    def operands(self):
        """The name, role and extent of each input and output."""
        return self.description.operands

    @property
    def argument_names(self):
        return self.names

    @property
    def ufunc(self):
        """The raw NumPy ufunc, which takes every parameter by position and checks none."""
        if self.description.form.engine != c.FA_ELEMENTWISE:
            raise AttributeError(f"{self.label} works on rows, so it has no ufunc")
        with cython.critical_section(self):
            if self.own_ufunc is None:
                self.own_ufunc = ufunc_of(self.description)
            ufunc = self.own_ufunc
        return with_known_dtypes(ufunc)

    def judge(self, dtype, arguments):
        """Raise unless these parameters, which may be some only, have a meaning for such data."""
        cdef Call call
        cdef int k
        self.start(&call)
        call.job.dtype = <c.fa_dtype>code_of(dtype)
        held = [arguments.get(name, MISSING) for name in self.names]
        for k in range(len(held)):
            call.arguments[self.places[k]] = <PyObject *>held[k]
        try:
            self.judge_settings(&call)
        finally:
            release(&call)

    def _call_foreign(self, arguments, options):
        return self.ufunc(*arguments.values(), **options)

    cdef int judge_settings(self, Call *call) except -1:
        cdef int k
        for k in range(call.job.form.data_count, call.job.form.input_count):
            if call.arguments[k] == <PyObject *>MISSING or not read_setting(call, k):
                call.job.arrays[k].data = NULL
        if call.job.form.engine != c.FA_ELEMENTWISE:
            if call.arguments[<int>AXIS] != <PyObject *>MISSING:
                read_axes(call)
        cdef c.fa_status status = runtime.judge(&call.job)
        if status != c.FA_OK:
            raise failure(call, status)
        return 0

    cdef void start(self, Call *call) noexcept:
        cdef int k
        call.job.form = self.description.form
        call.job.axis_count = call.owned_count = 0
        call.job.keepdims = False
        call.label = <PyObject *>self.label
        for k in range(call.job.form.input_count):
            call.arguments[k] = PyTuple_GET_ITEM(self.fallbacks, k)
        for k in range(<int>AXIS, <int>ARGUMENT_COUNT):
            call.arguments[k] = PyTuple_GET_ITEM(self.fallbacks, k)

    cdef object bind(self, Call *call, PyObject **args, Py_ssize_t count, tuple keywords):
        """Return the keywords that only a ufunc knows, or None."""
        cdef int k, position
        options = None
        if count > self.positional_count:
            raise TypeError(
                f"{self.label}() takes ({', '.join(self.names[:self.positional_count])}) by "
                f"position, and {', '.join(self.names[self.positional_count:])} by keyword only, "
                f"but {count} arguments were given; write out=... for an output"
            )
        for k in range(count):
            call.arguments[self.places[k]] = args[k]
        for k in range(len(keywords)):
            name = keywords[k]
            position = self.find_keyword(name)
            if position < 0:
                options = self.take_option(options or {}, name, <object>args[count + k])
            elif position < count:
                raise TypeError(f"{self.label}() got multiple values for {name!r}")
            else:
                call.arguments[self.places[position]] = args[count + k]
        for k in range(count, call.job.form.input_count):
            if call.arguments[k] == <PyObject *>MISSING:
                name = call.job.form.slots[k].name.decode()
                raise TypeError(f"{self.label}() is missing the argument {name!r}")
        return options

    cdef int find_keyword(self, name) except -2:
        cdef int k
        for k in range(len(self.names)):
            if PyTuple_GET_ITEM(self.names, k) == <PyObject *>name:
                return k
        return self.names.index(name) if name in self.names else -1

    cdef object take_option(self, dict options, name, value):
        if name not in UFUNC_OPTIONS or not has_ufunc(self.description.form):
            raise TypeError(
                f"{self.label}() got an unexpected keyword argument {name!r}; "
                f"it takes {', '.join(self.names[:len(self.names) - 1])} and out"
            )
        if name == "order" and not (value is None or isinstance(value, (str, bytes))):
            raise TypeError(
                f"{self.label}: order is the result's memory order, such as 'C', as in NumPy; "
                "for a derivative of order 2 call second_derivative"
            )
        options[name] = value
        return options


cdef object call_form(Form self, PyObject **args, size_t count, PyObject *keywords):
    cdef Call call
    cdef c.fa_array where
    cdef Py_ssize_t k, positional = PyVectorcall_NARGS(count)
    cdef tuple names = <tuple>keywords if keywords else ()
    self.start(&call)
    options = self.bind(&call, args, positional, names)
    try:
        if (options is None or tuple(options) == ("where",)) and (
            read_inputs(&call) and read_outputs(&call)
        ):
            if call.job.form.engine != c.FA_ELEMENTWISE:
                read_axes(&call)
            if options is None:
                return complete(&call, NULL)
            if read_where(&call, options["where"], &where):
                return complete(&call, &where)
    finally:
        release(&call)

    # Reading may have replaced some of the arguments.
    self.start(&call)
    options = self.bind(&call, args, positional, names) or {}
    arguments = {
        self.names[k]: <object>call.arguments[self.places[k]] for k in range(len(self.names) - 1)
    }
    if call.arguments[<int>OUT] != <PyObject *>None:
        options["out"] = <object>call.arguments[<int>OUT]
    return self._call_foreign(arguments, options)
