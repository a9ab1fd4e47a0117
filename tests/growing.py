"""Lists that come in batches, as a shop's scripts load them."""

from urllib.parse import parse_qs, urlsplit

from tests.sites import Response

PROSE = "All our seeds are grown on the farm, dried in the barn, and tested each winter before we pack them."
BUTTON = "<button id=more>Load more</button>"
# `load` adds the next batch, and gives whether there are further ones.
LOAD = """let page = 1;
async function load(put = rows => list.insertAdjacentHTML("beforeend", rows)) {
  const reply = await fetch("/batch?page=" + (page + 1));
  if (!reply.ok) return true;
  page++;
  put(await reply.text());
  return reply.headers.has("X-More");
}"""
ON_PRESS = "more.onclick = async () => await load() || more.remove()"
ON_SIGHT = """new IntersectionObserver(async ([end], observer) => {
  if (!end.isIntersecting) return;
  observer.unobserve(end.target);
  if (await load()) observer.observe(end.target);
}).observe(end)"""


def seeds(count, start=1):
    return [f"Seed {number}" for number in range(start, start + count)]


def card(name):
    link = name.lower().replace(" ", "-")
    return (
        f'<li class=card><h2><a href="/p/{link}">{name}</a></h2><span class=price>${len(name)}.50</span></li>'
    )


def page_of(content, script=""):
    return f"""<!doctype html><title>Seeds</title><nav><a href=/>Shop</a> <a href=/about>About</a></nav>
    <main><h1>Seeds</h1>{content}</main><footer>A shop for seeds</footer><script>{LOAD};{script}</script>"""


class GrowingList:
    """Serves `names` at /seeds, four at a time. A test may change them, or have a batch fail."""

    def __init__(self, site, after=BUTTON, script=ON_PRESS, names=None, around="{}"):
        self.names, self.failing = seeds(12) if names is None else names, None
        self.after, self.script, self.around = after, script, around
        self.url = site.url("/seeds")
        site["/seeds"], site["/batch"] = self._page, self._batch

    def _rows(self, number):
        return "".join(map(card, self.names[4 * number - 4 : 4 * number]))

    def _page(self, request):
        number = _number(request)
        after = self.after(number) if callable(self.after) else self.after
        content = self.around.format(f"<ul id=list>{self._rows(number)}</ul>{after}")
        return page_of(content, f"page = {number}; {self.script}")

    def _batch(self, request):
        number = _number(request)
        if number == self.failing:
            return Response("Busy", 503)
        return Response(self._rows(number), headers={"X-More": "1"} if 4 * number < len(self.names) else {})


def _number(request):
    return int(parse_qs(urlsplit(request.path).query).get("page", [1])[0])
