"""The page of `matrix --html`, on runs whose outcomes are planted."""
import json
import shlex
import sys

import pytest

from browser import HOSTILE, HOSTILE_SHOWN, PHONE
from harness import clpersona

# It makes a buffer of 2 MiB, and what it does then depends on the persona's name.
CLIENT = r"""
import os, sys
from ctypes import CDLL, byref, c_int, c_size_t, c_uint64, c_void_p
cl = CDLL("libOpenCL.so.1")
cl.clCreateContext.restype = c_void_p
platform, device, error = c_void_p(), c_void_p(), c_int()
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(device), None)
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
cl.clCreateBuffer(context, c_uint64(0), c_size_t(2 << 20), None, byref(error))
name = os.environ["CLPERSONA_NAME"]
if name == "talkative":
    print("first line", *range(200000), "last line", sep="\n")
elif "<" in name:
    os.write(1, b"</pre>\x1b[1;31mred\x1b[0m\r\n\xff\x00\x07" + os.fsencode(name))
sys.exit({"talkative": 3, "gap": 4, "accepted": 5}.get(name, error.value != 0))
"""
SMALL = {"info": {"CL_DEVICE_MAX_MEM_ALLOC_SIZE": 1 << 20}}
DEVICES = {
    "good": {},
    "small-1": SMALL,
    "small-2": SMALL,
    "talkative": {},
    "gap": {"conduct": {"valid_call@clCreateBuffer": "crashes"}},
    "accepted": {},
    HOSTILE: {"info": {**SMALL["info"], "CL_DEVICE_NAME": HOSTILE},
              "conduct": {"buffer_over_max_alloc": "accepted"}},
}


@pytest.fixture(scope="module")
def matrix(tmp_path_factory):
    """The page's address, and the command's standard output."""
    folder = tmp_path_factory.mktemp("matrix")
    options = []
    for number, (name, device) in enumerate(DEVICES.items()):
        # As a recording, so that no refusal rests on a value that was not observed.
        (folder / f"{number}.json").write_text(json.dumps({
            "name": name, "extends": "pocl", "origin": {"kind": "recorded"},
            "platforms": [{"devices": [device]}]}))
        options += ["-p", f"{number}.json"]
    (folder / "client.py").write_text(CLIENT)
    (folder / "known.txt").write_text("fails exit 5\n")
    result = clpersona("matrix", *options, "--baseline", "known.txt", "--html", "page.html", "--",
                       sys.executable, "-S", "client.py", "<b>'", cwd=folder, status=1)
    return (folder / "page.html").as_uri(), result.stdout


def tile(browser, name):
    position = browser.texts(".tile summary .name").index(name)
    return browser.driver.find_elements("css selector", ".tile")[position]


def test_personas_are_grouped_by_cause_and_name_their_outcome(browser, matrix):
    browser.open(matrix[0])
    groups = browser.script("""return [...document.querySelectorAll("section")].map((section) =>
        [...section.querySelectorAll("summary")].map((summary) =>
          [".name", "b"].map((part) => summary.querySelector(part).textContent)))""")
    assert groups == [[["small-1", "fail"], ["small-2", "fail"]], [["talkative", "fail"]],
                      [["gap", "inconclusive"]], [["accepted", "known failure"]],
                      [["good", "pass"], [HOSTILE_SHOWN, "pass"]]]
    causes = browser.texts(".cause")
    assert "CL_DEVICE_MAX_MEM_ALLOC_SIZE" in causes[0] and "exit status 3" in causes[1]
    assert "gap in clpersona" in browser.texts("#inconclusive .advice")[0]
    assert len(set(browser.texts("summary .symbol"))) == 4


def test_the_explain_command_is_the_terminals(browser, matrix):
    browser.open(matrix[0])
    commands = browser.texts("section .command")
    assert commands and all(command in matrix[1] for command in commands)
    words = shlex.split(commands[0])
    assert words[:2] == ["clpersona", "explain"] and words[-2:] == ["client.py", "<b>'"]


def test_the_keyboard_opens_findings_without_any_script(browser, matrix):
    browser.emulate(scripts=False)
    browser.open(matrix[0])
    finding = browser.find(".findings li")
    assert not browser.is_visible(finding)
    browser.tab_to(lambda element: "small-1" in element.text)
    browser.press(browser.keys.ENTER)
    assert browser.is_visible(finding)
    assert "rejected" in finding.text and "clCreateBuffer" in finding.text
    browser.tab_to(lambda element: element.accessible_name == "Log", limit=1)
    assert browser.texts("script") == []


def test_a_long_log_keeps_both_ends_and_says_that_it_was_cut(browser, matrix):
    browser.open(matrix[0])
    shown = tile(browser, "talkative").get_attribute("textContent")
    assert "first line\n0\n1\n" in shown and "199999\nlast line" in shown
    assert "was cut" in shown and len(shown) < 70000
    assert "was cut" not in tile(browser, "small-1").get_attribute("textContent")


def test_names_findings_and_logs_stay_text(browser, matrix):
    browser.open(matrix[0])
    hostile = tile(browser, HOSTILE_SHOWN)
    finding, log = (hostile.find_element("css selector", part).get_attribute("textContent")
                    for part in (".message", "pre"))
    assert "<img src=x" in finding
    assert "</pre>red\n\ufffd\\x00\\x07</script></title><img src=x" in log
    assert browser.texts("img, script") == []
    assert "default-src 'none'" in browser.find("[http-equiv]").get_attribute("content")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_readable_on_a_phone(browser, matrix, scheme):
    browser.emulate(PHONE, scheme=scheme)
    browser.open(matrix[0])
    browser.open_sections()
    assert not browser.scrolls_sideways()
    assert browser.faint_texts() == []


@pytest.mark.parametrize("path", ["missing/page.html", "profile.json"])
def test_a_bad_file_is_refused_before_any_run(tmp_path, path):
    profile = '{"extends": "pocl"}'
    (tmp_path / "profile.json").write_text(profile)
    result = clpersona("matrix", "-p", "pocl", "--html", path, "--", "touch", "ran", cwd=tmp_path,
                       status=2)
    assert path in result.stderr and not (tmp_path / "ran").exists()
    assert (tmp_path / "profile.json").read_text() == profile


def test_a_shard_without_personas_has_a_page(browser, tmp_path):
    page = tmp_path / "page.html"
    clpersona("matrix", "-p", "pocl", "--shard", "2/2", "--html", page, "--", "true")
    browser.open(page.as_uri())
    assert browser.texts("h1") == ["0 passed, 0 failed"]
