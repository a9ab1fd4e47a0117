"""Point at a part of a page, and see what a watch then says."""

from sitesift.document.anchors import anchor_of
from sitesift.document.dom import parse_dom
from sitesift.web.comparisons import Comparisons
from sitesift.web.picker.ignoring import ignores_for
from tests.web.helpers import check


def anchor_in(markup, selector):
    dom = parse_dom(markup)
    return anchor_of(dom.select_one(selector), dom)


def advised(service, watch, old=None, new=None):
    comparison = Comparisons(service).fresh(watch, old, new)
    change = next(each for each in comparison.changes if each.kind == "content")
    return next(way for way in ignores_for(service, comparison, change) if way.is_advised)


def alerts(service, site, watch, markup):
    site["/teapot"] = markup
    result = check(service, watch)
    return result.summary if result.alert else None
