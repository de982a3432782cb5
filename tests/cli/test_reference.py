"""docs/conduct.md is up to date, and what it says of --set and of compiler facts is true."""
import json
import re

import pytest

from harness import SOURCE, clpersona, first_device, run

PAGE = (SOURCE / "docs" / "conduct.md").read_text()
TABLES = [*SOURCE.glob("persona/conduct/tables/*"), *SOURCE.glob("persona/model/tables/*")]


def listed(heading):
    """The other cells of each table row in a section of the page, by the name in its first cell."""
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL)[1]
    return {name: [cell.strip("`") for cell in cells.split(" | ")]
            for name, cells in re.findall(r"^\| `(\w+)` \| (.*) \|$", section, re.MULTILINE)}


def device_after(assignments):
    flags = [word for assignment in assignments for word in ("--set", assignment)]
    profile = json.loads(clpersona("show", "minimum-3.0", "--json", *flags).stdout)
    return profile["platforms"][0]["devices"][0]


def values(facts):
    return {name: fact["value"] for name, fact in facts.items()}


def test_the_page_is_up_to_date():
    assert run(SOURCE / "scripts" / "conduct-page").stdout == PAGE, (
        "run: scripts/conduct-page >docs/conduct.md")


@pytest.mark.parametrize("heading, macro", [("Rules", "RULE"), ("Traits", "TRAIT"),
                                            ("Kernel facts", "KERNEL_FACT"),
                                            ("Compiler facts", "FACT")])
def test_the_page_lists_every_row_of_the_tables(heading, macro):
    tables = "".join(path.read_text() for path in TABLES)
    names = re.findall(rf"^{macro}\((\w+),", tables, re.MULTILINE)
    assert names and sorted(listed(heading)) == sorted(names)


def test_set_takes_every_rule_with_the_outcome_that_the_page_shows():
    specified = {name: cells[-1] for name, cells in listed("Rules").items()}
    assignments = [f"{name}={outcome}" for name, outcome in specified.items()]
    assert values(device_after(assignments)["conduct"]) == specified
    shown = clpersona("show", "minimum-3.0", *(f"--set={text}" for text in assignments)).stdout
    assert f"{len(specified)} rules as specified" in shown


@pytest.mark.parametrize("value", [True, False])
def test_set_takes_every_trait(value):
    device = device_after(f"{name}={json.dumps(value)}" for name in listed("Traits"))
    assert values(device["conduct"]) == dict.fromkeys(listed("Traits"), value)


def test_set_takes_the_values_of_every_kernel_fact_and_no_others():
    allowed = {name: re.findall(r"\w+", cells[1]) for name, cells in listed("Kernel facts").items()}
    for index in range(max(map(len, allowed.values()))):
        chosen = {name: words[index % len(words)] for name, words in allowed.items()}
        device = device_after(f"{name}={word}" for name, word in chosen.items())
        assert values(device["conduct"]) == chosen
    refused = clpersona("show", "pocl", "--set", "mad_function=zero", status=1)
    assert "expected one of: fused, unfused" in refused.stderr


def test_a_compiler_fact_is_changed_by_a_profile_or_by_set(tmp_path):
    edited = device_after(["kernel_work_group_size=128"])
    assert edited["compiler"]["kernel_work_group_size"]["value"] == 128
    path = tmp_path / "example.json"
    path.write_text(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
    assert first_device(path)["compiler"]["kernel_work_group_size"]["value"] == 128


def test_only_facts_that_hold_for_the_driver_are_borrowed(tmp_path):
    path = tmp_path / "borrower.json"
    path.write_text(json.dumps(
        {"format": 1, "platforms": [{"devices": [{"compiler": {"from": "nvidia-h100"}}]}]}))
    recorded = first_device("nvidia-h100")["compiler"]
    facts = listed("Compiler facts")
    assert set(first_device(path)["compiler"]) == {name for name in recorded
                                                   if facts[name][-1] == "driver"}


def test_a_gpu_borrows_no_kernel_fact_from_a_processor():
    lender, gpu = (first_device(name)["conduct"]
                   for name in ("mesa-rusticl", "amd-rx6700xt-rusticl"))
    assert "int_quotient_by_zero" in lender and "buffer_zero_size" in gpu
    assert set(gpu) & set(listed("Kernel facts")) == set()


def test_a_relative_infers_the_kernel_facts_that_hold_for_the_driver():
    facts = listed("Kernel facts")
    card, relative = (first_device(name)["conduct"] for name in ("nvidia-h100", "nvidia-gtx1060"))
    assert set(facts) <= set(card)
    borrowed = {name: relative[name] for name in facts if name in relative}
    arithmetic = ("mul24_operands", "mad24_operands", "mad_function", "multiply_add")
    assert values(borrowed) == {name: card[name] for name in facts
                                if facts[name][-1] == "driver" or name in arithmetic}
    assert all("nvidia-h100" in fact["inferred"] for fact in borrowed.values())
