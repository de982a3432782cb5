"""A recording is never lost or harmed, and recording never harms the application."""
import json
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest

from harness import PROGRAMS, SAMPLES, clpersona, copy_recording, only_driver, under

GUEST = PROGRAMS / "recorded_guest"
CALLBACKS = PROGRAMS / "callbacks"
INCOMPLETE = "the recording is incomplete"


def record(path, *command, driver="pocl", env=None, flags=("--results",), **options):
    # A capture that is kept stays in TMPDIR. The tests share PoCL's cache, to save time.
    variables = {**only_driver(driver, path.parent), "TMPDIR": str(path.parent),
                 "POCL_CACHE_DIR": str(path.parents[1] / "pocl"), **(env or {})}
    return clpersona("record", "--quick", "-o", path, *flags, "--", *command, env=variables,
                     timeout=120, **options)


def replay(path, *command, **options):
    return under(path, *command, env={"CLPERSONA_CLANG": "/none"}, timeout=120, **options)


def replays(path, addend):
    """Whether the profile has the guest's `add`. It must never have a wrong sum."""
    result = replay(path, GUEST, "add", addend, status=None)
    assert result.stdout in ("", f"{addend}\n")
    return result.returncode == 0


def results_in(folder):
    return sorted(path.name for path in folder.glob("*.results"))


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    path = tmp_path_factory.mktemp("first") / "app.json"
    record(path, GUEST, "add", 1)
    return path


@pytest.fixture
def app(first, tmp_path):
    """A recording of `add 1`."""
    return copy_recording(first, tmp_path)


def test_a_renamed_profile_keeps_its_results(app):
    old = app.rename(app.with_name("old.json"))
    record(app, GUEST, "add", 2)
    assert replays(old, 1) and replays(app, 2) and not replays(app, 1)


def test_unrelated_files_and_names_that_others_use_are_left_alone(app):
    app.with_suffix(".results").write_text("the user's notes")
    app.with_name("app-2.results").symlink_to("nowhere")
    app.with_name("other.json").write_text(app.read_text().replace("app.results", "app-3.results"))
    app.unlink()
    record(app, GUEST, "add", 2)
    assert app.with_suffix(".results").read_text() == "the user's notes"
    assert '"app-4.results"' in app.read_text() and replays(app, 2)


def test_results_are_extended_in_place_until_a_copy_shares_them(app):
    record(app, GUEST, "add", 2)
    assert results_in(app.parent) == ["app.results"]
    copy = shutil.copy(app, app.with_name("copy.json"))
    shared = app.with_suffix(".results").read_bytes()
    record(app, GUEST, "add", 3)
    assert app.with_suffix(".results").read_bytes() == shared
    assert replays(copy, 2) and replays(app, 2) and replays(app, 3)


def test_a_profile_in_another_folder_keeps_results_that_a_later_run_replaces(tmp_path):
    path, far = tmp_path / "app.json", tmp_path / "far" / "app.json"
    earlier = record(path, PROGRAMS / "addresses").stdout
    far.parent.mkdir()
    far.write_text(path.read_text().replace('"app.results"', '"../app.results"'))
    later = record(path, PROGRAMS / "addresses").stdout
    assert replay(far, PROGRAMS / "addresses").stdout == earlier
    assert replay(path, PROGRAMS / "addresses").stdout == later


def test_recording_only_the_machine_keeps_the_application(app):
    record(app, flags=())
    assert replays(app, 1)
    assert "holds an application" in record(app, flags=(), driver="rusticl", status=1).stderr
    assert "is for a profile's results" in record(app.with_name("new.results"), flags=(),
                                                  status=1).stderr


def test_no_other_output_replaces_a_recording(app):
    report = SAMPLES / "amd-clinfo.txt"
    app.write_text(json.dumps(json.loads(app.read_text()), separators=(",", ":")))
    for path in (app, app.with_suffix(".results")):
        for arguments in (["import", report, "-o", path], ["env", "-p", "pocl", "--trace", path],
                          *(["run", "-p", "pocl", option, path, "--", "true"]
                            for option in ("--trace", "--report")),
                          *(["matrix", "-p", "pocl", option, path, "--", "true"]
                            for option in ("--junit", "--markdown"))):
            before = path.read_bytes()
            assert "choose another name" in clpersona(*arguments, status=None).stderr
            assert path.read_bytes() == before


def test_a_symbolic_link_finds_and_extends_what_its_target_refers_to(app):
    elsewhere = app.parent / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "app.results").write_text("unrelated")
    app.with_name("child.json").write_text('{"extends": "app.json"}')
    for name in ("app.json", "child.json"):
        (elsewhere / f"to-{name}").symlink_to(f"../{name}")
        assert replays(elsewhere / f"to-{name}", 1)
    record(elsewhere / "to-app.json", GUEST, "add", 2)
    assert (elsewhere / "to-app.json").is_symlink() and replays(app, 2)


def test_links_into_a_store_of_hashed_names_find_each_other(app):
    store = app.parent / "store"
    store.mkdir()
    for number, path in enumerate((app, app.with_suffix(".results"))):
        path.symlink_to(path.rename(store / str(number)))
    assert replays(app, 1)


@pytest.mark.parametrize("name", ["missing/app.json", "link.json", "n" * 250 + ".json"])
def test_an_unwritable_destination_is_found_before_the_application_runs(tmp_path, name):
    (tmp_path / "link.json").symlink_to("missing/app.json")
    result = clpersona("record", "--quick", "-o", tmp_path / name, "--", "echo", "ran", status=1)
    assert "cannot write" in result.stderr and result.stdout == ""


def test_a_capture_that_cannot_be_written_is_kept_and_can_be_saved_later(tmp_path):
    path = tmp_path / "app.json"
    result = record(path, "sh", "-c", 'mkdir "$0" && exec "$@"', path, GUEST, "add", 5, status=1)
    assert results_in(tmp_path) == []
    path.rmdir()
    clpersona("record", "-o", path, "--resume", re.search(r"--resume (.*)", result.stderr)[1],
              env={"OCL_ICD_VENDORS": str(tmp_path / "none")})
    assert results_in(tmp_path) == ["app.results"] and replays(path, 5)


def test_results_past_the_limit_keep_what_fitted(tmp_path):
    path = tmp_path / "app.json"
    real = record(path, GUEST, "noise", 8, "add", 2, status=1)
    assert INCOMPLETE in real.stderr and "limit of 512 MiB" in real.stderr
    replayed = replay(path, GUEST, "noise", 8, status=3)
    assert replayed.stdout.split() == real.stdout.split()[:7]
    assert "has no recorded results" in replayed.stderr and replays(path, 2)
    path.with_suffix(".results").unlink()


def test_programs_past_the_limit_of_a_profile_keep_what_fitted(app):
    profile = json.loads(app.read_text())
    profile["description"] = "d" * ((16 << 20) - len(app.read_text()) - 20000)
    app.write_text(json.dumps(profile))
    result = record(app, GUEST, "add", 2, "kernels", 100, "add", 3, status=1)
    assert "some programs did not fit" in result.stderr
    assert replay(app, GUEST, "add", 1, "add", 2, "add", 3).stdout == "1\n2\n3\n"


@pytest.mark.parametrize("step, number", [("raise", signal.SIGKILL),
                                          ("signal_parent", signal.SIGTERM)])
def test_an_application_that_is_killed_keeps_what_it_did(app, step, number):
    result = record(app, GUEST, "add", 2, step, int(number), status=128 + number)
    assert f"ended with signal {number:d}" in result.stderr and replays(app, 2)


@pytest.mark.parametrize("trouble, cause", [
    (("descriptors", 64), "Too many open files"), (("file_size", 0), "File too large"),
    (("user", 65534), "Permission denied"), (("linger", 10), "still running")])
def test_a_process_that_may_have_lost_data_fails_the_recording(app, trouble, cause):
    restore = 'chmod 700 "$CLPERSONA_CAPTURE"'
    result = record(app, "sh", "-c", f'"$@" || echo failed; {restore}', "sh", GUEST, "add", 2,
                    *trouble, "again", 10, status=1)
    assert result.stdout == "2\n12\n"
    assert INCOMPLETE in result.stderr and cause in result.stderr and replays(app, 2)


def test_a_full_disk_fails_the_recording(app):
    script = 'ln -s /dev/full "$CLPERSONA_CAPTURE/events" && exec "$@"'
    result = record(app, "sh", "-c", script, "sh", GUEST, "add", 2, status=1)
    assert result.stdout == "2\n" and "No space left on device" in result.stderr
    assert replays(app, 1) and not replays(app, 2)


def test_a_loss_is_known_without_shared_memory(app):
    result = record(app, "env", "-u", "CLPERSONA_CAPTURE_TALLY", GUEST, "add", 2, "descriptors", 64,
                    "again", 10, status=1)
    assert INCOMPLETE in result.stderr


def test_closed_standard_descriptors_stay_closed_and_spoil_nothing(app):
    record(app, GUEST, "add", 2, "closed", 200)
    assert replay(app, GUEST, "add", 2, "again", 200).stdout == "2\n202\n"


def test_a_cancelled_thread_finishes_its_record(app):
    assert record(app, GUEST, "add", 2, "cancel", 5).stdout == "2\n7\n"
    assert replay(app, GUEST, "add", 2, "again", 5).stdout == "2\n7\n"


@pytest.mark.parametrize("steps", [("fork", 100), ("exit_from_handler", 20000)])
def test_the_layer_leaves_no_lock_held(app, steps):
    record(app, GUEST, "add", 2, *steps)
    assert replays(app, 2)


def test_each_of_many_kernels_is_found_by_its_name(app):
    assert record(app, GUEST, "kernels", 60).stdout == "30\n59\n"
    assert replay(app, GUEST, "kernels", 60).stdout == "30\n59\n"


def test_the_layer_is_named_in_the_variables_of_old_and_new_loaders(app):
    script = 'echo "$OPENCL_LAYERS $OCL_ICD_LAYERS"; exec "$@"'
    inherited = {"OPENCL_LAYERS": "other.so", "OCL_ICD_LAYERS": "other.so"}
    shown = record(app, "sh", "-c", script, "sh", GUEST, "add", 2, env=inherited).stdout.split()
    assert [Path(name).name for name in shown[:2]] == ["libclpersona_layer.so"] * 2


@pytest.mark.parametrize("inherited", [
    {"OCL_ICD_DEFAULT_PLATFORM": "1"},
    {"OCL_ICD_FILENAMES": "absent.so", "OCL_ICD_VENDORS": "libpocl.so.2"},
    {"OCL_ICD_FILENAMES": "absent.so", "OCL_ICD_VENDORS": "",
     "OPENCL_VENDOR_PATH": "vendors-pocl"}])
def test_inherited_loader_variables_do_not_spoil_a_recording(tmp_path, inherited):
    path = tmp_path / "app.json"
    record(path, GUEST, "add", 2, env=inherited, cwd=tmp_path)
    assert len(json.loads(path.read_text())["platforms"]) == 1 and replays(path, 2)


def stepped(count):
    """The numbers of callbacks.c after this many launches."""
    numbers = [0] * 4
    for _ in range(count):
        numbers = [(number * 3 + item + 1) % 2**32 for item, number in enumerate(numbers)]
    return " ".join(map(str, numbers)) + "\n"


SCENARIOS = {
    "chain 2000": "2000 steps\n", "buffers": "flags 1\n", "launch 200": stepped(200),
    "mutex": stepped(1), "held": stepped(3), "queues 50": stepped(50), "released": "type 11F0\n",
    "build": stepped(1), "destructor": stepped(1), "native": stepped(1), "svm_free": stepped(1)}


@pytest.mark.parametrize("threads", ["1", "4"])
@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
def test_programs_that_callbacks_drive_finish_and_replay(tmp_path, driver, threads):
    path = tmp_path / "app.json"
    scenarios = [name for name in SCENARIOS
                 if driver == "pocl" or name not in ("native", "svm_free")]
    each = ["sh", "-ec", 'for scenario; do timeout 60 "$0" $scenario; done', CALLBACKS]
    real = record(path, *each, *scenarios, driver=driver,
                  env={"POCL_MAX_PTHREAD_COUNT": threads, "LP_NUM_THREADS": threads})
    assert real.stdout == "".join(SCENARIOS[name] for name in scenarios)
    assert "note:" not in real.stderr
    assert replay(path, *each, *scenarios).stdout == real.stdout


@pytest.mark.parametrize("option", ["--execute", "--execute=pocl"])
@pytest.mark.parametrize("persona", ["pocl", "nvidia-h100"])
def test_programs_that_callbacks_drive_finish_on_a_persona(persona, option):
    for scenario, output in SCENARIOS.items():
        if (persona, scenario) != ("nvidia-h100", "native"):
            assert under(persona, CALLBACKS, *scenario.split(), flags=[option],
                         timeout=60).stdout == output


@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
def test_a_launch_that_its_user_event_fails_fails_as_without_the_layer(tmp_path, driver):
    result = record(tmp_path / "app.json", CALLBACKS, "abandoned", driver=driver)
    assert result.stdout == "-14\n" and "launches with results: 0" in result.stderr


ENDS_AFTER_A_WRITE = """
import os, numpy, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
unset = cl.UserEvent(context)
host = numpy.zeros(1, numpy.int32)
result, spare = (cl.Buffer(context, cl.mem_flags.READ_WRITE, 4) for _ in range(2))
cl.Program(context, "kernel void k(global int* x) { *x = 7; }").build().k(queue, (1,), None, result)
reading = cl.enqueue_copy(queue, host, result, is_blocking=False)
cl.enqueue_copy(queue, spare, numpy.zeros(1, numpy.int32))
print(host[0], flush=True)
os._exit(0)
"""


def test_a_launch_that_only_a_blocking_write_has_waited_for_is_recorded(tmp_path):
    command = (sys.executable, "-c", ENDS_AFTER_A_WRITE)
    assert record(tmp_path / "app.json", *command, driver="rusticl").stdout == "7\n"
    assert replay(tmp_path / "app.json", *command).stdout == "7\n"
