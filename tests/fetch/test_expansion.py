import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sitesift.document.parsed import ParsedPage
from sitesift.extract.readings import Reading
from sitesift.fetch.browser import expansion
from sitesift.model.element_boxes import boxes_in
from sitesift.model.expansion import EarlyStop, ExpansionLimits
from tests.fetch.clients import Client
from tests.growing import BUTTON, ON_PRESS, ON_SIGHT, PROSE, GrowingList, card, page_of, seeds
from tests.sites import Site

TALL = "<style>.card {height: 300px} footer {height: 2500px}</style>"
END = "<div id=end></div>"


def titles(page):
    return [item["title"] for item in Reading(ParsedPage(page)).items]


def names(page):
    return re.findall(r">(Seed \d+)<", page.body.decode())


@pytest.fixture
def expand(fetch):
    return lambda url, **limits: fetch(url, browser=True, expand=ExpansionLimits(**limits)).page


def side_by_side(read, cases):
    """What `read` gives for each case, on a site of its own. A fetch mostly waits, so they run at once."""

    def on_a_site(case):
        with Site() as site:
            return read(site, *case)

    with ThreadPoolExecutor(3) as pool:
        return dict(zip(cases, pool.map(on_a_site, cases.values()), strict=True))


WAYS_TO_LOAD = {
    "a div with a count, under an overlay, that never goes away": (
        f"<p>{PROSE}</p><p>4 of 12</p><div id=more><span>Weitere 4 Artikel laden</span></div>"
        "<div style='position: fixed; inset: 0'></div>",
        "more.onclick = () => load()",
    ),
    "a button in a shadow root, disabled for a while after each batch": (
        "<div id=host></div>",
        """host.attachShadow({mode: "open"}).innerHTML = "<button>Show 4 more</button>";
        const button = host.shadowRoot.firstChild;
        button.onclick = async () => {
          button.disabled = true;
          if (await load()) setTimeout(() => button.disabled = false, 600); else button.hidden = true;
        }""",
    ),
    "a link that is made anew each time, after a timer": (
        "<p id=pager><a href='?page=2'>もっと見る</a></p>",
        """pager.onclick = event => {
          event.preventDefault();
          const link = pager.innerHTML;
          pager.textContent = "…";
          setTimeout(async () => pager.innerHTML = await load() ? link : "", 900);
        }""",
    ),
    "a button that is built like a row": (
        "",
        """list.insertAdjacentHTML("beforeend", "<li id=more><button>More results</button>");
        more.firstChild.onclick = async () =>
          await load(rows => more.insertAdjacentHTML("beforebegin", rows)) || more.remove()""",
    ),
    "a button that replaces the rows, and starts again after the last": (
        BUTTON,
        "more.onclick = async () => await load(rows => list.innerHTML = rows) || (page = 0)",
    ),
    "a button whose batches come in boxes of their own": (
        BUTTON,
        """const put = rows => more.insertAdjacentHTML("beforebegin", `<div><ul>${rows}</ul></div>`);
        more.onclick = async () => await load(put) || more.remove()""",
    ),
    "an observer above a tall footer": (TALL + END, ON_SIGHT),
    "a scroll event, and then a button": (
        TALL + "<button id=more hidden>Load more</button>",
        f"""onscroll = async () => {{
          if (innerHeight + scrollY < document.body.scrollHeight - 50) return;
          onscroll = null;
          more.hidden = !await load();
        }}; {ON_PRESS}""",
    ),
    "an inner scroller": (
        TALL + "<style>#list {height: 400px; overflow: auto}</style>",
        """let isBusy;
        list.onscroll = async () => {
          if (isBusy || list.scrollTop + 410 < list.scrollHeight) return;
          isBusy = true;
          isBusy = !await load();
        }""",
    ),
}


def test_every_batch_is_loaded(expand):
    def read(site, after, script):
        page = expand(GrowingList(site, after, script).url)
        return names(page), page.expansion.stop, page.first_batch and names(page.first_batch)

    assert side_by_side(read, WAYS_TO_LOAD) == dict.fromkeys(WAYS_TO_LOAD, (seeds(12), None, seeds(4)))


def test_a_slow_batch_is_waited_for_though_a_tracker_answers_at_once(expand, site, monkeypatch):
    monkeypatch.setattr(expansion, "_PATIENCE", 0.5)
    growing = GrowingList(site, script=f"{ON_PRESS}; onclick = () => fetch('/track')", names=seeds(8))
    batch = site.pages["/batch"]
    site["/batch"] = lambda request: time.sleep(2) or batch(request)
    assert titles(expand(growing.url)) == seeds(8)


def test_a_last_row_that_takes_the_buttons_place_is_read(expand, site):
    script = """list.insertAdjacentHTML("beforeend", "<li id=more><button>Load more</button>");
    more.onclick = () => load(rows => more.outerHTML = rows)"""
    assert names(expand(GrowingList(site, "", script, seeds(5)).url)) == seeds(5)


def test_rows_that_were_only_hidden_are_read_once_shown(expand, site):
    rows = "".join(map(card, seeds(9)))
    style = "<style>.short > :nth-child(n+5) {display: none}</style>"
    script = "more.onclick = () => { list.className = ''; more.textContent = 'Show less' }"
    site["/"] = page_of(f"{style}<ul id=list class=short>{rows}</ul>{BUTTON}", script)
    page = expand(site.url())
    assert titles(page) == seeds(9)
    assert b"concealed" not in page.body


def test_no_other_button_that_says_more_is_pressed(expand, site):
    text = "<div>It sprouts early.</div><div>It likes the sun.</div><div>It keeps well.</div>"
    rows = "".join(card(name).replace("</li>", f"{text}<button>Show more</button></li>") for name in seeds(5))
    boxes = "".join(f"<li><label><input type=checkbox>Brand {name}</label>" for name in "ABCDEF")
    site["/"] = page_of(
        f"""<div><ul>{boxes}</ul><button>Show more</button></div><ul>{rows}</ul>
        <button>More filters</button> <button>Read more</button> <button aria-haspopup=menu>More</button>
        <a href=/news>More stories</a><div><p>{PROSE}</p><p><button>Show more</button></div>
        <h2>About us</h2><p>We sell seeds.</p><button>Show more</button>
        <ol>{"".join(map(card, seeds(9, start=6)))}</ol>
        <p style="width: 9em; height: 1em; overflow: hidden">{PROSE}</p><button>Show more</button>""",
        "addEventListener('click', () => fetch('/pressed'))",
    )
    page = expand(site.url())
    assert (page.expansion.stop, page.first_batch) == (None, None)
    assert not site.hits("/pressed")


@pytest.mark.parametrize(
    ("after", "script", "rows"),
    [
        ("<form action=/away><button>Load more</button></form>", "", 4),
        (BUTTON, "more.onclick = () => page < 2 ? load() : location.assign('/away')", 8),
        (
            BUTTON,
            "more.onclick = () => page < 2 ? load() : (history.pushState(0, '', '/away'), list.remove())",
            8,
        ),
    ],
)
def test_a_button_that_leaves_the_page_loses_no_rows(expand, site, after, script, rows):
    page = expand(GrowingList(site, after, script).url)
    assert (titles(page), page.expansion.stop) == (seeds(rows), EarlyStop.LEAVES)
    assert not [request for request in site.requests if request.path.startswith("/away")]


# Row 30 and the next 39 all say the same.
VIRTUAL = """const name = at => "Seed " + (at >= 30 && at < 70 ? 0 : at + 1), count = 120, height = 40;
const cells = at => `<td>${name(at)}</td><td>$2.50</td>`;
const range = (top, size) => Array.from({length: size}, (_, at) => Math.floor(top / height) + at)
  .filter(at => at >= 0 && at < count);
"""
BOX = "<div id=box style='height: 400px; overflow: auto'>{}</div>"
ROOM = "<div id=list style='position: relative; height: 4800px'></div>"
VIRTUAL_LISTS = {
    "rows placed absolutely": (
        BOX.format(ROOM),
        """(box.onscroll = () => list.innerHTML = range(box.scrollTop, 11).map(at =>
          `<div style="position: absolute; height: 40px; top: ${at * 40}px"><b>${name(at)}</b> $2.50</div>`
        ).join(""))()""",
    ),
    "placeholders until the scrolling has stopped": (
        BOX.format(ROOM),
        """const draw = label => list.innerHTML = range(box.scrollTop, 30).map(at =>
          `<div style="position: absolute; height: 40px; top: ${at * 40}px"><b>${label(at)}</b> $2.50</div>`
        ).join("");
        let idle = 0;
        box.onscroll = () => { idle = 0; draw(() => "…") };
        setInterval(() => ++idle === 4 && draw(name), 50)""",
    ),
    "nodes recycled late, as the window scrolls": (
        ROOM + TALL,
        """list.innerHTML = "<div style='position: absolute; height: 40px'></div>".repeat(24);
        const draw = () => range(Math.min(scrollY - list.offsetTop, 3840), 24).forEach(at => {
          list.children[at % 24].innerHTML = `<b>${name(at)}</b> $2.50`;
          list.children[at % 24].style.transform = `translateY(${at * height}px)`;
        });
        onscroll = () => setTimeout(draw, 60);
        draw()""",
    ),
    "a table with spacer rows": (
        BOX.format("<table style='border-spacing: 0'><thead><tr><th>Name<th>Price<tbody id=list></table>"),
        """box.style.overflowAnchor = "none";
        (box.onscroll = () => {
          const shown = range(box.scrollTop - 80, 15);
          const gap = rows => `<tr style="height: ${rows * height}px"></tr>`;
          list.innerHTML = gap(shown[0])
            + shown.map(at => `<tr style="height: 40px">${cells(at)}</tr>`).join("")
            + gap(count - 1 - shown.at(-1));
        })()""",
    ),
}


def test_each_row_of_a_virtual_list_is_kept_once_and_in_order(expand):
    def read(site, content, script):
        site["/"] = page_of(content, VIRTUAL + script)
        page = expand(site.url(), max_loads=0)
        return names(page), page.expansion.stop

    rows = [*seeds(30), *["Seed 0"] * 40, *seeds(50, start=71)]
    assert side_by_side(read, VIRTUAL_LISTS) == dict.fromkeys(VIRTUAL_LISTS, (rows, None))


def test_a_virtual_list_of_web_components_is_read_in_a_frame(expand, site):
    content, script = VIRTUAL_LISTS["rows placed absolutely"]
    component = """customElements.define("seed-name", class extends HTMLElement {
      connectedCallback() { this.attachShadow({mode: "open"}).innerHTML = `<b>${this.title}</b>` }
    });"""
    script = script.replace("<b>${name(at)}</b>", "<seed-name title='${name(at)}'></seed-name>")
    site["/list"] = page_of(content, VIRTUAL + component + script)
    site["/"] = "<h1>Our seeds</h1><iframe src=/list width=800 height=600></iframe>"
    assert names(expand(site.url())) == [*seeds(30), *["Seed 0"] * 40, *seeds(50, start=71)]


def test_an_early_stop_gives_the_rows_so_far_and_its_reason(expand, site):
    growing = GrowingList(site)
    page = expand(growing.url, max_loads=1)
    assert (names(page), page.expansion.stop) == (seeds(8), EarlyStop.LOADS)
    assert expand(growing.url, max_loads=2).expansion.stop is None
    growing.failing = 3
    page = expand(growing.url)
    assert (names(page), page.expansion.stop) == (seeds(8), EarlyStop.FAILED)


def test_scrolling_stops_at_the_limit_and_the_screenshot_is_taken_from_the_top(fetch, site):
    bar = "<div id=bar style='position: fixed; top: 0'>Free delivery</div>"
    url = GrowingList(site, TALL + END, ON_SIGHT, around=bar + "{}").url
    reply = fetch(url, browser=True, expand=ExpansionLimits(max_loads=1))
    assert (names(reply.page), reply.page.expansion.stop) == (seeds(8), EarlyStop.LOADS)
    assert [box.rect.top for box in boxes_in(reply.screenshot) if box.name == "div bar"] == [0]


def test_a_list_that_outgrows_the_size_limit_keeps_the_batches_that_fit(expand, site):
    script = "more.onclick = () => load(rows => list.innerHTML += `${rows}<!--${'x'.repeat(11e6)}-->`)"
    page = expand(GrowingList(site, script=script).url)
    assert (names(page), page.expansion.stop) == (seeds(8), EarlyStop.SIZE)


def test_an_endless_list_is_loaded_at_the_hosts_pace_until_the_time_is_up(site, monkeypatch):
    monkeypatch.setattr(expansion, "_TIME_SHARE", 0.2)
    growing = GrowingList(site, names=seeds(4000))
    with Client(timeout=20, host_delay=1) as client:
        reply = client.fetch(growing.url, browser=True, expand=ExpansionLimits())
    assert reply.page.expansion.stop is EarlyStop.TIME
    assert names(reply.page) == seeds(len(names(reply.page)))
    assert 1 <= reply.page.expansion.loads <= 4
    assert reply.screenshot
