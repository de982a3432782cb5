"""The matrix groups its failures by cause."""
import re

import pytest

from harness import CLPERSONA, PROGRAMS, catalogue, clpersona, run

APP = PROGRAMS / "assumptions"


def groups(*arguments):
    table = clpersona("matrix", *arguments, status=1).stdout
    return re.findall(r"^Failed on .*\n(?:  .*\n)+", table, re.MULTILINE)


@pytest.mark.parametrize("where", ["core", "platforms > 0"])
@pytest.mark.parametrize("opening", ["choose", "open"])
def test_a_plain_test_of_an_extension_names_it_alone(where, opening):
    found = groups("--where", where, "--", APP, opening, "need-half-silently")
    assert re.findall(r"^    (.*)", found[0], re.MULTILINE) == [
        "CL_DEVICE_EXTENSIONS lacks cl_khr_fp16"]
    assert all("found no device" in group for group in found[1:])


def test_an_empty_first_platform_is_a_cause_of_its_own():
    (group,) = groups("--where", "platforms > 1", "--", APP, "choose")
    assert "the number of devices on the first platform is at most 0" in group
    assert "CL_" not in group


def test_two_causes_with_one_exit_status_are_two_groups():
    found = groups("--where", "core", "--", APP, "choose", "need-half", "need-local-memory")
    (half,) = [group for group in found if "half precision" in group]
    (tile,) = [group for group in found if "a tile" in group]
    assert "lacks cl_khr_fp16" in half and "LOCAL_MEM_SIZE" not in half
    assert "CL_DEVICE_LOCAL_MEM_SIZE is at most 32768" in tile and "fp16" not in tile
    assert all(len(group.splitlines()) <= 7 for group in found)


def test_a_probe_that_passing_personas_make_too_is_not_the_cause():
    (group,) = groups("-pnvidia-h100", "-pintel-iris-xe", "--", APP, "open", "read-into-null",
                      "need-half")
    assert "half precision" in group and "clEnqueueReadBuffer" not in group


def test_the_printed_explain_command_finds_the_cause(tmp_path):
    profile = tmp_path / "it's ours.json"
    profile.write_text('{"extends": "nvidia-h100"}')
    (group,) = groups("-p", profile, "-pintel-iris-xe", "--deny=rejected", "--execute", "--", "sh",
                      "-c", '"$0" open need-half', APP)
    command = group.splitlines()[-1]
    assert "--execute --deny rejected --" in command
    assert "cl_khr_fp16" in run("sh", "-c", command.replace("clpersona", str(CLPERSONA), 1)).stdout


def test_one_cause_everywhere_is_one_group_with_nothing_to_compare():
    (group,) = groups("--where", "core", "--", "false")
    assert f"and {len(catalogue('core')) - 6} more" in group and "explain" not in group


def test_a_pass_without_a_device_is_nothing_to_compare_with():
    (group,) = groups("-pmachine-empty-first-platform", "-ppocl", "--", "sh", "-c",
                      '! "$0" open', APP)
    assert "sets them apart" not in group and "explain" not in group


def test_a_build_error_is_set_against_what_the_source_tests_and_not_other_queries():
    source = "#ifndef cl_khr_fp16\n#error no\n#endif\nkernel void k(global int* x) {}"
    (group,) = groups("-pnvidia-h100", "-pintel-iris-xe", "--", "sh", "-c",
                      'clinfo >/dev/null; exec "$0" "$1"', PROGRAMS / "run_kernel", source)
    differences = re.findall(r"^    (.*)", group.split("clpersona explain")[0], re.MULTILINE)
    assert differences and all("cl_khr_fp16" in line for line in differences)


def test_colour_codes_are_left_out_of_a_cause():
    (group,) = groups("-ppocl", "--", "sh", "-c", r"printf '\033[31mred\033[0m\n'; false")
    assert 'after "red"' in group
