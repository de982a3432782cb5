"""Tests of the HTML pages, in headless Chromium."""
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

from browser import Browser  # noqa: E402
from common_fixtures import (private_environment, pytest_make_collect_report,  # noqa: E402, F401
                             pytest_runtest_makereport)


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("chromium"))
    yield started
    started.driver.quit()


@pytest.fixture
def browser(chromium):
    """A test fails if its pages log an error, or request anything outside their own folder."""
    chromium.driver.get("about:blank")
    chromium.emulate()
    yield chromium
    assert chromium.complaints() == []
