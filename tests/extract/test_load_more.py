import pytest

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists.load_more import load_more_label, load_more_link
from sitesift.lexicon.load_more import says_load_more
from sitesift.model.pages import Page
from tests.growing import PROSE, card, page_of, seeds

LIST = f"<ul>{''.join(map(card, seeds(5)))}</ul>"
LABELS = """Load more, Show 24 more, LOAD MORE (96 LEFT), See more results ↓, Load next 20, Older posts,
    Weitere Artikel laden, Voir plus de produits, Cargar más, Carica altri, Meer laden, Visa fler,
    Pokaż więcej, Показать ещё 20, Daha fazla göster, और देखें, عرض المزيد, さらに20件表示,
    더보기, 加载更多, โหลดเพิ่มเติม"""
OTHER_LABELS = """Read more, Learn more, More filters, More info, More about us, Show less, Buy more,
    Sign up for more, Mehr erfahren, Weitere Informationen, En savoir plus, Leer más, Moreover"""


def parsed(content):
    return ParsedPage(Page.of_markup(page_of(content), "https://example.com/seeds"))


def test_a_label_is_known_in_many_languages_and_with_counts():
    assert [label for label in LABELS.split(",") if not says_load_more(label)] == []
    assert list(filter(says_load_more, OTHER_LABELS.split(","))) == []


@pytest.mark.parametrize(
    "button",
    [
        "<p>5 of 90</p><button>Show more</button>",
        f"<p>{PROSE}</p><div><p>5 of 90</p><button>Show more</button></div>",
        "<a href=#>Show more</a>",
        "<div class=loadMore><span>Show more</span></div>",
        "<input type=button value='Show more'>",
    ],
)
def test_a_button_after_the_list_is_found(button):
    assert load_more_label(parsed(LIST + button)) == "Show more"


@pytest.mark.parametrize(
    "content",
    [
        f"<button>Show more</button>{LIST}",
        LIST.replace("</li>", "<button>Show more</button></li>"),
        f"{LIST}<h2>About us</h2><p>We sell seeds.</p><button>Show more</button>",
        f"{LIST}<div><div><p>{PROSE}</p></div><p><button>Show more</button></p></div>",
        f"{LIST}<button hidden>Load more</button><button disabled>Load more</button>",
        f"{LIST}<a class=btn href=/news>More stories</a>",
    ],
)
def test_other_buttons_and_links_are_passed_over(content):
    assert (load_more_label(parsed(content)), load_more_link(parsed(content))) == (None, None)


def test_a_link_to_the_next_page_is_no_button():
    page = parsed(f"{LIST}<div class=more><a href=/seeds/page/2>Load more</a></div>")
    assert (load_more_label(page), load_more_link(page)) == (None, "https://example.com/seeds/page/2")
