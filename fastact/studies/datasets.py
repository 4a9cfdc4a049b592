"""Turn a user's data into checked samples, and say how it was understood."""

import os
import zipfile
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from sklearn import datasets

from fastact.nn.layer import Array
from fastact.nn.network import is_sparse
from fastact.studies import columns
from fastact.studies.columns import Column, Notation
from fastact.studies.reading import read_table

Task: TypeAlias = Literal["classification", "regression"]

BUILT_IN = ("digits", "iris", "wine", "breast_cancer", "diabetes")
#: Rows times the inputs that text columns make.
MOST_CATEGORY_VALUES = 200_000_000

_FEW_CLASSES = 20
_FEWEST_PER_CLASS = 5
_MOST_LINES = 30
# In standard deviations.
_FARTHEST = 1e6


class Description(NamedTuple):
    """How the data was understood."""

    rows: int
    #: Rows left out for lack of a target.
    dropped: int
    #: What the target was taken for, as a sentence.
    target: str
    columns: list[Column]

    def lines(self) -> list[str]:
        """The same for a reader. In a wide table, columns that were read alike are counted."""
        lines = [f"{self.rows:,} rows, after dropping {self.dropped:,} for lack of a target."]
        lines.append(self.target)
        listed = self.columns
        if len(listed) > _MOST_LINES:
            listed = [it for it in listed if it.read_as != "numbers" or it.note]
            gaps = sum(it.missing for it in self.columns) - sum(it.missing for it in listed)
            plain = Column(f"{len(self.columns) - len(listed):,} columns", "numbers", gaps)
            listed = [plain, *listed]
        width = max(len(column.name) for column in listed)
        for name, read_as, missing, note in listed:
            details = f" ({note})" * bool(note) + f", {missing:,} missing" * bool(missing)
            lines.append(f"  {name:{width}}  {read_as}{details}")
        return lines


class Samples(NamedTuple):
    """Rows that have a target: class indices, or a column for each quantity."""

    #: Numbers, with NaN where one is missing, and the codes of categories. See `prepared`.
    features: Array
    targets: Array
    task: Task
    classes: tuple[str, ...]
    #: Which columns of `features` hold codes.
    categorical: Array
    description: Description
    #: Each row's group, or its rank in time, counted from 0.
    groups: Array | None = None
    times: Array | None = None

    def prepared(self, training: Array, *others: Array) -> list[Array]:
        """A network's float32 inputs for each set of rows, by statistics of the first alone."""
        steps = columns.preparation(self.categorical, bool(np.isnan(self.features).any()))
        parts = [steps.fit_transform(self.features[training])]
        parts += [steps.transform(self.features[rows]) for rows in others]
        return list(map(narrowed, parts))


def narrowed(standardised: Array) -> Array:
    """As float32, which a wild value among the held-out rows must not overflow."""
    return np.ascontiguousarray(standardised.clip(-_FARTHEST, _FARTHEST), np.float32)


def load(
    source: str | os.PathLike[str], target: str | None = None, **reading: Any
) -> tuple[Any, Any]:
    """X and y for `as_samples`: from one of `BUILT_IN`, an .npz file, or a CSV or TSV file.

    For a table, y is the name `target`, and `reading` has the options of `read_table`.
    """
    path = Path(source).expanduser()
    if source not in BUILT_IN:
        if not path.is_file():
            raise FileNotFoundError(f"{path} is neither a file nor one of {', '.join(BUILT_IN)}")
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".parquet", ".npy", ".gz", ".zip"):
            raise ValueError(f"{path} is not a CSV, TSV or .npz file: save its table as CSV")
        if path.suffix.lower() != ".npz" and not zipfile.is_zipfile(path):
            return read_table(path, target, **reading), target
    if given := [name for name, value in {"target": target, **reading}.items() if value]:
        raise ValueError(f"--{given[0]} is for CSV and TSV files, and {source} is not one")
    if source in BUILT_IN:
        X, y = getattr(datasets, f"load_{source}")(return_X_y=True)
        return X, y
    return _read_arrays(path)


def _read_arrays(path: Path) -> tuple[Array, Array]:
    """Nothing is unpickled."""
    advice = "Save the data with np.savez(path, X=X, y=y)"
    if not zipfile.is_zipfile(path):
        raise ValueError(f"{path} is not an .npz file, or is truncated. {advice}")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            names = sorted(archive)
            arrays = [archive[name] for name in ("X", "y") if name in names]
    # Damage surfaces as a dozen unrelated errors, from zipfile, zlib, tokenize and NumPy.
    except Exception as error:
        if "Object arrays" in str(error):
            raise ValueError(
                f"{path} holds Python objects, as np.savez makes of a DataFrame with text, and "
                "those are unsafe to load. Save the table with frame.to_csv(path, index=False), "
                "and give that file with --target COLUMN"
            ) from None
        raise ValueError(f"{path} is damaged, encrypted or too large ({error}). {advice}") from None
    if len(arrays) < 2:
        raise ValueError(f"{path} holds {names} and not X and y. {advice}")
    return arrays[0], arrays[1]


def as_samples(
    X: Any, y: Any, task: Task | None = None, *, groups: Any = None, time_order: Any = False
) -> Samples:
    """Check arrays or pandas objects, and work out the task unless it is given.

    `y`, `groups` and `time_order` each have a value per row, or name a column of `X`, which is
    then no feature. ``time_order=True`` says that the rows are in order of time.
    """
    if task not in (None, "classification", "regression"):
        raise ValueError(f"task must be 'classification' or 'regression', not {task!r}")
    table = _frame("X", X)
    if isinstance(time_order, bool | np.bool_):
        time_order = np.arange(len(table)) if time_order else None
    if groups is not None and time_order is not None:
        raise ValueError("rows can be kept apart by their groups or by time order, not by both")
    roles = {"y": y, "groups": groups, "time_order": time_order}
    named = {
        role: columns.position(table.columns, name)
        for role, name in roles.items()
        if isinstance(name, str)
    }
    given = {
        role: table.iloc[:, [named[role]]] if role in named else _frame(role, value, len(table))
        for role, value in roles.items()
        if value is not None or role == "y"
    }
    labels, task = _labels(given["y"], task)
    kept = labels.notna().all(axis=1).to_numpy()
    if not kept.any():
        raise ValueError("the target is missing in every row")
    targets, task, classes, sentence = _targets(labels[kept], task)
    read = [
        (Column(str(values.name), "left out", 0, "it is the target"), None)
        if _is_among(values, given["y"])
        else columns.encoded(values if kept.all() else values[kept])
        for index, (_, values) in enumerate(table.items())
        if index not in named.values()
    ]
    return Samples(
        _features(read),
        targets,
        task,
        classes,
        np.array([it.read_as == "categories" for it, values in read if values is not None]),
        Description(int(kept.sum()), int((~kept).sum()), sentence, [it for it, _ in read]),
        *(
            _ranks(role, given[role][kept]) if role in given else None
            for role in ("groups", "time_order")
        ),
    )


def _frame(name: str, data: Any, rows: int | None = None) -> pd.DataFrame:
    if is_sparse(data):
        raise ValueError(f"{name} is sparse: pass {name}.toarray()")
    if isinstance(data, str | os.PathLike):
        raise ValueError(f"{name} must hold the data, not a name: pass pandas.read_csv(path)")
    if isinstance(data, pd.Index | pd.api.extensions.ExtensionArray):
        data = pd.Series(data)
    if isinstance(data, pd.Series):
        frame = data.to_frame(name if data.name is None else data.name)
    elif isinstance(data, pd.DataFrame | dict):
        frame = pd.DataFrame(data)
    else:
        array = np.asarray(data)
        if array.dtype.kind == "U" and not isinstance(data, np.ndarray):
            # NumPy would write a list's None and NaN as text.
            array = np.asarray(data, dtype=object)
        if not array.ndim or not array.size:
            raise ValueError(f"{name} must have a row per sample, not the shape {array.shape}")
        if array.dtype.names:
            return _frame(name, pd.DataFrame(array.ravel()), rows)
        array = array.reshape(len(array), -1).astype(array.dtype.newbyteorder("="), copy=False)
        single = array.shape[1] == 1
        numbered = [name] if single else [f"{name}[{index}]" for index in range(array.shape[1])]
        frame = pd.DataFrame(array, columns=list(getattr(data, "columns", numbered)), copy=False)
        if np.ma.is_masked(data):
            frame = frame.mask(np.ma.getmaskarray(data).reshape(array.shape))
    if frame.empty:
        raise ValueError(f"{name} must have a row per sample, not the shape {frame.shape}")
    if rows not in (None, len(frame)):
        raise ValueError(f"X has {rows} samples, but {name} has the shape {np.shape(data)}")
    return frame.infer_objects()


def _is_among(values: pd.Series, targets: pd.DataFrame) -> bool:
    """In ``compare(frame, frame.species)`` the answer must not become an input."""
    return any(
        name == values.name and target.set_axis(values.index).equals(values)
        for name, target in targets.items()
    )


def _features(read: list[tuple[Column, Array | None]]) -> Array:
    used = [(column, values) for column, values in read if values is not None]
    if not used:
        reasons = "".join(f"; {it.name!r} is left out ({it.note})" for it, _ in read[:5])
        raise ValueError(f"there is no column to learn from{reasons}")
    size = sum(
        len(codes) * min(np.ptp(codes) + 1, columns.MOST_CATEGORIES)
        for column, codes in used
        if column.read_as == "categories"
    )
    if size > MOST_CATEGORY_VALUES:
        raise ValueError(
            f"the text columns would make {size:,.0f} values, and the limit is "
            f"{MOST_CATEGORY_VALUES:,}: use a sample of the rows, or --drop some columns"
        )
    return np.column_stack([values for _, values in used])


def _labels(y: pd.DataFrame, task: Task | None) -> tuple[pd.DataFrame, Task | None]:
    """`y` as numbers or text, with NaN where it is missing, and the task if its form shows it."""
    if y.shape[1] == 1 and task != "regression":
        values = y.iloc[:, 0]
        if values.dtype == "category":
            values, task = values.astype(object).infer_objects(), "classification"
        text = pd.api.types.infer_dtype(values) in ("string", "bytes", "boolean")
        if text or (task and values.dtype.kind == "O"):
            return columns.as_text(values).to_frame(), "classification"
        y = values.to_frame()
    numbers = []
    for name, values in y.items():
        values = columns.parsed(
            values.astype(object) if values.dtype == "category" else values, Notation()
        )
        if values.dtype.kind not in "biuf" and values.notna().any():
            raise ValueError(
                f"the target must be one column of labels, or hold only numbers for regression, "
                f"but {name!r} has {columns.listing(values.dropna().unique(), 3)}"
            )
        numbers.append(columns.as_numbers(values))
    matrix = np.column_stack(numbers)
    if task != "regression" and _is_one_hot(matrix[~np.isnan(matrix).any(axis=1)]):
        indices = matrix @ np.arange(matrix.shape[1])
        return pd.DataFrame({"y": indices}), "classification"
    return pd.DataFrame(matrix, columns=y.columns), task


def _is_one_hot(rows: Array) -> bool:
    return bool(rows.shape[1] > 1 and np.isin(rows, (0, 1)).all() and (rows.sum(axis=1) == 1).all())


def _targets(labels: pd.DataFrame, task: Task | None) -> tuple[Array, Task, tuple[str, ...], str]:
    """The targets, the task, the classes' names, and a sentence that says what was decided."""
    values, subject = labels.to_numpy(), f"The target {columns.listing(labels.columns, 3)}"
    if (values == values[0]).all():
        raise ValueError("the target is the same for every sample, so there is nothing to learn")
    guessed, task = task is None, task or _infer_task(values)
    if task == "regression":
        sentence = f"{subject} is taken for a quantity, from {values.min():g} to {values.max():g}."
        if guessed and values.shape[1] == 1 and not (values % 1).any():
            sentence += " If its numbers name classes, give --task classification."
        return values, task, (), sentence
    if values.shape[1] > 1:
        raise ValueError(f"classification needs one label a sample, not the shape {values.shape}")
    indices, found = pd.factorize(values[:, 0], sort=True)
    classes = tuple(it if isinstance(it, str) else f"{it:.15g}" for it in found)
    if len(classes) > len(values) / 2:
        raise ValueError(
            f"the target has {len(classes)} classes in {len(values)} samples, too many to learn. "
            "If it is a quantity, set the task to regression"
        )
    counts = np.bincount(indices)
    sentence = (
        f"{subject} is taken for {len(classes)} classes: {columns.listing(classes, 6)}. "
        f"The largest has {counts.max():,} rows and the smallest {counts.min():,}."
    )
    if remark := columns.lookalikes(classes):
        sentence += f" {remark}."
    if guessed and len(classes) > 2:
        sentence += " If it is a count or another quantity, give --task regression."
    return indices, task, classes, sentence


def _infer_task(targets: Array) -> Task:
    """Whole numbers are classes if they are few, or count up from 0 or 1 with none rare."""
    values, counts = np.unique(targets, return_counts=True)
    if targets.shape[1] > 1 or (values % 1).any():
        return "regression"
    few = len(values) <= min(_FEW_CLASSES, len(targets) / 2)
    numbered = values[0] in (0, 1) and (np.diff(values) == 1).all()
    labels = few or (numbered and counts.min() >= _FEWEST_PER_CLASS)
    return "classification" if labels else "regression"


def _ranks(role: str, frame: pd.DataFrame) -> Array:
    """Number the groups, or the times in their order."""
    if frame.shape[1] > 1:
        raise ValueError(f"{role} must be one column, not the shape {frame.shape}")
    values = frame.iloc[:, 0]
    if values.dtype == "category" and values.cat.ordered:
        values = values.cat.codes.where(values.notna())
    if values.dtype.kind == "O":
        values = columns.as_text(values)
    if values.isna().any():
        raise ValueError(
            f"{role} needs a value in every row, but row {values.isna().idxmax()} has none"
        )
    if role == "time_order" and values.dtype.kind == "O":
        times = pd.to_datetime(values, format="ISO8601", errors="coerce", utc=True)
        if times.isna().any():
            raise ValueError(
                f"times must be numbers, or dates written like 2024-01-31, not "
                f"{values[times.isna()].iloc[0]!r}. If the rows are in order of time, give "
                "--time-order with no column"
            )
        values = times
    return np.asarray(pd.factorize(values, sort=True)[0])
