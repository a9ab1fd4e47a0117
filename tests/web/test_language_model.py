from tests.chat import DOES_NOT_FIT, FITS
from tests.shop import teapot
from tests.web.helpers import check, submit, text_of, tree_of, watch_through


def test_the_inbox_the_timeline_the_feed_and_the_api_tell_one_story(chat, service, client, site):
    watch = watch_through(service, site, teapot())
    submit(client, client.get("/watches/1/edit"), about="refunds", summarize="on")
    assert client.get("/api/v1/watches/1").json()["options"] == {"about": "refunds", "summarize": True}
    site["/teapot"] = teapot(below="<p>Find us in Mill Lane.</p>")
    check(service, watch)
    site["/teapot"], chat.answer = teapot(below="<p>No refunds.</p>"), FITS | {"summary": "<i>None</i> now."}
    check(service, watch)

    sentence = "Language model’s summary: <i>None</i> now."
    assert len(tree_of(inbox := client.get("/")).select(".inbox-items > li")) == 1
    assert sentence in text_of(inbox)
    timeline = text_of(client.get("/watches/1"))
    for words in (sentence, f"Set aside by the language model: {DOES_NOT_FIT['reason']}", "about “refunds”"):
        assert words in timeline
    feed = client.get("/feeds/changes.atom").text
    assert (feed.count("<entry>"), "&lt;i&gt;None&lt;/i&gt; now." in feed) == (1, True)
    told, set_aside, first = client.get("/api/v1/events").json()["items"]
    assert (told["alert"], told["llm"]["summary"]) == (True, "<i>None</i> now.")
    assert (set_aside["alert"], set_aside["llm"]["set_aside"], first["llm"]) == (False, True, None)


def test_with_no_model_the_form_and_the_watch_say_so(service, client, site):
    watch_through(service, site, teapot(), about="refunds")
    assert "None is set up yet" in text_of(client.get("/watches/1/edit"))
    assert "No language model is set up" in text_of(client.get("/watches/1"))
