import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest


@pytest.fixture
def noise():
    """Makes arrays of every value of their dtype, or from 0 to 1 for floats."""
    random = np.random.default_rng(1)

    def make(*shape, dtype=np.uint8):
        if np.issubdtype(dtype, np.floating):
            return random.random(shape).astype(dtype)
        return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, True)

    return make


@pytest.fixture
def gap():
    """The largest difference of two arrays of one shape."""

    def measure(a, b):
        a, b = np.asarray(a, float), np.asarray(b, float)
        assert a.shape == b.shape
        return np.abs(a - b).max()

    return measure


@pytest.fixture
def script(tmp_path):
    """Runs a program in a new interpreter, which must end cleanly. Gives what it printed."""

    def run(text, **variables):
        path = tmp_path / "program.py"
        path.write_text("import clframe\nimport numpy as np\n" + textwrap.dedent(text))
        environment = {name: value for name, value in (os.environ | variables).items() if value}
        done = subprocess.run(
            [sys.executable, path], env=environment, capture_output=True, text=True, timeout=200
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run
