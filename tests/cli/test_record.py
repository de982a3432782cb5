"""`record` where it is hard: with no driver, or one that crashes, hangs or tells too much."""
import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import CLPERSONA, PROGRAMS, clpersona, only_driver, under

UNRULY = PROGRAMS / "libunruly_driver.so"
PRECIOUS = "last year's recording\n"


def record_unruly(faults, *options, **keywords):
    return clpersona("record", "--icd", UNRULY, "--time-limit", "1", *options,
                     env={"UNRULY_DRIVER": faults}, **keywords)


def first_device(result):
    return json.loads(result.stdout)["platforms"][0]["devices"][0]


@pytest.fixture
def existing(tmp_path):
    """A file that a failed recording must leave as it is, with nothing new beside it."""
    path = tmp_path / "out" / "lab.json"
    path.parent.mkdir()
    path.write_text(PRECIOUS)
    yield path
    assert path.read_text() == PRECIOUS
    assert os.listdir(path.parent) == ["lab.json"]


def test_no_driver_is_said_and_nothing_is_written(tmp_path, existing):
    (tmp_path / "vendors").mkdir()
    for output in (existing, existing.with_name("new.json")):
        result = clpersona("record", "-o", output, env={"OCL_ICD_VENDORS": f"{tmp_path}/vendors/"},
                           status=1)
        assert "no OpenCL driver is installed" in result.stderr


@pytest.mark.parametrize("library, cause", [("/nowhere/libcl.so", "/nowhere/libcl.so"),
                                            ("libm.so.6", "not an OpenCL driver")])
def test_a_library_that_is_no_driver_is_named(existing, library, cause):
    assert cause in clpersona("record", "--icd", library, "-o", existing, status=1).stderr


def test_a_driver_that_dies_as_it_starts_harms_no_file(existing):
    assert "crashed as it started" in record_unruly("crash:start", "-o", existing, status=1).stderr


def test_an_output_that_cannot_be_written_is_refused_before_any_driver_starts(tmp_path):
    output = tmp_path / "no such folder" / "lab.json"
    assert str(output) in record_unruly("hang:start", "-o", output, status=1, timeout=5).stderr


def test_one_dying_driver_does_not_cost_the_others(tmp_path):
    env = only_driver("oclgrind", tmp_path)
    (Path(env["OCL_ICD_VENDORS"]) / "unruly.icd").write_text(f"{UNRULY}\n")
    result = clpersona("record", "--quick", env={**env, "UNRULY_DRIVER": "crash:start"})
    profile = json.loads(result.stdout)
    assert [each["info"]["CL_PLATFORM_NAME"] for each in profile["platforms"]] == ["Oclgrind"]
    assert "unruly.icd crashed" in profile["origin"]["notes"][0]


def test_a_crash_or_hang_costs_one_answer(tmp_path):
    calm = first_device(record_unruly("", "--quick"))["info"]
    result = record_unruly("crash:0x101F hang:0x7001", "--quick")
    info = first_device(result)["info"]
    assert "crashed" in json.dumps(info.pop("CL_DEVICE_GLOBAL_MEM_SIZE"))
    assert "hung" in json.dumps(info.pop("0x7001"))
    del calm["CL_DEVICE_GLOBAL_MEM_SIZE"], calm["0x7001"]
    assert info == calm
    assert "2 lost to a crash or hang" in result.stderr

    (tmp_path / "lab.json").write_text(result.stdout)
    replay = under(tmp_path / "lab.json", PROGRAMS / "dump_answers")
    assert "crashes when it is asked for CL_DEVICE_GLOBAL_MEM_SIZE" in replay.stderr


@pytest.mark.parametrize("fault, outcome", [("crash", "crashes"), ("hang", "hangs")])
def test_a_crash_or_hang_in_a_probe_is_its_outcome(fault, outcome):
    conduct = first_device(record_unruly(f"{fault}:buffer"))["conduct"]
    assert conduct["buffer_zero_size"] == outcome
    assert conduct["mem_unknown_flag"] == "CL_OUT_OF_HOST_MEMORY"


def test_quick_runs_no_probe():
    assert "conduct" not in first_device(record_unruly("hang:buffer", "--quick"))


def test_odd_answers_are_kept_and_addresses_are_not():
    info = first_device(record_unruly("", "--quick"))["info"]
    assert info["0x7001"] == {"bytes": b"odd".hex()}
    assert info["0x7002"]["bytes"] == "00" * 8 and "address" in info["0x7002"]["inferred"]
    assert info["0x7003"] == {"error": "CL_OUT_OF_RESOURCES"}
    assert info["CL_DEVICE_NAME"] == {"bytes": b"Unruly \xff device\0".hex()}


def test_identifiers_are_replaced_unless_they_are_wanted():
    real = b"a real card's id".hex()
    first, second = (record_unruly("", "--quick") for _ in range(2))
    assert real not in first.stdout
    assert first_device(first)["info"]["CL_DEVICE_UUID"]["inferred"] == "stand-in"
    assert first_device(first) == first_device(second)
    assert real in record_unruly("", "--quick", "--keep-ids").stdout


def test_platforms_keep_their_order_and_may_have_no_device(tmp_path):
    path = tmp_path / "lab.json"
    clpersona("record", "--quick", "-o", path, "--icd", UNRULY, "--icd", "libpocl.so.2",
              env={"UNRULY_DRIVER": "no-device"})
    listing = under(path, "clinfo", "-l").stdout.splitlines()
    assert listing[:2] == ["Platform #0: Unruly", "Platform #1: Portable Computing Language"]
    assert len(listing) == 3


def test_progress_shows_on_a_terminal_only():
    assert "\r" not in record_unruly("", "--quick").stderr
    ours, theirs = pty.openpty()
    subprocess.run([CLPERSONA, "record", "--quick", "--icd", UNRULY, "--time-limit", "1"],
                   env={**os.environ, "UNRULY_DRIVER": "hang:0x7001"}, stdout=subprocess.DEVNULL,
                   stderr=theirs, check=True)
    assert b"\rplatform 0, device 0: queries" in os.read(ours, 65536)


def test_ctrl_c_leaves_no_worker_and_no_file(existing):
    process = subprocess.Popen([CLPERSONA, "record", "--icd", UNRULY, "-o", existing],
                               env={**os.environ, "UNRULY_DRIVER": "hang:start"})
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    while not children.read_text():
        time.sleep(0.01)
    status = Path(f"/proc/{children.read_text().split()[0]}/status")
    process.send_signal(signal.SIGINT)
    assert process.wait(10) == -signal.SIGINT
    time.sleep(0.2)
    assert not status.exists() or "zombie" in status.read_text()
