"""A watch of a list, through the API."""

from tests.lists import shop
from tests.web.api.calls import API


def test_a_check_and_its_event_have_the_items(client, site):
    site["/shop"] = shop(Kettle="20.00", Jug="9.00", Cup="4.00")
    added = client.post(f"{API}/watches", json={"url": site.url("/shop"), "options": {"items": True}}).json()
    assert added["following"] == {"count": 3, "heading": "Kitchen"}

    site["/shop"] = shop(Kettle="15.00", Jug="9.00", Pan="7.00")
    items = client.post(f"{API}/watches/1/check").json()["items"]

    assert [[item["title"] for item in items[op]] for op in ("added", "changed", "removed")] == [
        ["Pan"],
        ["Kettle"],
        ["Cup"],
    ]
    assert items["changed"][0]["previous"]["price"] == "$20.00"
    assert client.get(f"{API}/events").json()["items"][0]["items"] == items
