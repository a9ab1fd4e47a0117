import asyncio
import json
import os
import sys
from datetime import timedelta

from mcp import Client, StdioServerParameters

from sitesift.model.options import WatchOptions
from tests.chat import DOES_NOT_FIT, FITS, SUMMARY
from tests.lists import RELEASES, page, press
from tests.shop import teapot
from tests.web.helpers import watch_through


def changes(agent, **arguments):
    return agent("list_changes", **arguments)["untrusted"]["changes"]


def diff_of_last(agent):
    return "".join(agent.parts("read_change", "diff", change=changes(agent)[0]["id"]))


def test_a_watch_is_added_once_listed_checked_and_its_change_told(agent, site):
    site["/teapot"] = teapot()
    first, again = (agent("add_watch", url=site.url("/teapot"), price=True, tags=["tea"]) for _ in range(2))
    site["/teapot"] = teapot("19.00")

    checked = agent("check_watch", watch=first["id"])

    assert (first["new"], again["new"], again["id"]) == (True, False, first["id"])
    assert (checked["status"], checked["alert"]) == ("changed", True)
    [watch] = agent("list_watches", tag="tea")["untrusted"]["watches"]
    assert (watch["name"], watch["fields"]["price"]) == ("Clay teapot", "19.00")
    assert watch["options"] == {"price": True}
    assert [change["summary"] for change in changes(agent)] == [checked["untrusted"]["summary"]]
    assert diff_of_last(agent) == "changed: price [-24.50-]{+19.00+}"


def test_a_new_watch_has_its_first_version_at_once(agent, site):
    site["/teapot"] = teapot()
    added = agent("add_watch", url=site.url("/teapot"))
    site["/teapot"] = teapot(stock="In stock soon")

    assert agent("check_watch", watch=added["id"])["alert"]
    assert diff_of_last(agent) == "@ Clay teapot\nchanged: In stock{+ soon+}"
    assert "404" in agent("add_watch", url=site.url("/gone"))["untrusted"]["watch"]["error"]


def test_changes_are_asked_for_since_a_time_or_a_while_ago(agent, service, site, clock):
    watch = watch_through(service, site, teapot("1.00"), teapot("2.00"), price=True)
    clock.offset = timedelta(days=3)
    between = (clock() - timedelta(days=1)).astimezone().isoformat()
    assert "overdue" in agent("list_changes")["note"]
    site["/teapot"] = teapot("3.00")
    agent("check_watch", watch=watch.id)

    counts = [len(changes(agent, since=since)) for since in (between, between[:10], "2d", "4 days ago")]

    assert counts == [1, 1, 1, 2]
    assert [change["type"] for change in changes(agent, alerts_only=False)] == ["changed", "changed", "first"]
    assert "note" not in agent("list_changes")


def test_what_the_language_model_found_is_told_as_untrusted(chat, agent, service, site):
    watch = watch_through(service, site, teapot(), about="refunds", summarize=True)
    site["/teapot"] = teapot(below="<p>Find us in Mill Lane.</p>")
    checked = agent("check_watch", watch=watch.id)
    site["/teapot"], chat.answer = teapot(below="<p>No refunds.</p>"), FITS
    agent("check_watch", watch=watch.id)

    told, set_aside, first = changes(agent, alerts_only=False)

    assert changes(agent) == [told]
    assert (told["llm"]["summary"], "llm" in first) == (SUMMARY, False)
    assert (set_aside["llm"]["set_aside"], set_aside["llm"]["reason"]) == (True, DOES_NOT_FIT["reason"])
    assert (checked["alert"], checked["untrusted"]["llm"]) == (False, set_aside["llm"])


def test_a_large_change_is_a_line_in_the_list_and_whole_in_parts(agent, service, site):
    stories = [f"Story {number} tells how ferry {number} reached the harbour" for number in range(400)]
    watch_through(
        service, site, page("<p>No news</p>"), page("".join(f"<p>{story}</p>" for story in stories))
    )

    assert len(json.dumps(changes(agent))) < 600
    diff = diff_of_last(agent)
    assert [story for story in stories if f"added: {story}" not in diff] == []


def test_new_items_come_with_their_links(agent, service, site):
    watch_through(service, site, press(0, 1, 2, 3), press(4, 0, 1, 2, 3), items=True)
    assert diff_of_last(agent) == f"added: {RELEASES[4]} {site.url('/news/flood-wall-is-finished')}"


def test_a_sites_change_has_the_text_of_its_pages(agent, service, site):
    site["/teapot"] = teapot()
    watch = watch_through(service, site, page("<a href=/teapot>Teapot</a>"), path="/", site=True)
    for price in ("19.00", "17.00"):
        site["/teapot"] = teapot(price)
        agent("check_watch", watch=watch.id)

    diff = agent("read_change", change=changes(agent)[1]["id"])["untrusted"]["diff"]

    assert diff.endswith(f"# {site.url('/teapot')}\n@ Clay teapot\nchanged: Now [-24.50-]{{+19.00+}} EUR")


def test_many_watches_come_in_parts(agent, service, site):
    service.watches.add([site.url(f"/{number}") for number in range(130)], WatchOptions())
    parts = list(agent.parts("list_watches", "watches"))
    assert len(parts) > 2
    assert [watch["id"] for part in parts for watch in part] == list(range(1, 131))


def test_no_answer_has_a_secret_of_the_owners(agent, service, site):
    token = "s3cr3tT0k3nV4lu3"
    secrets = {"auth": f"me:{token}", "headers": {"X-Key": token}, "notify": [site.url(f"/hook?key={token}")]}
    pages = (teapot(below=f"<p>Feed {token} has {count} entries</p>") for count in ("no", "two"))
    watch = watch_through(service, site, *pages, path=f"/feed?token={token}", **secrets)
    site[f"/feed?token={token}"] = teapot(below=f"<p>Feed {token} is closed</p>")

    answers = [
        agent("check_watch", watch=watch.id),
        agent("list_watches"),
        changes(agent),
        diff_of_last(agent),
    ]

    assert all("(hidden)" in str(answer) and token not in str(answer) for answer in answers)
    assert [agent("list_watches", search=words)["total"] for words in ("TEAPOT feed", token[:4])] == [1, 0]


def test_the_command_serves_a_client_on_standard_input_and_output(service, site):
    site["/teapot"] = teapot()
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "sitesift", "mcp"], env=dict(os.environ)
    )

    async def main():
        async with Client(command) as client:
            return await client.list_tools(), await client.call_tool(
                "add_watch", {"url": site.url("/teapot")}
            )

    listed, added = asyncio.run(main())

    assert {"read_page", "add_watch", "list_changes"} < {tool.name for tool in listed.tools}
    assert json.loads(added.content[0].text)["untrusted"]["watch"]["name"] == "Clay teapot"
    assert service.watches.count() == 1
