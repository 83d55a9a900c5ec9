from tests.parse.conftest import mail, parsed, saved  # noqa: F401
