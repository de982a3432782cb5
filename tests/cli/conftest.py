from common_fixtures import (private_environment, pytest_make_collect_report,  # noqa: F401
                             pytest_runtest_makereport)
