import sys

import pytest

from sitesift.errors import InputError
from sitesift.model.history import EventType
from sitesift.notify import templates
from sitesift.notify.composing import message_of
from sitesift.notify.templates import check_template, messages_for
from tests.notify.samples import APP, URL, added, edited, listed, notice, text_of


def test_a_template_writes_the_title_and_the_body_and_the_url_is_always_there():
    template = "{{ name }} is {{ fields.price }}\n{% for c in changes %}{{ c.old }}{{ c.new }}{% endfor %}"
    check_template(template)
    first, second = messages_for(
        [
            notice(template=template, fields={"price": "17.49"}, changes=(added("Sale"),)),
            notice(template="Look\nSee {{ url }}"),
        ]
    )
    assert (first.title, text_of(first)) == ("Steel kettle is 17.49", f"{URL}\nSale")
    assert text_of(second) == f"See {URL}"


def test_a_template_gets_the_link_and_the_items_and_the_link_is_given_once():
    template = (
        "News\n{% for item in items.added %}{{ item.title }} {{ item.url }}\n{% endfor %}See {{ link }}"
    )
    check_template(template)
    jobs = listed(
        [{"title": "Nurse", "url": f"{URL}/1"}], template=template, old_version_id=3, new_version_id=4
    )
    (message,) = messages_for([jobs], APP)
    assert text_of(message) == f"{URL}\nNurse {URL}/1\nSee {APP}/watches/1/compare?old=3&new=4"


def test_a_template_loses_neither_the_link_nor_a_note_of_the_same_check():
    (message,) = messages_for([notice(template="Sold out", notes=("price is no longer on the page",))], APP)
    assert text_of(message) == f"{URL}\nOpen in sitesift: {APP}/watches/1\nprice is no longer on the page"


def test_details_are_cut_to_what_a_template_may_write():
    changes = (edited("word " * 2000 + "may", "word " * 2000 + "must"),) * 20
    (message,) = messages_for([notice(template="Mine\n{{ details }}", changes=changes)])
    assert message.title == "Mine"
    assert text_of(message).count("word must") == 20


def test_a_template_may_mention_people_and_a_page_may_not():
    title = messages_for([notice(template="@here {{ summary }}", summary="@everyone")])[0].title
    assert title.startswith("@here")
    assert "@everyone" not in title


def test_an_items_link_reaches_a_template_whole_and_mentions_nobody():
    links = [{"url": "https://maps.example/@51.5,-0.1"}, {"url": "https://video.example/@everyone"}]
    told = listed(links, template="{{ items.added|join(' ', 'url') }}")
    assert (
        messages_for([told])[0].title == "https://maps.example/@51.5,-0.1 https://video.example/%40everyone"
    )


def test_a_template_that_fails_or_does_not_apply_gives_the_plain_message():
    check_template("{{ 1 / fields.price|int }}")
    notices = [
        notice(template="{{ 1 / fields.price|int }}", fields={"price": "0"}),
        notice(template="{{ fields.nothing }}"),
        notice(template="Now cheaper", type=EventType.BROKEN),
    ]
    assert messages_for(notices) == list(map(message_of, notices))


@pytest.mark.parametrize(
    ("template", "complaint"),
    [
        ("ok\n{% if %}", "line 2"),
        ("{{ prise }}", "'prise' is unknown: choose from name"),
        ("{{ name|shout }}", "shout"),
        ("{{ name.__class__.__mro__ }}", "unsafe"),
        ("{% for n in range(99999) %}{{ name }}{% endfor %}", "over 50,000 characters"),
        pytest.param("x" * 10_001, "the limit is 10,000", id="length"),
    ],
)
def test_a_bad_template_is_refused(template, complaint):
    with pytest.raises(InputError, match=complaint):
        check_template(template)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_a_template_cannot_fill_the_memory():
    with pytest.raises(InputError, match="too much memory"):
        check_template("{{ (name * 10**8)|length }}")


def test_a_broken_python_is_not_blamed_on_the_template(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    with pytest.raises(InputError, match="Python failed"):
        check_template("{{ name }}")


def test_a_template_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr(templates, "RENDER_SECONDS", 0.5)
    endless = notice(
        template="{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}x"
    )
    assert messages_for([endless]) == [message_of(endless)]
