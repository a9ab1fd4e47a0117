"""The app's background runs of gathering, which the Extract screen and the API share."""

from asyncio import to_thread
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, FastAPI, Request

from sitesift.gather.jobs import Job, Jobs


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Jobs]]:
    jobs = Jobs(app.state.context.service.settings)
    try:
        yield {"gatherings": jobs}
    finally:
        await to_thread(jobs.close)


async def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.state.gatherings
    return jobs


Gatherings = Annotated[Jobs, Depends(_jobs)]


async def _job(gatherings: Gatherings, gathering_id: str) -> Job:
    return gatherings.get(gathering_id)


NamedGathering = Annotated[Job, Depends(_job)]
