"""Let a kernel ask for memory before it needs it. The processor only foresees reads that come in order."""

from typing import Any

from strclust.runtime.jit import intrinsic


@intrinsic("llvm_prefetch")
def prefetch(array: Any, index: Any) -> None:
    """Start to load the cache line at a flat index of a contiguous array. Any index is safe."""
