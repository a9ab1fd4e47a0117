import pytest

from sitesift.document.links import assets_of, links_of, read_sitemap
from sitesift.document.parsed import ParsedPage
from sitesift.model.pages import Page

TREE = ParsedPage(
    Page.of_markup("""<base href="/shop/"><link rel="Alternate StyleSheet" href="a.css">
    <link rel=icon href=i.png>
    <script src="//cdn.test/a.js"></script><script>inline()</script>
    <a href=" kettle#top "></a><a href="kettle"></a><a href="#top"></a>
    <a href="cart" rel="noopener NoFollow"></a>
    <a href="javascript:buy()"></a><a href="http://["></a><iframe src="../help"></iframe>""")
).dom


def test_links_are_resolved_against_the_base_and_listed_once():
    assert links_of(TREE, "https://shop.test/a/b") == [
        "https://shop.test/shop/kettle",
        "https://shop.test/help",
    ]


def test_scripts_and_style_sheets_are_found():
    assert assets_of(TREE, "https://shop.test/") == (
        ["https://cdn.test/a.js"],
        ["https://shop.test/shop/a.css"],
    )


@pytest.mark.parametrize(
    "text",
    [
        "<urlset><url><loc>\n https://shop.test/?a=1&amp;copy=2 </loc><image:loc>/i.png</image:loc></url>",
        "<urlset><!-- <loc>/old</loc> --><url><loc>https://shop.test/?a=1&copy=2</loc>",
        "<s:urlset><s:url><s:loc><![CDATA[https://shop.test/?a=1&copy=2]]></s:loc></s:url></s:urlset>",
        "\ufeffhttps://shop.test/?a=1&copy=2\r\n",
    ],
)
def test_a_sitemap_is_read_however_it_is_written(text):
    assert read_sitemap(Page(text.encode(), "https://shop.test/map")) == (
        ["https://shop.test/?a=1&copy=2"],
        [],
    )
