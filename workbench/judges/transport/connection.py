"""One worker's HTTP connection: it posts, retries, and counts what each reply used."""

import asyncio
import json
import random
import ssl
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from functools import cache
from http.cookiejar import CookieJar
from typing import Any

import httpx

from workbench.judges.failures import CallFailedError, TransientError, UnreachableError
from workbench.judges.transport.hosts import Endpoint
from workbench.judges.transport.http_errors import checked_body
from workbench.judges.transport.meter import Meter
from workbench.judges.transport.usage import used

MAX_REPLY_BYTES = 20_000_000
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
# Local servers take placeholders such as "none", and blanking those would garble replies.
_SHORTEST_SECRET = 8


@dataclass(frozen=True, slots=True)
class Exchange:
    """A request and its reply as they were on the wire, less the headers, which hold the key."""

    url: str
    request: str
    status: int | None
    reply: str


def wire_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def backoff(retry: int) -> float:
    """From half a second up to five, less a random part, as the hosts' own clients wait."""
    return min(0.5 * 2**retry, 5) * random.uniform(0.75, 1)


class Connection:
    """Each worker has a client of its own, because a shared pool rescans all its connections."""

    def __init__(
        self,
        endpoint: Endpoint | None,
        meter: Meter,
        on_exchange: Callable[[Exchange], None] | None = None,
    ) -> None:
        self.meter = meter
        self._endpoint = endpoint
        self._on_exchange = on_exchange
        self._client: httpx.AsyncClient | None = None
        self._reserved = 0

    async def post(self, body: dict[str, Any]) -> dict[str, Any]:
        assert self._endpoint is not None
        request = wire_json(body)
        for retry in range(self._endpoint.host.retries):
            try:
                return await self._attempt(self._endpoint, request)
            except TransientError as failure:
                # A wait that the server named is kept by the meter, for every worker.
                await self.meter.sleep(backoff(retry) if failure.retry_after is None else 0)
        return await self._attempt(self._endpoint, request)

    @contextmanager
    def reserving(self, calls: int) -> Iterator[None]:
        """Admit several calls at once, so that no cap falls between those of one verdict."""
        self.meter.admit(calls)
        self._reserved = calls
        try:
            yield
        finally:
            self.meter.settle(self._reserved)
            self._reserved = 0

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def _attempt(self, endpoint: Endpoint, request: str) -> dict[str, Any]:
        if self._reserved:
            self._reserved -= 1
        else:
            self.meter.admit(1)
        try:
            await self.meter.take_turn()
            started = time.perf_counter()
            response, text = await self._send(endpoint, request)
            body = checked_body(endpoint.host, response.status_code, response.headers, text)
        except TransientError as failure:
            self.meter.hold_back(failure.retry_after or 0)
            raise
        finally:
            self.meter.settle()
        self.meter.count_reply(
            time.perf_counter() - started, *used(endpoint.host, body.get("usage"))
        )
        return body

    async def _send(self, endpoint: Endpoint, request: str) -> tuple[httpx.Response, str]:
        self._client = self._client or _client(endpoint)
        title, status, text = endpoint.host.title, None, ""
        try:
            async with asyncio.timeout(endpoint.timeout):
                response = await self._client.send(self._request(endpoint, request), stream=True)
                async with aclosing(response):
                    status, text = response.status_code, _redacted(await _read(response), endpoint)
                return response, text
        except TimeoutError:
            raise TransientError(f"{title} gave no reply in {endpoint.timeout:g} s.") from None
        except httpx.ConnectError as error:
            raise UnreachableError(f"Cannot reach {endpoint.url}: {error}.") from None
        except (httpx.HTTPError, zlib.error) as error:
            raise TransientError(f"The connection broke ({type(error).__name__}).") from None
        finally:
            if self._on_exchange:
                self._on_exchange(Exchange(str(endpoint.url), request, status, text))

    def _request(self, endpoint: Endpoint, text: str) -> httpx.Request:
        """The client would merge the address, the headers and its cookies anew for each."""
        assert self._client is not None
        content = text.encode(errors="replace")
        return httpx.Request("POST", endpoint.url, headers=self._client.headers, content=content)


def _client(endpoint: Endpoint) -> httpx.AsyncClient:
    headers = {"Content-Type": "application/json", "Accept-Encoding": "gzip"}
    if endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    may_use_proxy = endpoint.url.host not in _LOOPBACK
    return httpx.AsyncClient(
        headers=headers, cookies=_NoCookies(), verify=_tls(), timeout=None, trust_env=may_use_proxy
    )


class _NoCookies(CookieJar):
    """None is ever sent, so a reply need not be searched for them."""

    def extract_cookies(self, response: object, request: object) -> None:
        pass


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def _read(response: httpx.Response) -> str:
    # httpx would unpack each chunk whole, to as much as a thousand times its size.
    is_packed = response.headers.get("content-encoding", "").lower() == "gzip"
    content, gzip = bytearray(), zlib.decompressobj(zlib.MAX_WBITS | 16)
    async for chunk in response.aiter_raw():
        room = MAX_REPLY_BYTES + 1 - len(content)
        content += gzip.decompress(chunk, room) if is_packed else chunk
        if len(content) > MAX_REPLY_BYTES:
            raise CallFailedError(f"The reply is over {MAX_REPLY_BYTES // 10**6} MB.")
    return content.decode(errors="replace")


def _redacted(text: str, endpoint: Endpoint) -> str:
    """Some servers repeat the key in their errors."""
    key = endpoint.key or ""
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text
