"""`diff` pairs platforms and devices by what they are."""
import json
import re

from harness import clpersona


def machine(folder, name, *parts, edits=()):
    platforms = []
    for part in parts:
        platforms += json.loads(clpersona("show", part, "--json").stdout)["platforms"]
    for position, platform in enumerate(platforms):
        for device in platform["devices"]:
            device["info"]["CL_DEVICE_PLATFORM"] = position
    (folder / f"{name}-base.json").write_text(json.dumps({"format": 1, "platforms": platforms}))
    path = folder / f"{name}.json"
    path.write_text(json.dumps({"extends": f"{name}-base.json", "set": list(edits)}))
    return path


def diff(first, second):
    """The headings, and the names of the entries that differ."""
    text = clpersona("diff", first, second, status=1).stdout
    return re.findall(r"^Platform.*", text, re.MULTILINE), re.findall(r"^  (\S.*)", text,
                                                                      re.MULTILINE)


def test_a_platform_that_is_listed_first(tmp_path):
    lab = machine(tmp_path, "lab", "pocl", "nvidia-h100")
    assert diff("nvidia-h100", lab) == (
        ["Platforms: the order differs", "Platform 0", "Platform 0, device 0"], [])
    assert diff(lab, machine(tmp_path, "other", "nvidia-h100", "pocl")) == (
        ["Platforms: the order differs"], [])


def test_platforms_of_one_name_are_told_apart(tmp_path):
    cards = ["nvidia-h100", "nvidia-h200"]
    text = clpersona("diff", machine(tmp_path, "one", *cards),
                     machine(tmp_path, "other", *cards[::-1]), status=1).stdout
    assert "- NVIDIA CUDA #0, NVIDIA CUDA #1\n    + NVIDIA CUDA #1, NVIDIA CUDA #0" in text


def test_a_platform_that_moved_is_compared_with_its_like(tmp_path):
    headings, names = diff("nvidia-h100", machine(tmp_path, "lab", "pocl", "nvidia-h200"))
    assert headings[-1].startswith("Platform 0 | 1, device 0: NVIDIA H100")
    assert names == diff("nvidia-h100", "nvidia-h200")[1]


def test_devices_in_another_order(tmp_path):
    moved = machine(tmp_path, "moved", "apple-intel-mac", edits=["devices=1,0"])
    mac = machine(tmp_path, "mac", "apple-intel-mac", edits=["devices=0,1"])
    headings, names = diff(mac, moved)
    assert "Platform 0, devices: the order differs" in headings
    assert all(name.startswith("devices of type") for name in names)


def test_equal_cards_keep_their_places(tmp_path):
    two = machine(tmp_path, "two", "nvidia-h100", edits=["devices=0,0"])
    slower = machine(tmp_path, "slower", "nvidia-h100",
                     edits=["devices=0,0", "1:CL_DEVICE_MAX_CLOCK_FREQUENCY=1"])
    assert diff(two, slower) == (["Platform 0, device 1: NVIDIA H100 80GB HBM3"],
                                 ["CL_DEVICE_MAX_CLOCK_FREQUENCY"])


def test_unrelated_machines_are_still_compared(tmp_path):
    assert "CL_DEVICE_LOCAL_MEM_SIZE" in diff("nvidia-h100", "pocl")[1]
    headings, _ = diff("nvidia-h100", machine(tmp_path, "lab", "pocl", "intel-gen9"))
    assert re.match(r"Platform 0 \| 1, device 0: NVIDIA.* \| Intel", headings[-1])
