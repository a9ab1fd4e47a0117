import pytest

from sitesift.errors import FetchError, InputError
from sitesift.fetch.options import parse_steps, redacted_steps
from sitesift.model.addresses import AddressPolicy
from tests.fetch.clients import redirect
from tests.fetch.test_frames import component, texts


def test_steps_press_keys_go_to_urls_and_pass_over_what_is_absent(fetch, site, other):
    site["/shop/"] = """<form method=post action=/login><input name=user></form>
    <button id=offer onclick="fetch('/closed')">Close</button>"""
    site["/login"] = redirect("/shop/home", 303, **{"Set-Cookie": "in=1"})
    site["/shop/home"] = "<p>Home"
    site["/shop/orders"] = lambda request: f"<p>Orders for {request.headers.get('cookie')}"
    other["/"] = "<p>Elsewhere"
    last = "/shop/orders?token=hunter2&page=2"
    steps = (
        *("click-if-present #survey", "click-if-present #offer", "type input ann", "press input shift+A"),
        *("press enter", "goto orders?all", f"goto {other.url()}", f"goto {site.url(last)}"),
    )
    page = fetch(site.url("/shop/"), browser=True, steps=steps, headers={"X-Key": "secret"}).page
    assert texts(page) == ["Orders for in=1"]
    assert site.hits(last)
    assert page.address == site.url("/shop/orders?token=(hidden)&page=2")
    assert site.hits("/login")[0].body == b"user=annA"
    assert site.hits("/closed")
    assert site.hits("/shop/orders?all")
    assert not {"x-key", "cookie"} & other.hits("/")[0].headers.keys()


def test_going_to_a_private_address_or_a_missing_page_fails(fetch, site, other):
    site["/"] = "<p>Start"
    policy = AddressPolicy.of(f"127.0.0.1:{site.port}")
    with pytest.raises(FetchError, match="private"):
        fetch(site.url(), policy, browser=True, steps=(f"goto http://inside.test:{other.port}/",))
    assert not other.requests
    with pytest.raises(FetchError, match=r"^step 1 \(goto /old\) failed: the page is gone"):
        fetch(site.url(), browser=True, steps=("goto /old",))


def test_steps_reach_into_frames_and_shadow_roots_but_the_pages_own_match_wins(fetch, site, other):
    form = "<input><button onclick='this.textContent = this.previousSibling.value'>Send</button>"
    other["/"] = f"{component('x-form', form)}<x-form></x-form><p><a onclick='this.remove()'>Framed</a>"
    site["/"] = f"""<iframe src=http://widgets.test:{other.port}/></iframe><script>setTimeout(() =>
    document.body.insertAdjacentHTML("beforeend", "<a onclick='this.remove()'>Own</a>"), 3300)</script>"""
    page = fetch(
        site.url(), browser=True, steps=("type input Ann", "click text=Send", "wait text=Own", "click a")
    ).page
    assert texts(page) == ["Ann", "Framed"]


def test_steps_are_shown_without_their_secrets():
    steps = [
        "GOTO /in?token=abc123&page=2",
        "press '#a b' ctrl++",
        "press esc",
        "click-if-present text=No thanks",
    ]
    assert redacted_steps(steps) == [
        *(
            "goto /in?token=(hidden)&page=2",
            "press '#a b' Control++",
            "press Escape",
            "click-if-present text=No thanks",
        )
    ]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("goto", "write goto URL$"),
        ("goto file:///hunter2", "only to an http or https URL"),
        ("goto javascript:hunter2()", "only to an http or https URL"),
        ("goto http://[hunter2", "no usable URL"),
        ("goto https://ann:hunter2@shop.test/", "--auth"),
        ("press", "incomplete"),
        ("press hunter2", "no known key"),
        ("click-if-present", "incomplete"),
    ],
)
def test_a_bad_step_is_explained_and_not_repeated(step, reason):
    with pytest.raises(InputError, match=reason) as raised:
        parse_steps([step])
    assert "hunter2" not in str(raised.value)
