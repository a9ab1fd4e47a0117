"""What the two SOCKS clients, aiohttp's and the browser's, have in common."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import aiohttp_socks
import python_socks

from sitesift.fetch.failures import socks_refusal
from sitesift.fetch.routes import Route

T = TypeVar("T")


async def through_socks(route: Route, attempt: Callable[[dict[str, Any]], Awaitable[T]]) -> T:
    """Call `attempt` with the clients' settings for each allowed address of the proxy, until one connects."""
    proxy = route.peer
    settings = {
        "proxy_type": python_socks.ProxyType[proxy.scheme[:6].upper()],
        "port": proxy.port,
        "username": proxy.user,
        "password": proxy.password,
        "rdns": not route.target_addresses,
    }
    failure: BaseException = ConnectionRefusedError()
    for address in await route.addresses():
        try:
            return await attempt(settings | {"host": address})
        except (python_socks.ProxyConnectionError, aiohttp_socks.ProxyConnectionError) as error:
            failure = error
        except OSError:  # Or a bad certificate, which is also a ValueError, would be blamed on the proxy.
            raise
        except (python_socks.ProxyError, aiohttp_socks.ProxyError, ValueError):  # Such as too long a login.
            raise socks_refusal(route.name) from None
        except aiohttp_socks.ProxyTimeoutError:
            raise TimeoutError from None
    while failure.__cause__:  # The system's own error says what went wrong.
        failure = failure.__cause__
    raise failure
