"""Baselines and inconclusive runs in CTest and pytest."""
import sys

from harness import CLPERSONA, PROGRAMS, SOURCE, run

APP = PROGRAMS / "assumptions"
PROJECT = f"""
cmake_minimum_required(VERSION 3.20)
project(demo NONE)
enable_testing()
add_executable(clpersona::clpersona IMPORTED)
set_target_properties(clpersona::clpersona PROPERTIES IMPORTED_LOCATION {CLPERSONA})
include({SOURCE}/testkit/AddPersonaTest.cmake)
foreach(step leak need-half)
  clpersona_add_test(NAME ${{step}} COMMAND sh -c "{APP} open ${{step}} $MORE close"
    PERSONAS nvidia-h100 intel-iris-xe BASELINE known.txt OPTIONS --deny all)
endforeach()
clpersona_add_test(NAME gap COMMAND {APP} open use-video-instruction exit-1 PERSONAS nvidia-h100
  OPTIONS --execute --inconclusive skip)
"""


def test_ctest(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build")
    ctest = ("ctest", "--test-dir", tmp_path / "build", "-j4")
    run(*ctest, status=8)
    run(*ctest, env={"CLPERSONA_WRITE_BASELINE": "1"})
    assert "[nvidia-h100 need-half]" in (tmp_path / "known.txt").read_text()
    assert "gap.nvidia-h100 (Skipped)" in run(*ctest).stdout
    assert "3 tests failed" in run(*ctest, env={"MORE": "leak"}, status=8).stdout


TESTS = f"""
import os
import subprocess
import pytest

def app(*steps):
    subprocess.run(["{APP}", "open", *steps, *os.environ.get("MORE", "").split(), "close"],
                   check=True)

@pytest.mark.personas("nvidia-h100", "intel-iris-xe", options=["--deny", "all"])
def test_probe():
    app(os.environ.get("PROBE", "read-past-the-end"), "need-half")

@pytest.mark.personas("pocl", options=["--deny", "all"])
@pytest.mark.parametrize("code", ["i", "I"])
def test_type(code):
    app(*["leak"] * code.islower())

@pytest.mark.personas("pocl")
def test_crash():
    os.abort()

@pytest.mark.personas("nvidia-h100", options=["--execute"])
def test_gap():
    app("use-video-instruction", "exit-1")
"""


def test_pytest(tmp_path):
    (tmp_path / "test_it.py").write_text(TESTS)

    def pytest(*options, status=0, **env):
        return run(sys.executable, "-B", "-m", "pytest", "-p", "pytest_clpersona", *options,
                   cwd=tmp_path, status=status,
                   env={"PYTHONPATH": str(SOURCE / "testkit/python"),
                        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                        "CLPERSONA_COMMAND": str(CLPERSONA), **env}).stdout
    assert "1 skipped" in pytest("-k", "gap", "--clpersona-inconclusive=skip")
    pytest("-k", "not gap", "--clpersona-write-baseline=known.txt")
    assert "[pocl test_it.py::test_crash]\nfails signal 6" in (tmp_path / "known.txt").read_text()
    known = "--clpersona-baseline=known.txt"
    assert "[pocl test_it.py::test_type[i]]\nleaks" in (tmp_path / "known.txt").read_text()
    assert "3 passed, 1 deselected, 2 xfailed" in pytest("-k", "not gap", known)
    assert "clCreateSubBuffer" in pytest("-k", "probe and intel", known, MORE="misalign", status=1)
    assert "no longer occurs" in pytest("-k", "probe and intel", known, PROBE="need-half")
