import pytest

SHELL = (
    '<html><title>Shop</title><body><div id="root"></div><script>state = {"fee": %s}</script></body></html>'
)


@pytest.mark.parametrize("flags", [("--select", "$.fee"), ("--field", "fee=18.4")])
def test_an_empty_app_shell_is_a_page_to_a_watch_of_its_data(cli, site, flags):
    site["/shop"] = SHELL % 18.4
    cli("add", site.url("/shop"), *flags)
    cli("check", "--all")
    site["/shop"] = SHELL % 12.5
    assert '"alert": true' in cli("check", "--all", "--json").out
