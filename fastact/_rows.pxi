# The callable behind every row-wise form: binds arguments, checks them and describes the job.

from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.number cimport PyNumber_Index
from libc.math cimport isfinite
from libc.string cimport memset

# A call's arguments are a list: the operands, at their places in the job, and then these.
cdef int AXIS = c.FA_ROW_OPERANDS
cdef int KEEPDIMS = AXIS + 1
cdef int IGNORE_INDEX = AXIS + 2

cdef dict PLACES = {
    "x": c.FA_ROW_X, "dy": c.FA_ROW_DY, "mask": c.FA_ROW_MASK, "scale": c.FA_ROW_SCALES,
    "out": c.FA_ROW_OUT, "weights": c.FA_ROW_WEIGHTS, "labels": c.FA_ROW_LABELS,
    "results": c.FA_ROW_RESULTS, "axis": AXIS, "keepdims": KEEPDIMS, "ignore_index": IGNORE_INDEX,
}

cdef struct RowCall:
    c.fa_job job
    c.fa_row_options options
    # The shape of what has one element for each row, and which of the job's axes each axis is.
    int row_ndim
    cnp.npy_intp row_shape[c.FA_MAX_DIMS]
    int row_axes[c.FA_MAX_DIMS]


cdef inline bint is_plain(value) noexcept:
    return value is None or cnp.PyArray_CheckExact(value) or is_number(value)


cdef inline int code_in_native_order(array) except -2:
    """Like native_code, but the row kernels also read data that is not aligned."""
    if not (cnp.PyArray_Check(array) and cnp.PyArray_ISNOTSWAPPED(<cnp.ndarray>array)):
        return NOT_NATIVE
    return dtype_code((<cnp.ndarray>array).descr)


cdef inline bint is_per_row(int place) noexcept:
    return place > c.FA_ROW_OUT


cdef tuple shape_at(RowCall *call, int place):
    cdef int axis
    if is_per_row(place):
        return tuple([call.row_shape[axis] for axis in range(call.row_ndim)])
    return tuple([call.job.shape[axis] for axis in range(call.job.ndim)])


cdef bint point_at(RowCall *call, int place, cnp.ndarray array, bint broadcasts) noexcept:
    """False if the array has the wrong shape for its place."""
    cdef bint per_row = is_per_row(place)
    cdef int axis, own, ndim = call.row_ndim if per_row else call.job.ndim
    cdef cnp.npy_intp *shape = &call.row_shape[0] if per_row else <cnp.npy_intp *>call.job.shape
    cdef c.fa_operand *operand = &call.job.operands[place]
    if array.ndim > ndim or (array.ndim < ndim and not broadcasts):
        return False
    operand.data = <char *>cnp.PyArray_DATA(array)
    memset(operand.strides, 0, call.job.ndim * sizeof(ptrdiff_t))
    for own in range(array.ndim):
        axis = own + ndim - array.ndim
        if array.shape[own] == shape[axis]:
            operand.strides[call.row_axes[axis] if per_row else axis] = array.strides[own]
        elif array.shape[own] != 1 or not broadcasts:
            return False
    return True


cdef cnp.ndarray scalar_array(double value, int code):
    """Of float32 or float64."""
    cdef bint wide = code == c.FA_FLOAT64
    cdef cnp.ndarray array = cnp.PyArray_EMPTY(
        0, NULL, cnp.NPY_FLOAT64 if wide else cnp.NPY_FLOAT32, 0
    )
    if wide:
        (<double *>cnp.PyArray_DATA(array))[0] = value
    else:
        (<float *>cnp.PyArray_DATA(array))[0] = <float>value
    return array


cdef bint are_float32_and_float64(a, b) except -1:
    cdef int first = native_code(a), second = native_code(b)
    return first != second and min(first, second) == c.FA_FLOAT32


cdef object list_as_array(value):
    """Whatever else it is, or a ragged list, stays as it is."""
    if type(value) is list:
        try:
            return np.asarray(value)
        except ValueError:
            pass
    return value


cdef class RowForm:
    """One form of the row kernels, called with its operands, then axis, then keywords.

    `operands` maps each name to its part in the job: "x", "dy", "weights" or "labels". `results`
    lists "results", which has one element for each row, and "out". Arguments that are not plain
    arrays go to the subclass's `_call_on_containers`.
    """

    cdef str label
    cdef int index
    cdef dict places
    cdef list fallbacks
    cdef int positional_count, result_count
    cdef int positional[4]
    cdef int results[2]

    def __init__(self, str kernel_name, str label, operands, defaults, tuple results):
        self.index = c.fa_find_row_form(kernel_name.encode())
        if self.index < 0:
            raise ValueError(f"there is no row kernel {kernel_name!r}")
        self.label = label
        self.places = {name: PLACES[part] for name, part in operands.items()}
        self.positional_count, self.result_count = len(operands) + 1, len(results)
        for k, place in enumerate([*self.places.values(), AXIS]):
            self.positional[k] = place
        for k, part in enumerate(results):
            self.results[k] = PLACES[part]
        self.fallbacks = [None] * len(PLACES)
        for name in operands:
            self.fallbacks[self.places[name]] = MISSING
        for name, value in defaults.items():
            self.places[name] = PLACES[name]
            self.fallbacks[PLACES[name]] = value

    def __call__(self, *args, out=None, **keywords):
        cdef int place
        cdef list given = self.bind(args, keywords)
        for place in range(c.FA_ROW_OPERANDS):
            if is_plain(given[place]):
                continue
            given[place] = list_as_array(given[place])
            if not is_plain(given[place]):
                return self._call_on_containers(self.by_name(given), out)
        return self.run(given, out)

    def check_defaults(self):
        cdef RowCall call
        cdef list given = self.fallbacks[:]
        call.job.dtype = c.FA_FLOAT64
        axis = given[AXIS]
        for each in axis if type(axis) is tuple else (axis,):
            if each is not None and not isinstance(each, str):
                self.axis_bit(each, c.FA_MAX_DIMS, False)
        self.read_scale(&call, given)
        self.read_mask(&call, given)
        self.read_ignore_index(&call, given[IGNORE_INDEX])

    cdef list bind(self, tuple args, dict keywords):
        cdef list given = self.fallbacks[:]
        cdef Py_ssize_t k, count = len(args)
        cdef int place
        if count > self.positional_count:
            names = list(self.places)
            raise TypeError(
                f"{self.label}() takes ({', '.join(names[:self.positional_count])}) by position, "
                f"and {', '.join([*names[self.positional_count:], 'out'])} by keyword only"
            )
        for k in range(count):
            given[self.positional[k]] = args[k]
        for name, value in keywords.items():
            place = self.places.get(name, -1)
            if place < 0:
                raise TypeError(
                    f"{self.label}() got an unexpected keyword argument {name!r}; "
                    f"it takes {', '.join(self.places)} and out"
                )
            for k in range(count):
                if place == self.positional[k]:
                    raise TypeError(f"{self.label}() got multiple values for {name!r}")
            given[place] = value
        for k in range(self.positional_count - 1):
            place = self.positional[k]
            if given[place] is MISSING or given[place] is None:
                raise TypeError(f"{self.label}() is missing the argument {self.name_of(place)!r}")
        return given

    cdef dict by_name(self, list given):
        return {name: given[place] for name, place in self.places.items()}

    cdef str name_of(self, int place):
        return {at: name for name, at in self.places.items()}[place]

    cdef object run(self, list given, out):
        cdef RowCall call
        cdef int place
        cdef bint valid
        self.read_data(&call, given)
        cdef cnp.ndarray x = given[c.FA_ROW_X]
        self.read_axes(&call, given[AXIS], given[KEEPDIMS], given[c.FA_ROW_LABELS] is not None)
        self.read_scale(&call, given)
        self.read_mask(&call, given)
        if given[c.FA_ROW_LABELS] is not None:
            self.read_labels(&call, given)

        cdef tuple targets = None if out is None else self.read_out(&call, given, out)
        for place in self.results[:self.result_count]:
            if given[place] is None and is_per_row(place):
                given[place] = cnp.PyArray_EMPTY(
                    call.row_ndim, call.row_shape, cnp.PyArray_TYPE(x), 0
                )
            elif given[place] is None and call.options.narrow_x:
                given[place] = np.empty_like(x, FLOAT64)
            elif given[place] is None:
                given[place] = new_output(&call.job, x)
        for place in range(c.FA_ROW_OPERANDS):
            if given[place] is None:
                call.job.operands[place].data = NULL
            elif not point_at(&call, place, <cnp.ndarray>given[place], place != c.FA_ROW_LABELS):
                raise self.wrong_shape(&call, place, self.name_of(place), given[place])

        if cnp.PyArray_SIZE(x) < GIL_FREE_SIZE:
            valid = c.fa_rows(&call.job, &call.options)
        else:
            with nogil:
                valid = c.fa_rows(&call.job, &call.options)
        if not valid:
            raise self.wrong_label(given)
        if self.result_count == 1:
            return self.hand_over(given, targets, 0)
        return self.hand_over(given, targets, 0), self.hand_over(given, targets, 1)

    cdef object hand_over(self, list given, tuple targets, int k):
        cdef cnp.ndarray result = given[self.results[k]]
        target = None if targets is None else targets[k]
        if target is None:
            return result if result.ndim else result[()]
        if target is not result:
            with np.errstate(all="ignore"):
                np.copyto(target, result, casting="unsafe")
        return target

    cdef int read_data(self, RowCall *call, list given) except -1:
        """Bring x and dy to one dtype, and take the job's shape from x."""
        cdef int axis, code = code_in_native_order(given[c.FA_ROW_X])
        cdef int second = c.FA_ROW_WEIGHTS if given[c.FA_ROW_DY] is None else c.FA_ROW_DY
        dy = given[second]
        call.options.narrow_x = call.options.narrow_dy = False
        if type(dy) is float and code >= c.FA_FLOAT32:
            dy = given[second] = scalar_array(dy, code)
        if code != NOT_NATIVE and (dy is None or native_code(dy) == code):
            pass
        elif second == c.FA_ROW_DY and are_float32_and_float64(given[c.FA_ROW_X], dy):
            call.options.narrow_x = code == c.FA_FLOAT32
            call.options.narrow_dy = code == c.FA_FLOAT64
            code = c.FA_FLOAT64
        elif second != c.FA_ROW_DY or code == NOT_NATIVE or code_in_native_order(dy) != code:
            places = [c.FA_ROW_X] if dy is None else [c.FA_ROW_X, second]
            dtype = result_dtype(self.label, *[given[k] for k in places])
            code = dtype_code(dtype)
            for k in places:
                given[k] = quietly_as(given[k], dtype)
        cdef cnp.ndarray x = given[c.FA_ROW_X]
        call.job.kernel = self.index
        call.job.dtype = <c.fa_dtype>code
        call.job.ndim = x.ndim
        for axis in range(x.ndim):
            call.job.shape[axis] = x.shape[axis]
        return 0

    cdef int read_axes(self, RowCall *call, axis, bint keepdims, bint just_one) except -1:
        cdef int k
        cdef unsigned long long axes = 0, bit
        if just_one or not (axis is None or isinstance(axis, (tuple, list))):
            axes = self.axis_bit(axis, call.job.ndim, just_one)
        elif axis is None:
            axes = ~axes
        else:
            for each in axis:
                bit = self.axis_bit(each, call.job.ndim, False)
                if axes & bit:
                    raise ValueError(f"{self.label}: axis {each} is repeated in {axis}")
                axes |= bit
        call.options.axes = axes
        call.row_ndim = 0
        for k in range(call.job.ndim):
            if keepdims or not axes >> k & 1:
                call.row_shape[call.row_ndim] = 1 if axes >> k & 1 else call.job.shape[k]
                call.row_axes[call.row_ndim] = k
                call.row_ndim += 1
        return 0

    cdef unsigned long long axis_bit(self, axis, int ndim, bint just_one) except 0:
        if type(axis) is not int:
            if isinstance(axis, bool) or np.ndim(axis) or not hasattr(axis, "__index__"):
                wanted = "an integer" if just_one else "an integer, a tuple of integers or None"
                raise TypeError(f"{self.label}: axis must be {wanted}, not {type(axis).__name__}")
            axis = PyNumber_Index(axis)
        # As in NumPy's reductions, a scalar is a row of one entry.
        cdef int count = max(ndim, 1), overflow = 0
        cdef long number = PyLong_AsLongAndOverflow(axis, &overflow)
        if overflow or not -count <= number < count:
            raise np.exceptions.AxisError(axis, ndim, self.label)
        return 1ULL << (number + count if number < 0 else number)

    cdef int read_scale(self, RowCall *call, list given) except -1:
        scale = given[c.FA_ROW_SCALES]
        cdef double number = 1
        cdef bint finite = True
        call.options.scale = 1
        if scale is None:
            return 0
        if is_number(scale):
            number = scale
            finite = isfinite(number if call.job.dtype == c.FA_FLOAT64 else <float>number)
            given[c.FA_ROW_SCALES] = None
        else:
            scale = np.asarray(scale)
            float_type_for(self.label, scale.dtype.type, "scale")
            scale = quietly_as(scale, arithmetic_dtype(call.job.dtype))
            finite = isfinite(scale.min(initial=0)) and isfinite(scale.max(initial=0))
            given[c.FA_ROW_SCALES] = scale
        if not finite:
            raise ValueError(f"{self.label}: scale must be finite")
        call.options.scale = number
        return 0

    cdef int read_mask(self, RowCall *call, list given) except -1:
        if given[c.FA_ROW_MASK] is None:
            return 0
        cdef cnp.ndarray mask = np.asarray(given[c.FA_ROW_MASK])
        cdef int code = native_code(mask)
        call.options.boolean_mask = cnp.PyArray_ISBOOL(mask)
        if not call.options.boolean_mask:
            if dtype_code(mask.descr) == NOT_NATIVE:
                raise TypeError(
                    f"{self.label}: mask must be boolean (True keeps an entry) or float (it is "
                    f"added), not {mask.dtype}; for 0s and 1s pass mask.astype(bool)"
                )
            if code == NOT_NATIVE or (call.job.dtype == c.FA_FLOAT64 and code < c.FA_FLOAT32):
                mask = quietly_as(mask, arithmetic_dtype(call.job.dtype))
            call.options.mask_dtype = <c.fa_dtype>dtype_code(mask.descr)
        given[c.FA_ROW_MASK] = mask
        return 0

    cdef int read_labels(self, RowCall *call, list given) except -1:
        labels = given[c.FA_ROW_LABELS]
        cdef cnp.ndarray array = labels if cnp.PyArray_CheckExact(labels) else np.asarray(labels)
        if not cnp.PyArray_ISINTEGER(array):
            if array.size:
                raise TypeError(
                    f"{self.label}: labels must be integer class indices, not {array.dtype}"
                )
            array = array.astype(np.intp)
        if not cnp.PyArray_ISBEHAVED_RO(array):
            array = array.astype(array.dtype.newbyteorder("="))
        given[c.FA_ROW_LABELS] = array
        call.options.label_size = cnp.PyArray_ITEMSIZE(array)
        call.options.signed_labels = cnp.PyArray_ISSIGNED(array)
        return self.read_ignore_index(call, given[IGNORE_INDEX], call.options.signed_labels)

    cdef int read_ignore_index(self, RowCall *call, index, bint is_signed=True) except -1:
        call.options.ignoring = False
        call.options.ignore_index = 0
        if index is None:
            return 0
        if not isinstance(index, (int, np.integer)):
            raise TypeError(f"{self.label}: ignore_index must be an integer or None, not {index!r}")
        index = int(index)
        if index.bit_length() <= 64 and (-1 << 63 <= index < 1 << 63 if is_signed else index >= 0):
            call.options.ignoring = True
            call.options.ignore_index = <long long><unsigned long long>(index & ~0ULL)
        return 0

    cdef tuple read_out(self, RowCall *call, list given, out):
        """Check the targets, and put in their places those that the kernels can write."""
        cdef int k, place
        cdef tuple targets = out if type(out) is tuple else (out,)
        if len(targets) != self.result_count:
            wanted = "one array" if self.result_count == 1 else "a tuple of two arrays"
            raise ValueError(f"{self.label}: out must be {wanted}")
        for k in range(len(targets)):
            target, place = targets[k], self.results[k]
            if target is None:
                continue
            self.check_target(call, place, target)
            if k and targets[0] is not None and shares_memory(targets[0], target):
                raise ValueError(f"{self.label}: the two arrays of out overlap")
            if code_in_native_order(target) != <int>call.job.dtype:
                dtype = given[c.FA_ROW_X].dtype
                if dtype_code(target.dtype) == NOT_NATIVE and target.dtype.kind not in "fc":
                    raise TypeError(f"{self.label}: out of {target.dtype} cannot hold {dtype}")
            elif not may_overlap_itself(<cnp.ndarray>target):
                copy_inputs_under(given, place, <cnp.ndarray>target)
                given[place] = target
        return targets

    cdef int check_target(self, RowCall *call, int place, target) except -1:
        if not cnp.PyArray_CheckExact(target):
            if not isinstance(target, np.ndarray) or np.ma.isMaskedArray(target):
                kind = type(target).__name__
                raise TypeError(f"{self.label}: out must be a plain NumPy array, not {kind}")
        if not point_at(call, place, <cnp.ndarray>target, False):
            raise self.wrong_shape(call, place, "out", target)
        if not cnp.PyArray_ISWRITEABLE(<cnp.ndarray>target):
            raise ValueError(f"{self.label}: out is read-only")
        return 0

    cdef object wrong_shape(self, RowCall *call, int place, str name, array):
        verb = "have" if name in ("out", "labels") else "broadcast to"
        return ValueError(
            f"{self.label}: {name} must {verb} the shape {shape_at(call, place)}, "
            f"but has the shape {array.shape}"
        )

    cdef object wrong_label(self, list given):
        labels, ignored = given[c.FA_ROW_LABELS], given[IGNORE_INDEX]
        classes = np.atleast_1d(given[c.FA_ROW_X]).shape[given[AXIS]]
        wrong = labels[((labels < 0) | (labels >= classes)) & (labels != ignored)]
        return ValueError(
            f"{self.label}: label {wrong[0]} is out of range for {classes} classes; "
            "to skip rows, pass their label as ignore_index"
        )


cdef int copy_inputs_under(list given, int place, cnp.ndarray target) except -1:
    """Copy the inputs that writing the target could spoil before they are read."""
    cdef int k
    for k in range(c.FA_ROW_RESULTS):
        value = given[k]
        if value is None or k == c.FA_ROW_OUT:
            continue
        if place == c.FA_ROW_OUT and k <= c.FA_ROW_MASK and is_identical(value, target):
            continue
        if shares_memory(<cnp.ndarray>value, target):
            given[k] = value.copy("K")
    return 0
