import pytest

from strclust import StrclustError
from strclust.runtime import memory, quotas


def test_work_that_cannot_fit_is_refused_with_its_size_and_advice():
    memory.require(1000, "A small matrix", "Unused.")
    with pytest.raises(StrclustError, match=r"The matrix needs about 1,000,000\.0 GB .* Use fewer rows\."):
        memory.require(1e15, "The matrix", "Use fewer rows.")


def test_a_containers_limit_counts(monkeypatch):
    monkeypatch.setattr(quotas, "free_memory", lambda: 10**8)
    with pytest.raises(StrclustError, match=r"0\.1 GB is free"):
        memory.require(3e8, "This", "")
