import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def known():
    """Answers from R's cluster package and from SciPy."""
    return json.loads(Path(__file__).with_name("known_answers.json").read_text())
