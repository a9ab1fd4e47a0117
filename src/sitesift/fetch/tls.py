"""Which certificates a connection accepts."""

import ssl
import sys
from functools import cache, lru_cache

from sitesift.fetch.options import certificates_in


@lru_cache(16)
def ssl_context(ca: str | None, insecure: bool) -> ssl.SSLContext:
    """Trusts the system's authorities and `ca`, or if `insecure` anything.

    Not from `ssl.create_default_context`, which since Python 3.13 refuses many private authorities.
    """
    if insecure:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    else:
        context = _system_context()
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # So `ca` need not hold a root.
        if ca:
            context.load_verify_locations(cadata=certificates_in(ca))
    context.set_alpn_protocols(["http/1.1"])
    return context


def default_context_suffices(ca: str | None, insecure: bool) -> bool:
    """Whether Python's default context trusts the same, which spares the 40 ms that a new one takes."""
    return not (ca or insecure) and sys.version_info < (3, 13) and _openssl_has_the_system_store()


def _system_context() -> ssl.SSLContext:
    if _openssl_has_the_system_store():  # truststore would read that file again for every connection.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    else:
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    return context


@cache
def _openssl_has_the_system_store() -> bool:
    return sys.platform == "linux" and bool(ssl.get_default_verify_paths().cafile)
