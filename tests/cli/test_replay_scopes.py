"""Equal launches with different results replay in order, from the first again in each scope."""
import pytest

from harness import PROGRAMS, clpersona, only_driver, run


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("addresses")
    output = clpersona("record", "--quick", "-o", folder / "app.json", "--results", "--",
                       PROGRAMS / "addresses", env=only_driver("pocl", folder)).stdout
    assert len(set(output.split())) == 2
    return folder / "app.json", output


def test_each_scope_replays_from_the_start(recorded):
    recording, output = recorded
    assert run(PROGRAMS / "addresses_in_scopes", recording, "enter", "run", "leave", "enter", "run",
               "enter", "run", "leave", "run").stdout == output * 4


def test_one_scope_uses_the_results_up(recorded):
    recording, output = recorded
    result = run(PROGRAMS / "addresses_in_scopes", recording, "enter", "run", "run", status=1)
    assert result.stdout == output and "has no recorded results" in result.stderr
