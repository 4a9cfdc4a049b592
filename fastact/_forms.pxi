# The callable behind every element-wise form: binds arguments, checks them and picks a route.

from functools import partial

cdef object MISSING = object()
cdef frozenset UFUNC_OPTIONS = frozenset(
    {"where", "dtype", "casting", "order", "subok", "signature"}
)


cdef class Form:
    """One kernel of the C registry, called with its data, then its parameters, then `out=`.

    `defaults` names the parameters and gives their values; without it they go by position.
    `rule` is a test of the parameters, with the sentence to raise when it fails; without one,
    scalars have to be finite. `checked` says that the defaults pass in every precision.
    """

    cdef readonly str kernel_name
    cdef str label
    cdef int index, data_count, param_count
    cdef tuple names, fallbacks, rule
    cdef bint checked

    def __init__(self, str kernel_name, str label=None, tuple data_names=None, defaults=None,
                 tuple rule=None, bint checked=True):
        self.index = c.fa_find_kernel(kernel_name.encode())
        if self.index < 0:
            raise ValueError(f"there is no kernel {kernel_name!r}")
        self.data_count = kernel_at(self.index).data_count
        self.param_count = kernel_at(self.index).param_count
        self.kernel_name = kernel_name
        self.label = label or kernel_name
        self.rule = rule
        if data_names is None:
            self.names = tuple([f"x{k + 1}" for k in range(self.data_count + self.param_count)])
            self.fallbacks = (MISSING,) * len(self.names)
        else:
            self.names = (*data_names, *defaults)
            self.fallbacks = (MISSING,) * len(data_names) + tuple(defaults.values())
        if len(self.names) != self.data_count + self.param_count:
            raise ValueError(f"{self.names} are not the operands of the kernel {kernel_name!r}")
        self.checked = checked or self.defaults_always_pass()

    def __reduce__(self):
        return Form, (self.kernel_name,)

    @property
    def ufunc(self):
        """The raw NumPy ufunc, which takes every parameter by position."""
        return get_ufunc(self.kernel_name)

    def __call__(self, *args, out=None, **keywords):
        cdef bint needs_check = keywords or not self.checked or (
            self.rule is not None and len(args) > self.data_count
        )
        if not needs_check:
            result = run_flat(self.index, args, self.fallbacks, out)
            if result is not None:
                return result
        cdef list inputs = self.bind(args, keywords)
        cdef int code = settle_inputs(inputs, self.data_count)
        if needs_check or len(args) > self.data_count:
            self.check(inputs, code)
        if type(out) is tuple:
            self.check_disjoint(<tuple>out)
        options = self.split_options(keywords) if keywords else None
        if code != NOT_NATIVE and not options:
            result = run_direct(self.index, code, inputs, out)
            if result is not None:
                return result
        return self.call_ufunc(inputs, out, options or {})

    cdef list bind(self, tuple args, dict keywords):
        cdef Py_ssize_t k, given = len(args)
        cdef list inputs = list(self.fallbacks)
        if given > len(inputs):
            raise TypeError(
                f"{self.label}() takes ({', '.join(self.names)}) by position, but {given} "
                "arguments were given; write out=... for an output"
            )
        for k in range(given):
            inputs[k] = args[k]
        for name, value in keywords.items():
            for k in range(len(inputs)):
                if name == self.names[k]:
                    if k < given:
                        raise TypeError(f"{self.label}() got multiple values for {name!r}")
                    inputs[k] = value
                    break
            else:
                if name not in UFUNC_OPTIONS:
                    raise self.unknown_keyword(name)
        for k in range(given, len(inputs)):
            if inputs[k] is MISSING:
                raise TypeError(f"{self.label}() is missing the argument {self.names[k]!r}")
        return inputs

    cdef object unknown_keyword(self, name):
        return TypeError(
            f"{self.label}() got an unexpected keyword argument {name!r}; "
            f"it takes {', '.join(self.names)} and out"
        )

    cdef dict split_options(self, dict keywords):
        return {name: value for name, value in keywords.items() if name in UFUNC_OPTIONS}

    cdef int check(self, list inputs, int code) except -1:
        """Judge the parameters as the arithmetic will see them."""
        cdef int k
        cdef double number
        cdef list params = []
        if code == NOT_NATIVE and isinstance(getattr(inputs[0], "dtype", None), np.dtype):
            code = dtype_code(inputs[0].dtype)
        cdef bint single = code != NOT_NATIVE and code != c.FA_FLOAT64
        for k in range(self.data_count, len(inputs)):
            value = inputs[k]
            if is_number(value):
                number = value
                if number != number:
                    raise ValueError(f"{self.label}: {self.names[k]} must not be NaN")
                number = <double><float>number if single else number
                if self.rule is None and isinf(number):
                    raise ValueError(f"{self.label}: {self.names[k]} must be finite")
                params.append(number)
            elif self.rule is not None and hasattr(value, "dims"):
                # xarray pairs the parameters by name.
                params.append(value)
            elif self.rule is not None:
                array = np.asarray(value)
                if native_code(array) != <int>(c.FA_FLOAT32 if single else c.FA_FLOAT64):
                    float_type_for(self.label, array.dtype.type, self.names[k])
                    array = quietly_as(array, FLOAT32 if single else FLOAT64)
                params.append(array)
        if self.rule is None:
            return 0
        try:
            holds = self.rule[0](*params)
        except ValueError as error:
            raise self.labelled(error) from None
        if not (holds is True or np.all(holds)):
            raise ValueError(f"{self.label}: {self.rule[1]}")
        return 0

    cdef int check_disjoint(self, tuple outputs) except -1:
        cdef int k, earlier
        cdef list arrays = [out for out in outputs if cnp.PyArray_Check(out)]
        for k in range(len(arrays)):
            for earlier in range(k):
                if shares_memory(<cnp.ndarray>arrays[k], <cnp.ndarray>arrays[earlier]):
                    raise ValueError(f"{self.label}: the arrays of out must not overlap each other")
        return 0

    cdef bint defaults_always_pass(self) except -1:
        """Raise if they fail as they are; they may also fail only once rounded to float32."""
        self.check(list(self.fallbacks), c.FA_FLOAT64)
        try:
            self.check(list(self.fallbacks), c.FA_FLOAT32)
        except ValueError:
            return False
        return True

    cdef object call_ufunc(self, list inputs, out, dict options):
        if out is not None:
            options["out"] = out
        try:
            # The kernels are quiet by themselves, but NumPy's casts are not.
            with np.errstate(all="ignore"):
                if not options and self.has_mixed_columns(inputs):
                    # Given the ufunc itself, apply would not go column by column.
                    return inputs[0].apply(partial(self.ufunc), args=tuple(inputs[1:]))
                return get_ufunc(self.kernel_name)(*inputs, **options)
        except (TypeError, ValueError) as error:
            raise self.labelled(error) from None

    cdef bint has_mixed_columns(self, list inputs) except -1:
        """pandas gives a DataFrame one dtype for a ufunc with parameters, but not for np.tanh."""
        return (
            self.data_count == 1 and self.param_count > 0 and hasattr(inputs[0], "select_dtypes")
            and not hasattr(inputs[0], "dask") and len(set(inputs[0].dtypes)) > 1
            and all([is_number(value) for value in inputs[1:]])
        )

    cdef object labelled(self, error):
        """NumPy's messages do not say which function was called."""
        cause = str(error).removeprefix(f"{self.kernel_name}: ")
        return (TypeError if isinstance(error, TypeError) else ValueError)(f"{self.label}: {cause}")


cdef class SummedForm(Form):
    """A kernel of one parameter, whose output is summed to that parameter's shape."""

    def __call__(self, *args, out=None, **keywords):
        cdef list inputs = self.bind(args, keywords)
        for name in self.split_options(keywords):
            raise self.unknown_keyword(name)
        cdef int code = settle_inputs(inputs, self.data_count)
        if code == NOT_NATIVE:
            code = convert_for_sum(self, inputs)
        self.check(inputs, code)

        name, param = self.names[self.data_count], inputs[self.data_count]
        shape = () if is_number(param) else param.shape
        if isinstance(out, dict) and list(out) == [name]:
            out = out[name]
        elif isinstance(out, tuple) and len(out) == 1:
            out = out[0]
        if out is not None and not (isinstance(out, np.ndarray) and out.shape == shape):
            raise ValueError(f"{self.label}: out must be an array of shape {shape}")
        # A sum of halves soon overflows, and a wider `out` can hold it.
        wider = out is not None and out.itemsize > inputs[0].itemsize
        result = np.empty(shape, arithmetic_dtype(code) if wider else inputs[0].dtype)
        try:
            run_summed(self.index, code, inputs, result)
            if out is None:
                return {name: result if result.ndim else result[()]}
            if native_code(out) == native_code(result):
                out[...] = result
            else:
                with np.errstate(all="ignore"):
                    np.copyto(out, result)
        except (TypeError, ValueError) as error:
            raise self.labelled(error) from None
        return {name: out}


cdef list labels_of(value):
    """The name and the index of each axis of an xarray or pandas object."""
    if hasattr(value, "dims"):
        return [(dim, value.indexes.get(dim)) for dim in value.dims]
    return [(None, index) for index in getattr(value, "axes", ())]


cdef int refuse_differing_labels(str label, list inputs) except -1:
    """A sum pairs elements by position, where the ufuncs would pair them by label."""
    labels = [labels_of(value)[::-1] for value in inputs]
    for k, first in enumerate(labels):
        for second in labels[:k]:
            for (dim, index), (other_dim, other_index) in zip(first, second):
                indexed = index is not None and other_index is not None
                if dim != other_dim or (indexed and not index.equals(other_index)):
                    raise TypeError(
                        f"{label}: the operands' labels differ along their trailing axes; "
                        "align them, or pass plain arrays that broadcast"
                    )
    return 0


cdef int convert_for_sum(Form form, list inputs) except -1:
    """Make every input an array that the kernel can take, and return the data's fa_dtype."""
    cdef int k
    if any([np.ma.isMaskedArray(value) for value in inputs]):
        raise TypeError(
            f"{form.label}: a sum cannot keep a mask; pass x.filled(0) and dy.filled(0)"
        )
    refuse_differing_labels(form.label, inputs)
    dtype = result_dtype(form.label, *inputs[:form.data_count])
    cdef int code = dtype_code(dtype)
    for k in range(len(inputs)):
        array = np.asarray(inputs[k])
        float_type_for(form.label, array.dtype.type, form.names[k])
        inputs[k] = quietly_as(array, dtype if k < form.data_count else arithmetic_dtype(code))
    return code
