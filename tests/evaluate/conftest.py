from tests.train.conftest import evidence_of, firm  # noqa: F401
