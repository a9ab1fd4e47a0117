import pytest

from tests.web.api.offline import reaching_only


@pytest.fixture(autouse=True)
def offline(site, service):
    """It takes `service` so that background work ends before the database closes."""
    with reaching_only(site.port):
        yield
