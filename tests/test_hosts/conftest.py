import pytest

from tests.hosts.academy.models import TenantManager
from tests.test_hosts.shapes import router_for
from tests.test_hosts.site import Site


@pytest.fixture
def use(settings, monkeypatch):
    """Make a stand-in host the site."""

    def use(host):
        monkeypatch.setattr(TenantManager, "when_unset", host.when_unset)
        settings.DATABASE_ROUTERS = [router_for(host.routed)] if host.routed else []
        settings.TEACHERS_AID = host.settings
        return host

    return use


@pytest.fixture
def site(request, use):
    host = use(request.param)
    return Site(host, host.scope("teacher"))
