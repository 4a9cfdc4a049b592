"""Read the binary distribution of CIFAR-10 (Krizhevsky, Nair and Hinton)."""

import gzip
import os
import tarfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

CLASSES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
DOWNLOAD = (
    "Download the binary version, https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz, "
    "and give that file or the folder it unpacks to."
)

_TRAINING_FILES = tuple(f"data_batch_{number}.bin" for number in range(1, 6))
_TEST_FILE = "test_batch.bin"
_FILES = (*_TRAINING_FILES, _TEST_FILE)
_RECORD_BYTES = 1 + 3 * 32 * 32
_MOST_BYTES = 10_000 * _RECORD_BYTES
_LOOKALIKES = {
    "data_batch_1": "the pickled Python version of CIFAR-10, which is unsafe to load",
    "data_batch_1.mat": "the MATLAB version of CIFAR-10",
    "fine_label_names.txt": "CIFAR-100",
    "train.bin": "CIFAR-100",
}


class Images(NamedTuple):
    """Labelled images."""

    pixels: NDArray[np.uint8]
    """Shape (count, 32, 32, 3)."""
    labels: NDArray[np.intp]
    """Indices into `CLASSES`."""


class _Unusable(Exception):
    """Why the data cannot be read, as a clause."""


def read_cifar10(path: str | os.PathLike[str]) -> tuple[Images, Images]:
    """Return the training and the test images from the archive, its folder or that one's parent.

    Nothing is extracted to disk or unpickled.
    """
    source = Path(path).expanduser()
    if not source.exists():
        raise FileNotFoundError(f"{source} does not exist. {DOWNLOAD}")
    try:
        batches, names = _read_folder(source) if source.is_dir() else _read_archive(source)
        _check_complete(batches, names)
    except _Unusable as cause:
        raise ValueError(f"cannot read CIFAR-10 from {source}: {cause}. {DOWNLOAD}") from None
    training = [batches[name] for name in _TRAINING_FILES]
    pixels, labels = (np.concatenate(parts) for parts in zip(*training, strict=True))
    return Images(pixels, labels), batches[_TEST_FILE]


def _read_folder(folder: Path) -> tuple[dict[str, Images], set[str]]:
    """Return the batches found, and the names of all the files seen."""
    unpacked = folder / "cifar-10-batches-bin"
    folder = unpacked if unpacked.is_dir() else folder
    batches = {}
    for name in _FILES:
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                batches[name] = _read_batch(name, file)
    return batches, {path.name for path in (*folder.glob("*"), *folder.glob("cifar*/*"))}


def _read_archive(path: Path) -> tuple[dict[str, Images], set[str]]:
    """Do the same for a tar file, which some browsers decompress as they download it."""
    batches, names = {}, set()
    with path.open("rb") as raw:
        start = raw.peek(tarfile.BLOCKSIZE)
        compressed = start.startswith(b"\x1f\x8b")
        if not compressed and start[257:262] != b"ustar":
            raise _Unusable("it is neither a folder nor a tar archive")
        stream = gzip.GzipFile(fileobj=raw) if compressed else raw
        try:
            with tarfile.open(fileobj=stream, mode="r:") as archive:
                for member in archive:
                    name = PurePosixPath(member.name).name
                    names.add(name)
                    if name in _FILES and member.isfile() and (file := archive.extractfile(member)):
                        batches[name] = _read_batch(name, file)
            # gzip verifies its checksum only at the end of the stream.
            while stream.read(1 << 20):
                pass
        except (tarfile.TarError, EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise _Unusable(f"the archive is truncated or damaged ({error})") from None
    return batches, names


def _read_batch(name: str, file: IO[bytes]) -> Images:
    """Decode records of one label byte, then the red, green and blue planes."""
    content = file.read(_MOST_BYTES + 1)
    if content.startswith(b"\x80\x02"):
        raise _Unusable(f"{name} is from {_LOOKALIKES['data_batch_1']}")
    if len(content) > _MOST_BYTES:
        raise _Unusable(f"{name} is larger than a batch of 10,000 images")
    if not content or len(content) % _RECORD_BYTES:
        raise _Unusable(
            f"{name} is truncated or is another kind of file "
            f"(it has {len(content):,} bytes, and an image takes {_RECORD_BYTES:,})"
        )
    records = np.frombuffer(content, np.uint8).reshape(-1, _RECORD_BYTES)
    labels = records[:, 0].astype(np.intp)
    if labels.max() >= len(CLASSES):
        raise _Unusable(f"{name} has the label {labels.max()}, and the labels are 0 to 9")
    planes = records[:, 1:].reshape(-1, 3, 32, 32)
    return Images(np.ascontiguousarray(planes.transpose(0, 2, 3, 1)), labels)


def _check_complete(batches: dict[str, Images], names: set[str]) -> None:
    if not batches:
        for name, what in _LOOKALIKES.items():
            if name in names:
                raise _Unusable(f"it holds {what}")
    if missing := [name for name in _FILES if name not in batches]:
        raise _Unusable(f"it lacks {', '.join(missing)}")
    # A file cut between two images shows only beside the others.
    counts = {name: len(batches[name].labels) for name in _TRAINING_FILES}
    for name, count in counts.items():
        if count < (most := max(counts.values())):
            raise _Unusable(f"{name} is truncated: it has {count:,} images of {most:,}")
