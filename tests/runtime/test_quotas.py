import math

import pytest

from strclust.runtime import quotas, threads

VERSION_2 = {
    "membership": "0::/jobs/ours\n",
    "jobs/cpu.max": "150000 100000\n",
    "jobs/memory.max": "1000\n",
    "jobs/memory.current": "900\n",
    "jobs/memory.stat": "anon 600\nactive_file 100\ninactive_file 200\n",
    "jobs/ours/cpu.max": "max 100000\n",
    "jobs/ours/memory.max": "max\n",
}
# A container sees its own group at the top, though it is named by its path on the host.
VERSION_1 = {
    "membership": "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n1:name=systemd:/\n",
    "cpu,cpuacct/cpu.cfs_quota_us": "150000\n",
    "cpu,cpuacct/cpu.cfs_period_us": "100000\n",
    "memory/memory.limit_in_bytes": "1000\n",
    "memory/memory.usage_in_bytes": "900\n",
    "memory/memory.stat": "inactive_file 1\ntotal_active_file 100\ntotal_inactive_file 200\n",
}
UNLIMITED = {"membership": "1:cpu:/\n", "cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("files", "cores", "free"),
    [(VERSION_2, 1.5, 400), (VERSION_1, 1.5, 400), (UNLIMITED, math.inf, math.inf), ({}, math.inf, math.inf)],
)
def test_the_tightest_limit_above_the_process_counts(tmp_path, monkeypatch, files, cores, free):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(quotas, "MOUNT", tmp_path)
    monkeypatch.setattr(quotas, "MEMBERSHIP", tmp_path / "membership")
    assert (quotas.cores(), quotas.free_memory()) == (cores, free)


@pytest.mark.parametrize(("quota", "count"), [(0.5, 1), (2.5, 3), (math.inf, 64)])
def test_threads_keep_to_the_quota(monkeypatch, quota, count):
    monkeypatch.setattr(threads.os, "process_cpu_count", lambda: 64)
    monkeypatch.setattr(threads, "_quota", lambda: quota)
    assert threads.thread_count() == count
