"""The CPU time and memory that a container or a service allows, from Linux's control groups (v1 and v2)."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEMBERSHIP, MOUNT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")

# For each version: the file of the limit, that of the use, and the prefix of its statistics.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)


def _groups(controller: str) -> Iterator[Path]:
    """Yield this process's group and all above it, since each may set a limit."""
    try:
        lines = MEMBERSHIP.read_text().splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = Path(name.lstrip("/"))
            yield from (MOUNT / controllers / above for above in (group, *group.parents))


def cores() -> float:
    """Return how many cores' worth of time this process may use, or infinity."""
    quotas = [math.inf]
    for group in _groups("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # No limit is spelt "max" or -1.
                quota, period = map(int, " ".join((group / name).read_text() for name in names).split())
                quotas.append(quota / period if quota > 0 else math.inf)
    return min(quotas)


def free_memory() -> float:
    """Return the bytes that are left under the tightest limit, or infinity."""
    free = [math.inf]
    for group in _groups("memory"):
        for limit, used, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):
                left = int((group / limit).read_text()) - int((group / used).read_text())
                counts = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                # Cached files count as use, but are given up on demand.
                cached = (counts.get(f"{prefix}{kind}_file", 0) for kind in ("active", "inactive"))
                free.append(max(left + sum(map(int, cached)), 0))
    return min(free)
