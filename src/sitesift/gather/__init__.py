"""From an index page to one table: follow its "next" pages, and its items' links."""

from contextlib import aclosing

from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.sources import owners_policy
from sitesift.gather.runs import Gathering
from sitesift.gather.walk import Progress, Results
from sitesift.settings import Settings


async def as_owner(gathering: Gathering, progress: Progress | None = None) -> Results:
    """Run with this process's settings, for an index that the owner named and that so may be private."""
    settings = Settings.from_environment()
    policy = owners_policy(gathering.plan.index, gathering.plan.options, settings)
    async with Fetcher(settings) as fetcher, aclosing(gathering.run(fetcher, policy, progress)) as results:
        async for result in results:
            yield result
