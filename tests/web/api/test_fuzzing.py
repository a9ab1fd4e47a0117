"""Schemathesis makes up requests for every operation. The `offline` fixture keeps them all on loopback."""

import socket

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from sitesift.extract import load
from tests.shop import teapot
from tests.sites import Site
from tests.web.api.calls import API
from tests.web.helpers import watch_through

EXAMPLES = 10


def test_the_fence_around_these_tests_holds(site):
    with pytest.raises(socket.gaierror, match="in this test"):
        socket.getaddrinfo("localhost", site.port)
    with Site() as other, pytest.raises(ConnectionRefusedError, match="in this test"):
        socket.create_connection(("127.0.0.1", other.port))


def test_no_made_up_request_causes_a_server_error(client, service, site):
    schema = schemathesis.openapi.from_dict(client.get(f"{API}/openapi.json").json())
    watch = watch_through(service, site, teapot("24.50"), teapot("19.00"), fields={"price": "24.50"})
    service.wrappers.put("teapots", load(watch.options.wrapper))
    # Made-up ids and addresses would seldom get past the first check.
    real = {"watch_id": watch.id, "version_id": 2, "event_id": 1, "name": "teapots"}
    real |= {"url": watch.url, "wrapper": watch.options.wrapper}
    operations = sorted(
        (each.ok() for each in schema.get_all_operations()), key=lambda each: each.method == "delete"
    )
    statuses = set()

    def attempt(operation):
        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.booleans()
        )
        def send(case, plausible):
            for part in (case.path_parameters, case.body) if plausible else ():
                if isinstance(part, dict):
                    part.update({key: real[key] for key in part.keys() & real.keys()})
            answer = client.send(request_of(case))
            assert answer.status_code < 500, answer.text
            statuses.add(answer.status_code)

        send()

    def request_of(case):
        sent = requests.Request(**case.as_transport_kwargs(base_url=str(client.base_url))).prepare()
        return client.build_request(
            sent.method,
            sent.url,
            content=sent.body,
            headers={"Content-Type": sent.headers.get("Content-Type", "")},
        )

    for operation in operations:
        attempt(operation)
    assert len(operations) > 40
    assert statuses >= {200, 204, 400, 404, 422}
