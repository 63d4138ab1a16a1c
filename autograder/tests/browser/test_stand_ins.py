"""What stands in for a library in a browser does as the library does."""

import asyncio
import collections
import dataclasses
import datetime
import decimal
import enum
import re
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx2
import meteorjson
import ormsgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessage
from langgraph.checkpoint.serde import jsonplus
from langgraph.types import Command, Send

from looplab.browser import adapting
from looplab.browser.stand_ins import httpx2_jsfetch
from looplab.browser.stand_ins import meteorjson as own_json
from looplab.browser.stand_ins import ormsgpack as own_msgpack
from looplab.host import GRADING_ADDRESS
from looplab.model.endpoint import Endpoint

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.text(max_size=8)
FLOATS = st.floats(allow_nan=False, allow_infinity=False)
ID = re.compile(r"chatcmpl-\w+")
Point = collections.namedtuple("Point", "x y")
Colour = enum.StrEnum("Colour", "RED")
Size = enum.IntEnum("Size", "SMALL")


class Label(str):
    pass


@dataclasses.dataclass
class Order:
    items: tuple


AWKWARD = [
    *(Point(1, 2), Colour.RED, Size.SMALL, Label("a"), Order((1, "a")), {1, 2}, "\ud800", b"\0"),
    *(uuid.UUID(int=7), decimal.Decimal("1.5"), datetime.date(2026, 1, 2), bytearray(b"a")),
    *(collections.OrderedDict(a=1), collections.deque([1]), collections.Counter("aa")),
    *(AIMessage("a", id="1"), Send("node", {"a": (1,)}), Command(goto="a"), ValueError("a")),
    *({(1, (2, 3)): 4, 5: 6, None: 7}, 2**70, object, lambda: None),
]


def stored_and_read(library, value):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsonplus, "ormsgpack", library)
        serializer = jsonplus.JsonPlusSerializer(allowed_msgpack_modules=True)
        try:
            stored = serializer.dumps_typed([value])
        except TypeError:
            return "refused"
        return stored, repr(serializer.loads_typed(stored))


@pytest.mark.parametrize("value", AWKWARD, ids=lambda value: type(value).__name__)
def test_a_checkpoint_of_any_type_has_the_same_bytes(value):
    assert stored_and_read(own_msgpack, value) == stored_and_read(ormsgpack, value)


@quick
@given(
    st.recursive(
        SCALARS | FLOATS | st.binary(max_size=4),
        lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(SCALARS, inner),
        max_leaves=8,
    )
)
def test_a_checkpoint_of_any_shape_has_the_same_bytes(value):
    assert stored_and_read(own_msgpack, value) == stored_and_read(ormsgpack, value)


@quick
@given(
    st.recursive(
        SCALARS | FLOATS,
        lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner),
        max_leaves=8,
    )
)
def test_each_json_library_reads_what_the_other_wrote(value):
    assert own_json.loads(meteorjson.dumps(value)) == meteorjson.loads(own_json.dumps(value))
    assert meteorjson.loads(own_json.dumps(value)) == value


@pytest.fixture(scope="module")
def endpoint():
    with Endpoint() as server:
        yield server
        server.shutdown()


def ask(client, url, path="/chat/completions", **body):
    question = {"model": "gpt", "messages": [{"role": "user", "content": "Hello, año"}], **body}
    return client.post(url + path, json=question, timeout=0.15 if "slow" in str(body) else 30)


@pytest.mark.parametrize(
    "case",
    [{}, {"stream": True}, {"model": "gpt-broken"}, {"path": "/nowhere"}, {"model": "gpt-slow"}],
    ids=str,
)
def test_the_transport_answers_as_the_server_does_over_a_socket(endpoint, case):
    def outcome(request):
        try:
            reply = request()
        except httpx2.TimeoutException as error:
            return type(error)
        return reply.status_code, reply.headers["content-type"], ID.sub("", reply.text)

    url = "http://{}:{}/v1".format(*GRADING_ADDRESS)
    own = httpx2.Client(transport=httpx2_jsfetch.JavascriptFetchTransport())
    own_async = httpx2.AsyncClient(transport=httpx2_jsfetch.AsyncJavascriptFetchTransport())
    with httpx2.Client(trust_env=False) as real:
        expected = outcome(lambda: ask(real, endpoint.url, **case))
    assert outcome(lambda: ask(own, url, **case)) == expected
    assert outcome(lambda: adapting.run_to_the_end(ask(own_async, url, **case))) == expected


def test_the_transport_says_that_another_server_needs_a_local_install(endpoint):
    own = httpx2.Client(transport=httpx2_jsfetch.JavascriptFetchTransport())
    with pytest.raises(httpx2.ConnectError, match="needs a local install"):
        ask(own, endpoint.url)


def test_a_pool_without_threads_gives_the_same_results_and_errors():
    class AtOnce(ThreadPoolExecutor):
        submit = adapting.submit_at_once

    def outcomes(kind):
        with kind() as pool:
            failed = pool.submit(divmod, 1, 0)
            return list(pool.map(divmod, [7, 8], [2, 3])), repr(failed.exception())

    assert outcomes(AtOnce) == outcomes(ThreadPoolExecutor)


def test_the_loop_without_sockets_runs_tasks_in_the_same_order():
    async def main():
        order = []

        async def after(seconds):
            await asyncio.sleep(seconds)
            order.append(seconds)

        await asyncio.gather(after(0.2), after(0), after(0.1))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(after(60), 0.01)
        return order

    assert adapting.run_to_the_end(main()) == asyncio.run(main()) == [0, 0.1, 0.2]

    async def in_a_kernel():
        with closing(adapting.BlockingLoop()) as loop:
            return loop.run_until_complete(main())

    assert asyncio.run(in_a_kernel()) == [0, 0.1, 0.2]


def test_sleep_in_naps_is_never_short():
    began = time.monotonic()
    adapting.sleep(0.01)
    assert time.monotonic() - began >= 0.01
