from typing import Any

from numpy.typing import NDArray

def gather_patches(images: NDArray[Any], size: int, stride: int, patches: NDArray[Any]) -> None: ...
def scatter_patches(
    patches: NDArray[Any], size: int, stride: int, images: NDArray[Any]
) -> None: ...
def max_pool(
    images: NDArray[Any], size: int, pooled: NDArray[Any], winners: NDArray[Any]
) -> None: ...
def max_unpool(
    pooled: NDArray[Any], winners: NDArray[Any], size: int, images: NDArray[Any]
) -> None: ...
