import pytest

from sitesift.lexicon.consent import asks_consent, asks_to_pay, says_refuse
from tests.fetch.test_frames import component, texts

TELL = """<script>const tell = what => fetch("/told/" + what)</script>"""
OVER = 'style="position: fixed; inset: 0; background: white"'


def told(site):
    return [each.path.removeprefix("/told/") for each in site.requests if each.path.startswith("/told/")]


def buttons(refuse="Reject all", attributes=""):
    return f"""<button onclick="tell('accepted')">Accept all</button>
    <button {attributes} onclick="tell('refused'); this.parentNode.hidden = true">{refuse}</button>"""


DIALOGS = {
    "a platform's, in any language": f"""<div id=onetrust-consent-sdk><div {OVER}>Fótspor
        {buttons("Hafna öllum", "id=onetrust-reject-all-handler")}</div></div>""",
    "in a shadow root": f"""{component("x-cmp", f"<div {OVER}>Privacy {buttons('Deny')}</div>")}
        <x-cmp id=usercentrics-root></x-cmp>""",
    "a site's own, which comes late": f"""<script>setTimeout(() =>
        document.body.insertAdjacentHTML("beforeend",
        `<div {OVER}>Wir verwenden Cookies. {buttons("Nur notwendige Cookies")}</div>`), 1200)</script>""",
}


@pytest.mark.parametrize("kind", DIALOGS)
def test_a_consent_dialog_is_refused_and_left_out(fetch, site, kind):
    site["/"] = f"{TELL}<p>Own</p>{DIALOGS[kind]}"
    assert texts(fetch(site.url(), browser=True).page) == ["Own"]
    assert told(site) == ["refused"]


def test_a_dialog_in_a_frame_is_refused_and_the_reload_is_read_but_not_remembered(fetch, site, other):
    other["/"] = """<p>Your choices</p><button class=sp_choice_type_11>Yes</button>
    <button class=sp_choice_type_13 onclick="parent.postMessage('no', '*')">No</button>"""
    wall = f"""<p>Teaser</p><div id=sp_message_container_1 {OVER}><iframe src=http://cmp.test:{other.port}/></iframe>
    </div><script>document.cookie = "choice=none"; onmessage = () => {{
        document.cookie = "choice=no"; document.cookie = "closed=1"; location.reload() }}</script>"""
    site["/"] = lambda request: "<p>Article" if "closed" in request.headers.get("cookie", "") else wall
    reply = fetch(site.url(), browser=True)
    assert (texts(reply.page), texts(reply.unflattened)) == (["Article"], ["Teaser"])
    assert "choice\tnone" in reply.cookies
    assert "closed" not in reply.cookies


def test_nothing_but_a_free_refusal_in_a_consent_dialog_is_pressed(fetch, site):
    site["/"] = f"""{TELL}<main><p>Request 7: we use cookies on the website. {buttons("Reject")}</main>
    <div role=dialog>Cookie swap on Friday. Will you come?
    <button onclick="tell('declined')">Decline</button></div>
    <div role=dialog>Ann invites you to the bug tracker of this site. {buttons("Decline")}</div>
    <div role=dialog>Join the cookie club on our website!
    <button onclick="tell('declined')">Decline</button></div>
    <div role=dialog>Approve order 7? {buttons("Reject")} <a href=/policy>Cookie policy</a></div>
    <article><div class=cookie-notice>We use cookies for 12 months. {buttons()}</div></article>
    <div id=cc-main class=cc-window>Pay by card</div>
    <div role=dialog>We use cookies. {buttons("Reject and subscribe")}</div>
    <div role=dialog hidden>We use cookies. {buttons()}</div>
    <div id=didomi-host>{buttons("Refuser et s’abonner", "id=didomi-notice-disagree-button")}</div>"""
    text = " ".join(texts(fetch(site.url(), browser=True).page))
    assert all(kept in text for kept in ("Cookie swap on Friday", "for 12 months", "Pay by card"))
    assert told(site) == []


def test_a_refusal_that_leads_to_an_offer_is_followed_back_and_none_leaves_the_site(fetch, site, other):
    site["/"] = "<p>Own</p><div role=dialog>We use cookies. <a href=/offer>Decline</a></div>"
    site["/offer"] = "<script>document.cookie = 'no=1'</script><p>Subscribe"
    page = fetch(site.url(), browser=True).page
    assert (page.address, texts(page)) == (site.url(), ["Own"])

    site["/"] = f"<p>Own</p><div role=dialog>We use cookies. <a href={other.url()}>Decline</a></div>"
    assert texts(fetch(site.url(), browser=True).page) == ["Own"]
    assert not other.requests


def test_steps_answer_a_dialog_themselves_and_it_is_refused_only_in_their_way(fetch, site):
    site["/"] = f"""{TELL}<button id=go onclick="tell('went')">Go</button><div {OVER}>We use cookies.
    {buttons()}<button id=ok onclick="tell('ok'); this.parentNode.remove()">OK</button></div>"""
    fetch(site.url(), browser=True, steps=("click #ok", "click #go"))
    fetch(site.url(), browser=True, steps=("click #go",))
    assert told(site) == ["ok", "went", "refused", "went"]


@pytest.mark.parametrize(
    "label",
    [
        *(
            "Reject All",
            "Reject non-essential cookies",
            "Use necessary cookies only",
            "No, thanks",
            "I don’t agree",
        ),
        *("Alle Cookies ablehnen", "Continuer sans accepter →", "Tout refuser", "Rechazar todas las cookies"),
        *("Alleen noodzakelijke cookies", "Odrzuć wszystkie", "Tümünü Reddet", "Отклонить все", "すべて拒否"),
        *("すべてのCookieを拒否する", "全部拒绝", "모두 거부", "رفض الكل", "ปฏิเสธทั้งหมด"),
    ],
)
def test_refusals_are_known_in_many_languages(label):
    assert says_refuse(label)


@pytest.mark.parametrize(
    "label",
    ["Accept all", "Cookies", "", "Reject & pay", "Ablehnen und abonnieren", "Settings", "同意", "Agree"],
)
def test_other_labels_are_no_refusals(label):
    assert not says_refuse(label)


def test_a_sites_cookies_are_told_from_a_bakers_and_a_price_from_a_refusal():
    assert asks_consent("Tämä sivusto käyttää evästeitä")
    assert not asks_consent("Oat cookies, 12 for a pound")
    assert asks_to_pay("Rifiuta e abbonati")
    assert asks_to_pay("No ads for 2,99 €")
    assert not asks_to_pay("Hafna öllum")
