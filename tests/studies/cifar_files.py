"""Small files in CIFAR-10's binary layout."""

import numpy as np

NAMES = [f"data_batch_{number}.bin" for number in range(1, 6)] + ["test_batch.bin"]


def write_cifar10(parent, count=20):
    """Write `count` noisy images a file, each class in a colour of its own. Return the folder."""
    folder = parent / "cifar-10-batches-bin"
    folder.mkdir()
    rng = np.random.default_rng(0)
    colours = np.array([[r, g, b] for r in (0, 100, 200) for g in (0, 200) for b in (0, 200)])
    for name in NAMES:
        labels = rng.permutation(count) % 10
        planes = colours[labels].repeat(1024, axis=1) + rng.integers(50, size=(count, 3072))
        np.column_stack([labels, planes]).astype(np.uint8).tofile(folder / name)
    return folder
