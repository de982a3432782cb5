"""The site of `list --html`. What it must show comes from the profiles, or from `list --where`."""
import functools
import http.server
import json
import os
import threading
from urllib.parse import urlencode

import pytest

from browser import HOSTILE, HOSTILE_SHOWN, PHONE
from harness import SOURCE, catalogue, clpersona

PROFILES = {path.stem: json.loads(path.read_text())
            for path in SOURCE.glob("profiles/*/*.json") if path.parent.name != "shared"}
PROBED = {name: profile["platforms"][0]["devices"][0] for name, profile in PROFILES.items()
          if profile["origin"]["kind"] in ("recorded", "simulated")}
EVIDENCE = {"recorded": "observed", "simulated": "simulated"}
# A file's name has no slash.
HOSTILE_NAME = HOSTILE.replace("/", "")[:100]
HOSTILE_NAME_SHOWN = HOSTILE_NAME.replace("\x1b", "\\x1b").replace("\x01", "\\x01")
HOSTILE_EXTENSION = "</script><img/src=x/onerror=alert(1)>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    clpersona("list", "--html", folder)
    return folder


@pytest.fixture(scope="module")
def own_profiles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profiles")
    hostile_device = {
        "info": {"CL_DEVICE_NAME": HOSTILE, "CL_DRIVER_VERSION": HOSTILE,
                 "CL_DEVICE_VENDOR": {"bytes": "ff3c623e00"},
                 "CL_DEVICE_EXTENSIONS": f"__proto__ constructor {HOSTILE_EXTENSION}"},
        "conduct": {"buffer_zero_size": {"value": "hangs", "inferred": HOSTILE}}}
    profiles = {
        HOSTILE_NAME: {
            "extends": "pocl", "description": HOSTILE,
            "origin": {"kind": "recorded", "source": "javascript:alert(1)", "notes": [HOSTILE]},
            "platforms": [{"info": {"CL_PLATFORM_NAME": HOSTILE}, "devices": [hostile_device]}]},
        "__proto__": {"extends": "nvidia-h100"},
        "no-platform": {"format": 1, "platforms": []},
        "no-device": {"format": 1,
                      "platforms": [{"info": {"CL_PLATFORM_NAME": "Empty"}, "devices": []}]},
        "sparse": {"format": 1, "platforms": [{"devices": [{"info": {"CL_DEVICE_NAME": "S"}}]}]},
    }
    for name, profile in profiles.items():
        (folder / f"{name}.json").write_text(json.dumps(profile))
    return {"CLPERSONA_PATH": str(folder)}


@pytest.fixture(scope="module")
def own_site(tmp_path_factory, own_profiles):
    folder = tmp_path_factory.mktemp("own-site")
    assert clpersona("list", "--html", folder, env=own_profiles).stderr == ""
    return folder


def visit(browser, folder, view, **state):
    browser.open(f"{(folder / 'index.html').as_uri()}#{view}?{urlencode(state, doseq=True)}")


def listed(browser):
    return browser.texts("table.personas th a")


def holders(browser):
    """(persona, value, evidence, source) for each link in the view of a fact."""
    return {tuple(row) for row in browser.script("""
        return [...document.querySelectorAll(".values .group .chips a")].map((link) => [
          link.textContent, link.closest(".group").querySelector("h2").textContent,
          link.closest(".holders").querySelector(".tag").textContent,
          link.closest(".holders").querySelector(".source").textContent])""")}


def table_rows(browser, selector):
    return {row[0]: row[1:] for row in browser.script("""
        return [...document.querySelectorAll(arguments[0])].map((row) => [
          row.querySelector("a").textContent,
          ...[...row.querySelectorAll("td")].map((cell) =>
            cell.textContent || cell.firstChild.getAttribute("aria-label"))])""", selector)}


@pytest.mark.parametrize("state, where", [
    ({}, None),
    ({"if": "lacks cl_khr_fp64"}, "not cl_khr_fp64"),
    ({"if": ["has __opencl_c_subgroups", "min CL_DEVICE_LOCAL_MEM_SIZE 64KiB"]},
     "__opencl_c_subgroups and local_mem_size >= 64KiB"),
    # One device must pass them all, and some machines have a CPU and an NVIDIA GPU.
    ({"type": "GPU", "version": "2.0", "vendor": "Intel"},
     "type == gpu and version >= 2.0 and vendor == intel"),
    ({"origin": "probed", "q": "RUSTICL adreno"},
     "origin == simulated and name == '*adreno*rusticl'"),
])
def test_filters_agree_with_where(browser, site, state, where):
    visit(browser, site, "personas", **state)
    assert listed(browser) == catalogue(where) != []


def test_the_keyboard_filters_and_back_returns(browser, site):
    keys = browser.keys
    visit(browser, site, "personas")
    browser.tab_to(lambda element: element.accessible_name == "Search")
    browser.press("geforce")
    geforces = listed(browser)
    assert "machine-geforce-raven" in geforces and "pocl" not in geforces
    browser.tab_to(lambda element: element.accessible_name.startswith("Extension"))
    browser.press("local_mem_size", keys.TAB, keys.DOWN, keys.TAB, "many", keys.ENTER)
    assert "Enter a number" in browser.find("[role=alert]").text
    browser.press(keys.BACKSPACE * 4, "16 KiB", keys.ENTER)
    assert listed(browser) == ["nvidia-geforce310m"]
    browser.tab_to(lambda element: element.text == "nvidia-geforce310m")
    browser.change_view(lambda: browser.press(keys.ENTER))
    assert (browser.focused().tag_name, browser.focused().text) == ("h1", "nvidia-geforce310m")
    browser.change_view(browser.driver.back)
    assert (browser.focused().tag_name, browser.focused().text) == ("a", "nvidia-geforce310m")
    browser.change_view(browser.driver.back)
    assert listed(browser) == geforces
    browser.change_view(browser.driver.back)
    assert len(listed(browser)) == len(PROFILES)


def test_a_rule_shows_what_was_observed_and_what_was_borrowed(browser, site):
    rule = "sub_buffer_misaligned"
    visit(browser, site, "fact", kind="rule", name=rule)
    shown = holders(browser)
    assert {row[:3] for row in shown if row[2] != "inferred"} == {
        (name, device["conduct"][rule], EVIDENCE[PROFILES[name]["origin"]["kind"]])
        for name, device in PROBED.items() if rule in device["conduct"]}
    lender = PROFILES["nvidia-rtx3090"]["platforms"][0]["devices"][0]["conduct"]["from"]
    assert ("nvidia-rtx3090", PROBED[lender]["conduct"][rule], "inferred",
            f"from {lender}") in shown
    assert "minimum-1.2" in browser.texts(".unknown a")
    assert "not aligned" in browser.find(".lead").text
    assert "CL_MISALIGNED_SUB_BUFFER_OFFSET" in browser.find(".pairs").text


def test_a_rule_shows_its_exceptions(browser, site):
    visit(browser, site, "fact", kind="rule", name="wait_list_null")
    assert set(browser.texts(".exceptions summary .name")) >= {
        name for name in PROBED["nvidia-h100"]["conduct"] if name.startswith("wait_list_null@")}
    browser.open_sections()
    assert "nvidia-h100" in browser.texts(".exceptions a")


def test_the_conduct_grid_has_each_drivers_outcomes(browser, site):
    visit(browser, site, "conduct", show="all")
    columns = browser.texts(".conduct thead th span")
    rows = table_rows(browser, ".conduct tbody tr:not(.topic)")
    assert len(rows) > 300 and "Buffers and sub-buffers" in browser.texts(".topic")
    for name, heading in [("pocl", "PoCL"), ("oclgrind", "Oclgrind"), ("mesa-clover", "Clover")]:
        (column,) = [at for at, text in enumerate(columns) if text.startswith(heading)]
        assert {rule: cells[column].split(";")[0] for rule, cells in rows.items()} == {
            rule: PROBED[name]["conduct"].get(rule, "not observed") for rule in rows}
    visit(browser, site, "conduct", show="breaks")
    assert set(browser.texts(".conduct a")) == {
        name.split("@")[0] for device in PROBED.values()
        for name, value in device["conduct"].items() if value in ("crashes", "hangs", "wrong_data")}


def test_a_comparison_has_the_differences_and_no_more(browser, site):
    visit(browser, site, "compare", a="nvidia-h100")
    browser.find("[name=b] [value=pocl]").click()
    assert browser.driver.current_url.endswith("#compare?a=nvidia-h100&b=pocl")
    rows = table_rows(browser, "details[open] tbody tr")
    h100, pocl = PROBED["nvidia-h100"], PROBED["pocl"]
    for name in h100["conduct"].keys() & pocl["conduct"].keys():
        values = [str(device["conduct"][name]).lower() for device in (h100, pocl)]
        assert (name in rows) == (values[0] != values[1]), name
    assert rows["buffer_over_max_alloc"] == [
        f"{device['conduct']['buffer_over_max_alloc']} observed" for device in (h100, pocl)]
    assert rows["cl_nv_pragma_unroll"] == ["yes observed", "no observed"]
    assert "cl_khr_fp64" not in rows
    # PoCL has no such exception, so its general outcome holds for that function.
    assert rows["wait_list_null@clEnqueueMapBuffer"][1].startswith(
        pocl["conduct"]["wait_list_null"])


def test_each_device_of_a_machine_has_its_own_values(browser, site):
    name = "machine-radeon-pocl-geforce"
    devices = [device["info"] for platform in PROFILES[name]["platforms"]
               for device in platform["devices"]]
    visit(browser, site, "fact", kind="query", name="CL_DEVICE_MAX_COMPUTE_UNITS")
    assert {row[:3] for row in holders(browser) if row[0].startswith(name)} == {
        (f"{name} device {number}", str(info["CL_DEVICE_MAX_COMPUTE_UNITS"]), "reported")
        for number, info in enumerate(devices)}
    browser.change_view(browser.link(f"{name} device 2").click)
    browser.open_sections()
    assert table_rows(browser, ".facts tbody tr")["CL_DEVICE_NAME"] == [
        f"{devices[2]['CL_DEVICE_NAME']} reported"]


def test_formats_compiler_facts_and_defects_say_how_they_are_known(browser, site):
    visit(browser, site, "fact", kind="format", name="CL_RGBA CL_FLOAT")
    shown = {row[0]: row[1:3] for row in holders(browser)}
    assert shown["nvidia-h100"][0].startswith("yes") and shown["nvidia-h100"][1] == "observed"
    assert shown["apple-m1"][1] == "inferred" and shown["minimum-embedded"][1] != "observed"
    visit(browser, site, "fact", kind="compiler", name="kernel_work_group_size")
    assert ("nvidia-h100", str(PROBED["nvidia-h100"]["compiler"]["kernel_work_group_size"]),
            "observed") in {row[:3] for row in holders(browser)}
    visit(browser, site, "fact", kind="defect", name="intel_cpu_early_write")
    assert {row[2] for row in holders(browser)} == {"inferred"}
    assert "intel-cpu" in browser.texts(".group a") and "pocl" in browser.texts(".unknown a")


def test_what_is_absent_is_not_shown_as_no(browser, own_site):
    visit(browser, own_site, "fact", kind="extension", name="cl_khr_fp64")
    assert browser.texts(".unknown a") == ["sparse"]
    assert ("__proto__", "yes", "authored", "") in holders(browser)
    visit(browser, own_site, "fact", kind="feature", name="__opencl_c_fp64")
    assert "apple-m1" in browser.texts(".unknown a")
    visit(browser, own_site, "personas", **{"if": "lacks cl_khr_fp64"})
    assert "sparse" not in listed(browser)
    assert "For 1 more" in browser.find(".status").text


def test_inferred_values_can_be_kept_out_of_a_filter(browser, site):
    visit(browser, site, "personas", **{"if": "has CL_R CL_FLOAT"})
    assert {"apple-m1", "nvidia-h100"} <= set(listed(browser))
    browser.find("[name=certain]").click()
    assert "apple-m1" not in listed(browser) and "nvidia-h100" in listed(browser)


def test_machines_without_devices(browser, own_site):
    visit(browser, own_site, "personas", q="no-")
    assert table_rows(browser, ".personas tbody tr:has(.muted)") == {
        "no-device": ["no device"], "no-platform": ["no device"]}
    for view, state, text in [
            ("persona", {"name": "no-platform"}, "has no OpenCL platform"),
            ("persona", {"name": "machine-empty-first-platform"}, "This platform has no device"),
            ("compare", {"a": "pocl", "b": "no-device"}, "no-device has no device")]:
        visit(browser, own_site, view, **state)
        assert text in browser.find("main").text


def test_hostile_text_stays_text(browser, own_site):
    browser.emulate(PHONE)
    for view, state, texts in [
            ("personas", {"q": "onerror"}, [HOSTILE_NAME_SHOWN, HOSTILE_SHOWN, "\ufffd<b>"]),
            ("persona", {"name": HOSTILE_NAME_SHOWN}, [HOSTILE_SHOWN, "javascript:alert(1)"]),
            ("persona", {"name": "__proto__"}, ["NVIDIA H100"]),
            ("compare", {"a": HOSTILE_NAME_SHOWN, "b": "__proto__", "q": "onerror"},
             [HOSTILE_EXTENSION]),
            ("fact", {"kind": "extension", "name": "__proto__"}, [HOSTILE_NAME_SHOWN]),
            ("fact", {"kind": "rule", "name": "buffer_zero_size"}, [HOSTILE_SHOWN]),
            ("conduct", {"q": "buffer_zero_size"}, [HOSTILE_SHOWN]),
            ("persona", {"name": "<img src=x>"}, ["no persona named “<img src=x>”"]),
            ("fact", {"kind": "constructor", "name": "toString"}, ["no fact named"]),
            ("personas", {"if": "min <img>"}, ["No persona here has"]),
            ("__proto__", {}, ["no such page"])]:
        visit(browser, own_site, view, **state)
        browser.open_sections()
        (shown,) = browser.texts("main")
        assert [text for text in texts if text not in shown] == [], view
        assert browser.texts("main :is(img, script), [href^=javascript]") == []
        assert not browser.scrolls_sideways(), view


@pytest.mark.parametrize("width, scheme", [(PHONE, "light"), (1100, "dark")])
def test_every_view_fits_and_has_contrast(browser, site, width, scheme):
    browser.emulate(width, scheme=scheme)
    for view, state in [
            ("personas", {"if": "has cl_khr_fp16", "q": "machine"}),
            ("persona", {"name": "apple-intel-mac"}),
            ("compare", {"a": "nvidia-h100", "b": "amd-mi100/3", "q": "image_"}),
            ("facts", {"kind": "defect"}),
            ("fact", {"kind": "rule", "name": "local_array_over_limit"}),
            ("conduct", {"q": "local"}),
            ("conduct", {"kind": "trait", "q": "host"}),
            ("conduct", {"kind": "order", "q": "clCreateBuffer"}),
            ("conduct", {"kind": "compiler", "q": "macros"})]:
        visit(browser, site, view, **state)
        browser.open_sections()
        assert not browser.scrolls_sideways(), view
        assert browser.faint_texts() == [], view


def test_where_selects_devices_and_any_static_host_serves_the_site(browser, tmp_path):
    where = "type == cpu and name == 'machine-*'"
    clpersona("list", "--where", where, "--html", tmp_path / "below" / "site")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.05,)).start()
    try:
        browser.open(f"http://127.0.0.1:{server.server_port}/below/site/")
    finally:
        server.shutdown()
        server.server_close()
    assert listed(browser) == catalogue(where)
    assert browser.texts("[name=type] option") == ["Any", "CPU"]
    assert where in browser.find("footer").text
    browser.change_view(browser.link("Conduct").click)
    assert "None of these personas was probed" in browser.find("main").text


def test_a_site_without_personas(browser, tmp_path):
    clpersona("list", "--where", "name == nothing", "--html", tmp_path)
    for view in ["facts", "compare", "conduct", "personas"]:
        visit(browser, tmp_path, view)
    assert browser.find(".status").text == "0 of 0 personas."


def test_the_site_is_small(site):
    assert sum(path.stat().st_size for path in site.iterdir()) < 8000 * len(PROFILES)


def test_only_our_own_files_are_replaced(tmp_path):
    write = functools.partial(clpersona, "list", "--where", "name == pocl", "--html", tmp_path)
    for name in ["index.html", "CNAME"]:
        (tmp_path / name).write_text("mine")
    assert "index.html: clpersona did not write this file" in write(status=1).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "index.html": "mine", "CNAME": "mine"}
    os.remove(tmp_path / "index.html")
    write()
    first = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    write()
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == first
    assert first["CNAME"] == b"mine"
    assert "cannot be combined" in write("--json", status=1).stderr
