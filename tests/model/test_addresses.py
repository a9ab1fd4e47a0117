import pytest

from sitesift.model.addresses import AddressPolicy, is_public


@pytest.mark.parametrize(
    "address",
    [
        *(
            "127.0.0.1",
            "0.0.0.0",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.1.1",
            "100.64.0.1",
            "224.0.0.1",
        ),
        *(
            "::1",
            "::",
            "fe80::1%eth0",
            "fd00::1",
            "::ffff:10.0.0.1",
            "2002:7f00:1::",
            "64:ff9b::a00:1",
            "::10.0.0.1",
        ),
    ],
)
def test_private_addresses_are_known_in_every_form(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_a_public_address_needs_no_permission(address):
    assert AddressPolicy().permits("shop.test", address, 443)


def test_a_private_address_is_permitted_only_under_an_allowed_name():
    policy = AddressPolicy.of(" NAS.test , printer.test:631", ["http://wiki.test:8080/page"])
    assert policy.permits("nas.test", "10.0.0.1", 80)
    assert policy.permits("Wiki.test", "10.0.0.1", 80)
    assert policy.permits("printer.test", "10.0.0.1", 631)
    assert not policy.permits("printer.test", "10.0.0.1", 80)
    assert not policy.permits("other.test", "10.0.0.1", 80)
    assert AddressPolicy.of("all").permits("other.test", "10.0.0.1", 80)


def test_a_trusted_url_whose_host_is_called_all_allows_no_other():
    assert not AddressPolicy.of("", ["http://all/"]).permits("other.test", "10.0.0.1", 80)
