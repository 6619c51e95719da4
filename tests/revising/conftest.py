from tests.test_hosts.conftest import site, use  # noqa: F401
