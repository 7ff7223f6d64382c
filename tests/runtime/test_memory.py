import psutil
import pytest

from strclust import StrclustError
from strclust.runtime import memory


def test_work_that_cannot_fit_is_refused_with_its_size_and_advice():
    memory.require(1000, "A small matrix", "Unused.")
    with pytest.raises(StrclustError, match=r"The matrix needs about 1,000,000\.0 GB .* Use fewer rows\."):
        memory.require(1e15, "The matrix", "Use fewer rows.")


def test_a_containers_limit_counts(tmp_path, monkeypatch):
    unlimited, limited = tmp_path / "unlimited", tmp_path / "limited"
    unlimited.write_text("max\n")
    limited.write_text(f"{psutil.Process().memory_info().rss + 10**8}\n")
    monkeypatch.setattr(memory, "CONTAINER_LIMITS", (tmp_path / "absent", unlimited, limited))
    assert memory.available() == pytest.approx(10**8, rel=0.2)
    with pytest.raises(StrclustError):
        memory.require(3e8, "This", "")
