"""Threads that build and launch at the same time get true results. The sanitizers run this too."""
import pytest

from harness import PROGRAMS, clpersona, only_driver, under

COMMAND = (PROGRAMS / "thread_test", "--check-results")


@pytest.mark.parametrize("flags", [[], ["--strict"]])
@pytest.mark.parametrize("option", ["--execute", "--execute=pocl"])
def test_executed(option, flags):
    under("intel-cpu", *COMMAND, flags=[option, "--deny", "unmodelled,kernel,leaks", *flags])


def test_recorded_and_replayed(tmp_path):
    recording = tmp_path / "app.json"
    clpersona("record", "--quick", "-o", recording, "--results", "--", *COMMAND,
              env=only_driver("pocl", tmp_path))
    under(recording, *COMMAND, env={"CLPERSONA_CLANG": "/none"})


def test_the_check_fails_when_kernels_do_not_run():
    assert "result == word" in under("intel-cpu", *COMMAND, status=1).stderr


def test_callbacks_beside_the_caller():
    scenarios = ("lock-set", "lock-native", "past-callback", "past-native", "endless")
    result = under("pocl", PROGRAMS / "callback_threads", *scenarios, flags=["--deny", "leaks"])
    assert result.stdout.split() == ["done"] * 4 + ["stopped"]
