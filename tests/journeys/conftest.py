import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.journeys.desktop import Desktop


@pytest.fixture
def application():
    return Path(__file__).parents[2] / "dist" / "boundarylab" / "boundarylab"


@pytest.fixture
def environment(tmp_path):
    """A new user's: no settings, and nothing that leads to the checkout or its Python."""
    home = tmp_path / "home"
    home.mkdir(mode=0o700)
    return {
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home),
        "PATH": "/usr/bin:/bin",
        "LANG": "C.UTF-8",
    }


@pytest.fixture
def boundarylab(application, environment):
    def run(*arguments):
        return subprocess.run(
            [application, *arguments],
            env=environment,
            cwd=environment["HOME"],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            timeout=60,
            check=True,
        ).stdout

    return run


@pytest.fixture
def desktop(environment):
    with Desktop(environment) as desktop:
        desktop.log_in()
        yield desktop


@pytest.fixture
def students():
    """Synthetic. The classes overlap, and the features differ in scale and are correlated."""
    random = np.random.default_rng(0)
    hours = random.uniform(1, 12, 40).round(1)
    score = (30 + 3 * hours + random.normal(0, 12, 40)).round(1)
    passed = 0.4 * hours + 0.05 * score + random.logistic(size=40) > 4.5
    return pd.DataFrame({"hours": hours, "score": score, "passed": np.where(passed, "yes", "no")})
