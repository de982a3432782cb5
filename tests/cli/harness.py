"""Runs the built command, and shows a program one real driver alone."""
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLPERSONA_BUILD_DIR", SOURCE / "build")).resolve()
CLPERSONA = BUILD / "bin" / "clpersona"
PROGRAMS = BUILD / "tests" / "bin"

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


def only_driver(name, folder):
    """The variables under which the loader offers this real driver and no other."""
    library, variables = DRIVERS[name]
    vendors = Path(folder) / f"vendors-{name}"
    vendors.mkdir(exist_ok=True)
    (vendors / f"{name}.icd").write_text(library + "\n")
    return {"OCL_ICD_VENDORS": f"{vendors}/", **variables}
