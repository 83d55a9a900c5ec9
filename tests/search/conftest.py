from tests.report.conftest import case, made, tag  # noqa: F401
