import os
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, settings
from support import SHARED

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", "60")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_tiktoken_cache = tempfile.TemporaryDirectory()
os.environ["TIKTOKEN_CACHE_DIR"] = _tiktoken_cache.name
for _ranks in (SHARED / "tiktoken-cache").glob("*"):
    shutil.copyfile(_ranks, f"{_tiktoken_cache.name}/{_ranks.name}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI. {report.longrepr[2]}"
    return report


def pytest_unconfigure():
    _tiktoken_cache.cleanup()
