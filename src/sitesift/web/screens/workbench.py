"""Pages side by side, with their fields: choose and name those, and put the wrapper to use."""

from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form, Request, Response

from sitesift.gather.plans import GatherPlan
from sitesift.render.summary import counted
from sitesift.web.context import Gatherings, WebService, context_of
from sitesift.web.downloads import table_download, wrapper_download
from sitesift.web.forms import Posted, Text
from sitesift.web.pages import go_to, page
from sitesift.web.paging import PAGE_SIZE
from sitesift.web.workbench.draft import Combine, WrapperDraft
from sitesift.web.workbench.drafts import WrapperDrafts

File = Literal["table.csv", "table.xlsx", "wrapper.json"]


async def _benches(request: Request) -> WrapperDrafts:
    return context_of(request).benches


KeptBenches = Annotated[WrapperDrafts, Depends(_benches)]


def _as_posted(benches: KeptBenches, bench_id: str, form: Posted) -> WrapperDraft:
    """Every form here sends the fields along, so that it acts on what the screen shows."""
    names = dict(zip(form.getlist("key"), form.getlist("name"), strict=False))
    combine: Combine = "intersection" if form.get("combine") == "intersection" else "union"
    return benches.change(bench_id, lambda bench: bench.chosen(names, form.getlist("on"), combine))


AsPosted = Annotated[WrapperDraft, Depends(_as_posted)]

router = APIRouter(prefix="/extract/pages/{bench_id}")


@router.get("")
def show(request: Request, benches: KeptBenches, bench_id: str) -> Response:
    bench = benches.get(bench_id)
    for sheet in bench.sheets:  # Better one clear page than frames that stay empty.
        context_of(request).previews.get(sheet.preview.id)
    return page(request, "workbench.html", bench=bench, **_table(bench))


@router.post("")
def choose(request: Request, bench: AsPosted) -> Response:
    return page(request, "workbench_table.html", **_table(bench))


@router.post("/fields")
def add_field(
    request: Request,
    benches: KeptBenches,
    bench: AsPosted,
    sheet: Annotated[int, Form()],
    text: Text = "",
    selector: Text = "",
) -> Response:
    bench = benches.change(bench.id, lambda current: current.with_value(sheet, text, selector))
    return page(request, "workbench_field.html", bench=bench, choice=bench.choices[-1])


@router.post("/download")
def start_download(request: Request, bench: AsPosted, file: Annotated[File, Form()]) -> Response:
    bench.wrapper()
    return go_to(request, f"/extract/pages/{bench.id}/{file}")


@router.get("/wrapper.json")
def wrapper_file(benches: KeptBenches, bench_id: str) -> Response:
    bench = benches.get(bench_id)
    return wrapper_download(bench.saved_as or "wrapper", bench.wrapper())


@router.get("/table.{ending}")
def table_file(benches: KeptBenches, bench_id: str, ending: Literal["csv", "xlsx"]) -> Response:
    bench = benches.get(bench_id)
    return table_download(bench.saved_as or "table", ending, *bench.table())


@router.post("/save")
def save(
    request: Request, service: WebService, benches: KeptBenches, bench: AsPosted, title: Text = ""
) -> Response:
    name = " ".join(title.split())
    benches.change(bench.id, lambda current: current.saved(service.wrappers, name))
    return go_to(request, f"/extract/pages/{bench.id}", f"Saved as “{name}”. It is listed under Extract.")


@router.post("/watch")
def watch_pages(request: Request, service: WebService, bench: AsPosted, every: Text = "1h") -> Response:
    watches = bench.watched(service, every)
    service.check_now(watches)
    path = f"/watches/{watches[0].id}" if len(watches) == 1 else "/watches"
    return go_to(
        request, path, f"Watching {counted(len(watches), 'page')}. Changes will appear in the inbox."
    )


@router.post("/gather")
def gather(
    request: Request,
    service: WebService,
    gatherings: Gatherings,
    bench: AsPosted,
    index: Text = "",
    like: Text = "",
) -> Response:
    plan = GatherPlan(
        index,
        options=bench.fetch_options(service, index),
        extractor=bench.wrapper(),
        like=like.strip() or None,
    )
    return go_to(request, f"/extract/gatherings/{gatherings.start(plan).id}")


def _table(bench: WrapperDraft) -> dict[str, Any]:
    columns, rows = bench.table()
    total = sum(len(sheet.rows) for sheet in bench.sheets)
    return {"columns": columns, "rows": list(islice(rows, PAGE_SIZE)), "total": total}
