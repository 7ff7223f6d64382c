"""Where a kernel's machine code is kept: in a folder that is named after its fingerprint.

So no edit or upgrade can load stale code, and the folder can be found without importing Numba.
"""

import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

lazy import numba
lazy import platformdirs

BESIDE_THE_PACKAGE = Path(__file__).parent / "__pycache__" / "compiled"
KEPT_FOR = 7 * 24 * 3600  # seconds, by the code of a kernel's other versions


def _roots() -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen).absolute() / "strclust"]
    return [BESIDE_THE_PACKAGE, platformdirs.user_cache_path("strclust", appauthor=False)]


@dataclass(frozen=True)
class Folder:
    """One version of one kernel on disk. It has the methods that Numba asks of a cache locator."""

    path: Path

    @property
    def _ledger(self) -> Path:
        return self.path / "interpreted.txt"

    @classmethod
    def find(cls, name: str, fingerprint: str) -> Folder | None:
        """Return the folder that has the code, though it be read-only, or else one that can take it."""
        folders = [cls(root / name / fingerprint) for root in _roots()]
        return next(filter(cls.has_code, folders), None) or next(filter(cls._claim, folders), None)

    def has_code(self) -> bool:
        return any(self.path.glob("*.nbc"))

    def _claim(self) -> bool:
        try:
            self.ensure_cache_path()
            self._ledger.touch()
        except OSError:
            return False
        return True

    def seconds_interpreted(self) -> float:
        """Return how long all earlier processes have interpreted the kernel."""
        try:
            return sum(map(float, self._ledger.read_text().split()))
        except OSError, ValueError:
            return 0.0

    def note_interpreted(self, seconds: float) -> None:
        with suppress(OSError):
            self._ledger.write_text(f"{self.seconds_interpreted() + seconds:.4f}\n")

    def clear(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def clear_old_versions(self) -> None:
        for other in self.path.parent.glob("*"):
            with suppress(OSError):
                if other != self.path and other.stat().st_mtime < time.time() - KEPT_FOR:
                    Folder(other).clear()

    def ensure_cache_path(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self.path)

    def get_source_stamp(self) -> str:
        return self.path.name

    def get_disambiguator(self) -> str:
        return str(numba.__version__)
