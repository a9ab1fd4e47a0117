import re
from urllib.parse import urlsplit

import pytest

from tests.shop import teapot
from tests.sites import Response, Site
from tests.web.helpers import tree_of, watch_through

PIXEL = Response(b"GIF89a\x01\x00\x01\x00\x00\x00\x00;", headers={"Content-Type": "image/gif"})


def frame_of(client, service, site, below, **options):
    watch = watch_through(service, site, teapot(below=below), **options)
    return client.get(f"/watches/{watch.id}/versions/{watch.page.version_id}/frame")


def test_a_stored_page_is_served_sanitised_and_sandboxed(client, service, site):
    frame = frame_of(client, service, site, '<script>alert(1)</script><p onclick="alert(2)">Hello</p>')
    assert "Hello" in frame.text
    assert "alert" not in frame.text
    assert frame.headers["content-security-policy"].startswith(
        "sandbox allow-same-origin; default-src 'none'"
    )


def test_style_sheets_and_what_they_load_come_through_the_proxy(client, service, site):
    site["/css/a.css"] = Response("p { background: url(../dot.gif) }", headers={"Content-Type": "text/css"})
    site["/dot.gif"] = PIXEL
    link = tree_of(frame_of(client, service, site, '<link rel="stylesheet" href="/css/a.css">')).select_one(
        "link"
    )
    image = client.get(re.search(r'url\("(/files/.*?)"\)', client.get(link.attr("href")).text)[1])
    assert (image.headers["content-type"], image.content) == ("image/gif", PIXEL.body)


@pytest.mark.parametrize("media_type", ["text/html", "application/xhtml+xml", "text/javascript", "text/xml"])
def test_the_proxy_serves_no_page_and_no_script(client, service, site, media_type):
    site["/a"] = Response("<script>alert(1)</script>", headers={"Content-Type": media_type})
    answer = client.get(
        tree_of(frame_of(client, service, site, '<img src="/a">')).select_one("img").attr("src")
    )
    assert (answer.status_code, answer.content) == (404, b"")


def test_an_svg_opened_by_itself_is_a_download_that_can_run_nothing(client, service, site):
    site["/a.svg"] = Response(
        "<svg><script>alert(1)</script></svg>", headers={"Content-Type": "image/svg+xml"}
    )
    answer = client.get(
        tree_of(frame_of(client, service, site, '<img src="/a.svg">')).select_one("img").attr("src")
    )
    assert answer.headers["content-disposition"] == "attachment"
    assert answer.headers["content-security-policy"].startswith("sandbox; default-src 'none'")


def test_the_proxy_fetches_only_what_it_signed_and_only_for_our_pages(client, service, site):
    site["/a"] = site["/b"] = PIXEL
    first, second = (
        img.attr("src")
        for img in tree_of(frame_of(client, service, site, '<img src="/a"><img src="/b">')).select("img")
    )
    assert client.get(f"{first.rpartition('/')[0]}/{second.rpartition('/')[2]}").status_code == 403
    assert client.get(second, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert not site.hits("/b")


def test_a_watch_of_the_owner_loads_from_its_own_private_host_and_from_no_other(client_with, service, site):
    client = client_with(allow_private="")
    site["/own"] = site["/other"] = PIXEL
    below = f'<img src="/own"><img src="http://localhost:{site.port}/other">'
    own, other = (img.attr("src") for img in tree_of(frame_of(client, service, site, below)).select("img"))
    assert [client.get(own).status_code, client.get(other).status_code] == [200, 404]
    assert not site.hits("/other")


def test_a_preview_loads_nothing_private_that_the_setting_does_not_allow(client, site):
    with Site() as other:
        other["/dot"] = PIXEL
        site["/"] = teapot(below=f'<img src="{other.url("/dot")}">')
        preview_id = urlsplit(str(client.post("/add", data={"url": site.url()}).url)).path.rpartition("/")[2]
        assert (
            client.get(
                tree_of(client.get(f"/previews/{preview_id}")).select_one("img").attr("src")
            ).status_code
            == 404
        )
        assert "private address" in client.post("/add", data={"url": other.url()}).text
        assert not other.requests
