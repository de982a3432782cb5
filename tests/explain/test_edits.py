"""--set and --without reach everything in which two personas can differ."""
import json

import pytest

from harness import clpersona, under


def shown(persona, *edits, without=()):
    flags = [f"--set={edit}" for edit in edits] + [f"--without={name}" for name in without]
    return json.loads(clpersona("show", persona, "--json", *flags).stdout)


def device(persona, *edits):
    return shown(persona, *edits)["platforms"][0]["devices"][0]


def value(entry):
    return entry["value"] if isinstance(entry, dict) else entry


def fact(name, persona, *edits):
    return value(device(persona, *edits)["compiler"][name])


def formats(edited):
    return {(kind, access): each.get("formats", each.get("error"))
            for each in edited["image_formats"]["lists"]
            for kind in each["types"] for access in each["access"]}


def test_compiler_facts_of_each_kind():
    edits = ["kernel_sub_group_size=16", "local_array_limit=64KiB", "half_needs_pragma=no",
             "default_language=cl2.0", "refuses_blocks=CL2.0, cl3.0", "log_success= fine"]
    compiler = device("nvidia-h100", *edits)["compiler"]
    assert [value(compiler[edit.split("=")[0]]) for edit in edits] == [
        16, 65536, False, "CL2.0", ["CL2.0", "CL3.0"], " fine"]
    assert "options" not in device("nvidia-h100", "options=default")["compiler"]


def test_a_list_that_the_profile_lacks_starts_from_what_is_inferred():
    assert "macros" not in device("minimum-3.0").get("compiler", {})
    assert fact("macros", "minimum-3.0", "CL_DEVICE_EXTENSIONS+=cl_nv_compiler_options",
                "macros+=A") == ["__NV_CL_C_VERSION=120", "A=1"]


def test_lists_gain_and_lose_items():
    before = fact("options", "nvidia-h100")
    assert fact("options", "nvidia-h100", "options-=-cl-nv-verbose", "options+=-O3,-U") == [
        *(option for option in before if option != "-cl-nv-verbose"), "-O3"]
    info = device("nvidia-h100", "CL_DEVICE_EXTENSIONS-=cl_khr_fp64",
                  "CL_DEVICE_SINGLE_FP_CONFIG-=CL_FP_DENORM",
                  "CL_DEVICE_OPENCL_C_ALL_VERSIONS-=OpenCL C 1.1.0")["info"]
    assert "cl_khr_fp64" not in value(info["CL_DEVICE_EXTENSIONS"])
    assert value(info["CL_DEVICE_DOUBLE_FP_CONFIG"]) == []
    assert {"CL_FP_DENORM", "CL_FP_FMA"} & set(value(info["CL_DEVICE_SINGLE_FP_CONFIG"])) == {
        "CL_FP_FMA"}
    assert value(info["CL_DEVICE_OPENCL_C_ALL_VERSIONS"]) == [
        f"OpenCL C {version}.0" for version in ("1.0", "1.2", "3.0")]


@pytest.mark.parametrize("edit, expected", [("macros-=__NV_CL_C_VERSION", []), (
    "macros+=__NV_CL_C_VERSION=7", [("macros", "__NV_CL_C_VERSION=7")])])
def test_a_macro_changes_in_every_language(edit, expected):
    assert [(name, entry) for name, entries in device("nvidia-h100", edit)["compiler"].items()
            if name.startswith("macros") for entry in value(entries)
            if "__NV_CL_C_VERSION" in entry] == expected


def test_image_formats():
    gone, one = "CL_RGBA CL_FLOAT", ("CL_MEM_OBJECT_IMAGE2D", "CL_MEM_READ_ONLY")
    before = formats(device("nvidia-h100"))
    assert gone in before[one]
    assert not any(gone in each for each in formats(
        device("nvidia-h100", f"image_formats-={gone}")).values())
    assert formats(device("nvidia-h100", f"image_formats@{one[1]}@{one[0]}+=CL_RGB CL_FLOAT")) == {
        **before, one: [*before[one], "CL_RGB CL_FLOAT"]}


def test_conduct_can_be_forgotten():
    assert "buffer_over_max_alloc" in device("nvidia-h100")["conduct"]
    assert not [name for name in device("nvidia-h100", "buffer_over_max_alloc=default")["conduct"]
                if name.split("@")[0] == "buffer_over_max_alloc"]


def test_a_defect_can_be_given_to_any_device():
    assert "defects" not in device("pocl")
    assert "clEnqueueFillBuffer" in device("pocl", "nvidia_large_fill=on")["defects"][
        "nvidia_large_fill"]["calls"]
    own = {"summary": "s", "source": "t", "calls": ["clCreateBuffer"],
           "outcome": "CL_INVALID_VALUE"}
    assert device("pocl", f"mine={json.dumps(own)}")["defects"] == {"mine": own}


def test_platform_sections():
    platform = shown("nvidia-h100", "extension_functions=clA,clB", "extension_functions-=clA",
                     "platform_buffers@long_zeroed=true", "buffers@short=CL_SUCCESS",
                     "device_lists@CL_DEVICE_TYPE_DEFAULT=CL_DEVICE_NOT_FOUND")["platforms"][0]
    assert value(platform["extension_functions"]) == ["clB"]
    assert platform["buffers"]["long_zeroed"]
    assert platform["devices"][0]["buffers"]["short"] == "CL_SUCCESS"
    assert platform["device_lists"]["CL_DEVICE_TYPE_DEFAULT"] == {"error": "CL_DEVICE_NOT_FOUND"}


def test_numbers_count_the_rearranged_machine():
    edits = ["2:CL_DEVICE_NAME=Third", "platforms=0,0,0", "0:devices=none", "1:devices=0,0"]
    listed = under("nvidia-h100", "clinfo", "-l", flags=[f"--set={edit}" for edit in edits]).stdout
    assert [line.split(": ")[1].split()[-1] if "Device" in line else "|"
            for line in listed.splitlines()] == ["|", "|", "HBM3", "HBM3", "|", "Third"]
    machine = shown("nvidia-h100", *edits, without=["1:cl_khr_fp64"])
    infos = [each["info"] for platform in machine["platforms"] for each in platform["devices"]]
    assert [value(info["CL_DEVICE_PLATFORM"]) for info in infos] == [1, 1, 2]
    assert len({value(info["CL_DEVICE_UUID"]) for info in infos}) == 3
    assert ["cl_khr_fp64" in value(info["CL_DEVICE_EXTENSIONS"]) for info in infos] == [
        True, False, True]


def test_a_profile_keeps_edits(tmp_path):
    edits = ["platforms=0,0", "1:macros+=A=2", "nvidia_large_fill=off"]
    path = tmp_path / "edited.json"
    path.write_text(json.dumps({"extends": "nvidia-h100", "without": ["1:cl_khr_fp64"],
                                "set": edits}))
    assert shown(path)["platforms"] == shown("nvidia-h100", *edits,
                                             without=["1:cl_khr_fp64"])["platforms"]
    path.write_text(json.dumps({"extends": "nvidia-h100", "set": ["optoins=-g"]}))
    errors = clpersona("show", path, status=1).stderr
    assert "edited.json" in errors and "$.set" in errors and "did you mean options" in errors


def test_a_profile_cannot_fill_the_memory_with_copies(tmp_path):
    path = tmp_path / "copies.json"
    path.write_text(json.dumps({"extends": "minimum-3.0", "set": [
        "devices=" + "0," * 64, "CL_DEVICE_NAME=" + "n" * 100_000]}))
    assert "exceed the limit of 4 MiB" in clpersona("show", path, status=1).stderr


@pytest.mark.parametrize("edits, message", [
    (["platforms=0"] * 129, "128 edits of platforms and devices"),
    (["extension_functions+=" + ",".join(f"f{at}" for at in range(5000))], "4096 functions"),
    (["CL_DEVICE_NAME=" + "n" * 1_000_000] + ["CL_DEVICE_NAME-=a"] * 40, "limit of 32 MiB"),
], ids=["arrangements", "functions", "searches"])
def test_a_profile_cannot_take_long_with_many_edits(edits, message, tmp_path):
    path = tmp_path / "slow.json"
    path.write_text(json.dumps({"extends": "minimum-3.0", "set": edits}))
    assert message in clpersona("show", path, status=1).stderr


def test_a_chain_of_profiles_shares_the_limit_of_copies(tmp_path):
    for name, base, edits in [("large", "minimum-3.0", ["CL_DEVICE_NAME=" + "n" * 1_000_000]),
                              ("first", "large.json", ["devices=" + "0," * 20, "devices=0"]),
                              ("second", "first.json", ["devices=" + "0," * 20, "devices=0"])]:
        (tmp_path / f"{name}.json").write_text(json.dumps({"extends": base, "set": edits}))
    errors = clpersona("show", tmp_path / "second.json", status=1).stderr
    assert "copies exceed the limit" in errors and "first.json" not in errors


@pytest.mark.parametrize("edit, message", [
    ("kernel_sub_group_size=wide", "expected a number"),
    ("kernel_sub_group_size+=1", "change a list"),
    ("blur:options=-g", "cannot be set for one kernel"),
    ("options+=fast", "not an option's name"),
    ("macros+=A=1\n#include <x>", "NAME=VALUE"),
    ("macros-=1", "not the name of a macro"),
    ("image_formats-=CL_RGBA", "not an image format"),
    ("image_formats@CL_MEM_OBJECT_IMAGE4D=", "CL_MEM_OBJECT_IMAGE"),
    ("CL_DEVICE_MAX_COMPUTE_UNITS-=1", "none of these"),
    ("buffers@size=1", "size"),
    ("device_lists@CL_DEVICE_TYPE_GPU=1", "no such device"),
    ("platforms=1", "no platform 1"),
    ("platforms=", "or none"),
    ("1:devices=0", "has 1 platform"),
    ("platforms=" + "0," * 65, "at most 64 platforms"),
    ("devices=" + "0," * 1025, "1024 devices"),
], ids=lambda text: text[:24])
def test_bad_edits(edit, message):
    errors = clpersona("show", "nvidia-h100", f"--set={edit}", status=1).stderr
    assert "cannot set" in errors and message in errors
