import shutil
from pathlib import Path

import pytest

from tests.runtime.parity import check_every_kernel

SPARK_TESTS = Path(__file__).parent / "spark"


def pytest_addoption(parser):
    parser.addoption(
        "--check-kernels",
        action="store_true",
        help="compile every kernel, and compare it with itself interpreted",
    )


def pytest_configure(config):
    if config.getoption("--check-kernels"):
        check_every_kernel(pytest.MonkeyPatch())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SPARK_TESTS in item.path.parents:
            item.add_marker(pytest.mark.spark)


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or pytest.fail("These tests need chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium):
    """A page of a laptop's size. A script that fails or is blocked, in any tab, fails the test."""
    faults = []
    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        yield context.new_page()
    assert faults == []
