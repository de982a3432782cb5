import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """No test reads the user's settings or writes to the user's cache."""
    for name in list(os.environ):
        if name.startswith(("CLPERSONA_", "OCL_ICD_")) and name != "CLPERSONA_BUILD_DIR":
            del os.environ[name]
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
