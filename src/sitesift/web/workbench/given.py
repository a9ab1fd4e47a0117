"""The pages that a form gives to a draft, as addresses or as files."""

from collections.abc import Sequence

from sitesift.errors import InputError
from sitesift.extract.lists.warnings import list_warning
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.service import MAX_GIVEN_PAGES, Service, required
from sitesift.web.formatting import sentence
from sitesift.web.forms import Upload
from sitesift.web.previews import Preview
from sitesift.web.workbench.pages import DraftPage
from sitesift.web.wrapper_drafts import MAX_DRAFT_BYTES


def given_pages(
    service: Service,
    upload: Upload,
    options: WatchOptions | None = None,
    known: Sequence[DraftPage] = (),
    *,
    for_lists: bool = False,
) -> list[DraftPage]:
    """With no `options`, they are fetched as the first of the `known` pages was."""
    urls = list(dict.fromkeys(upload.texts.get("urls", "").split()))
    if not 0 < len(urls) + len(upload.files) <= MAX_GIVEN_PAGES - len(known):
        raise InputError(f"give 1 to {MAX_GIVEN_PAGES} pages in all, as addresses or as files")
    if again := next((page.source for page in known if page.source in urls), None):
        raise InputError(f"{again} is here already: give another page")
    if options is None and known and (first := known[0].preview.watch):
        alike = (
            (url, WatchOptions.from_json(service.pages.options_for(url, first).to_json())) for url in urls
        )
        fetched = [
            each for url, own in alike for each in service.pages.fetch([url], own, for_lists=for_lists)
        ]
    else:
        fetched = service.pages.fetch(urls, options or WatchOptions(), for_lists=for_lists)
    previews = [Preview(required(result), watch) for watch, result in fetched]
    previews += (Preview(Page(data, file_name)) for file_name, data in upload.files.items())
    if sum(len(each.page.body) for each in (*previews, *(page.preview for page in known))) > MAX_DRAFT_BYTES:
        raise InputError(f"these pages have over {MAX_DRAFT_BYTES // 10**6} MB together: give fewer")
    return list(map(DraftPage.checked, previews))


def first_list_warning(pages: Sequence[DraftPage]) -> str:
    """Why one of the pages that were fetched may have only a part of its list."""
    warnings = (list_warning(page.parsed) for page in pages if page.preview.watch)
    return next((sentence(warning) for warning in warnings if warning), "")
