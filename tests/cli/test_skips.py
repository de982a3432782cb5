"""In CI, common_fixtures.py turns a skipped test into a failure."""
import shutil
import sys
from pathlib import Path

import pytest

from harness import run


def run_pytest(folder, source, ci):
    shutil.copy(Path(__file__).with_name("common_fixtures.py"), folder / "conftest.py")
    (folder / "test_it.py").write_text(f"import pytest\n{source}\n")
    (folder / "test_other.py").write_text("def test_passes(): pass\n")
    return run(sys.executable, "-B", "-m", "pytest", cwd=folder, env={"CI": ci}, status=None)


@pytest.mark.parametrize("source", [
    "def test(): pytest.skip('no tool')",
    "def test(): pytest.xfail('no tool')",
    "@pytest.mark.skipif(True, reason='no tool')\ndef test(): pass",
    "pytest.importorskip('no_such_module', reason='no tool')",
], ids=["call", "xfail", "mark", "module"])
def test_a_skip_fails_in_ci_only(source, tmp_path):
    assert run_pytest(tmp_path, source, ci="").returncode == 0
    result = run_pytest(tmp_path, source, ci="true")
    assert result.returncode != 0 and "CI allows no test to be skipped" in result.stdout


def test_a_test_that_needs_the_shared_folder_may_skip(tmp_path):
    result = run_pytest(tmp_path, "def test(): pytest.skip('needs ../shared/x')", ci="true")
    assert result.returncode == 0 and "1 passed, 1 skipped" in result.stdout
