"""Helpers that run the built command, or run a program with a single real driver."""
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLPERSONA_BUILD_DIR", SOURCE / "build")).resolve()
CLPERSONA = BUILD / "bin" / "clpersona"
PROGRAMS = BUILD / "tests" / "bin"
SAMPLES = SOURCE / "tests" / "samples"
RELEASES = sorted(trace.parent for trace in SAMPLES.glob("*/trace.jsonl"))
SHARED = SOURCE.parent / "shared"

# The library of each real driver that the tests use, and the variables that it needs.
DRIVERS = {
    "pocl": ("libpocl.so.2", {}),
    "rusticl": ("libRusticlOpenCL.so.1", {"RUSTICL_ENABLE": "llvmpipe"}),
    "oclgrind": ("/usr/lib/oclgrind/liboclgrind-rt-icd.so", {}),
}


def run(*command, env=None, status=0, timeout=300, **options):
    """Runs a command with `env` added, and checks its exit status unless `status` is None."""
    result = subprocess.run([str(word) for word in command], env={**os.environ, **(env or {})},
                            capture_output=True, text=True, errors="replace", timeout=timeout,
                            **options)
    if status is not None:
        assert result.returncode == status, result.stdout[-3000:] + result.stderr[-3000:]
    return result


def clpersona(*arguments, **options):
    return run(CLPERSONA, *arguments, **options)


def under(persona, *command, flags=(), **options):
    return clpersona("run", "-p", persona, *flags, "--", *command, **options)


def run_kernel(persona, source, *arguments, flags=("--execute",), **options):
    """See tests/clients/run_kernel.c."""
    return under(persona, PROGRAMS / "run_kernel", source, *arguments, flags=flags, **options)


def require_oclgrind():
    if not Path(DRIVERS["oclgrind"][0]).exists():
        pytest.skip("needs Oclgrind, which Debian 13 does not offer")


def only_driver(name, folder):
    """The variables under which the loader offers this real driver and no other."""
    if name == "oclgrind":
        require_oclgrind()
    library, variables = DRIVERS[name]
    vendors = Path(folder) / f"vendors-{name}"
    vendors.mkdir(exist_ok=True)
    (vendors / f"{name}.icd").write_text(library + "\n")
    return {"OCL_ICD_VENDORS": f"{vendors}/", **variables}


def pocl_answer(query, folder):
    """The last word of what the installed PoCL answers to a device query."""
    # A preloaded sanitizer would find that this option of clinfo overruns a buffer of its own.
    env = {**only_driver("pocl", folder), "LD_PRELOAD": ""}
    return run("clinfo", "--prop", query, env=env).stdout.split()[-1]


def client(name, *arguments):
    """The command for a Python program of tests/clients."""
    return [sys.executable, "-W", "ignore", SOURCE / "tests" / "clients" / f"{name}.py", *arguments]


def copy_recording(profile, folder):
    """Copies a profile and its results. Returns the path of the copy."""
    shutil.copy(profile.with_suffix(".results"), folder)
    return Path(shutil.copy(profile, folder))


def catalogue(where=None):
    return clpersona("list", "--names", *(["--where", where] if where else [])).stdout.split()


def first_device(persona):
    return json.loads(clpersona("show", persona, "--json").stdout)["platforms"][0]["devices"][0]


def run_tour(release, folder):
    """Runs a release's tour of the entry points. Returns `folder`, with its trace and report."""
    result = run(release / "tour/run", CLPERSONA, folder / "trace.jsonl", folder / "report.json",
                 env={"PATH": f"{PROGRAMS / release.name}:{os.environ['PATH']}"}, status=1)
    status = json.loads((folder / "report.json").read_text())["status"]
    assert status == 0, result.stdout + result.stderr[-3000:]
    return folder


# Their reports show that clinfo could not build its kernel.
BROKEN_COMPILERS = {"amd-palm-clover", "amd-rx5500xt-clover", "machine-three-amd-platforms"}


def failed_personas(matrix_result):
    return set(re.findall(r"^(\S+) .*  (?:FAIL|inconclusive)  ", matrix_result.stdout,
                          re.MULTILINE))
