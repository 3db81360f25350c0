"""The call rate of a run that saves its verdicts, against a server that takes 100 ms to answer."""

import asyncio
import json
import multiprocessing
import re
import socket
import tempfile
import time
from pathlib import Path
from statistics import median

import httpx

from tests.support.judge_server import system_one
from tests.support.judging import SYSTEM_ONE
from tests.support.studies import make_study, numbered_items
from workbench.domain.run import Coverage
from workbench.judges.kinds import parse_judge
from workbench.workflows.access import Caller
from workbench.workflows.judging.run import run_judge

LATENCY = 0.1
CALLS_A_CONNECTION = 80
ROUNDS = 3
TARGETS = {16: 0.85, 64: 0.60}
REQUEST = {"state": {"output": "Answer."}, "questions": {"grounded": {"type": "noul"}}}


def serve(listener):
    """As little work as possible, so that the server is never what holds a client up."""
    body = json.dumps(system_one()(REQUEST).body).encode()
    reply = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)

    async def answer(reader, writer):
        try:
            while head := await reader.readuntil(b"\r\n\r\n"):
                await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
                await asyncio.sleep(LATENCY)
                writer.write(reply)
        except asyncio.IncompleteReadError:
            writer.close()

    async def forever():
        await (await asyncio.start_server(answer, sock=listener, backlog=256)).serve_forever()

    asyncio.run(forever())


def bare_httpx_seconds(url, connections):
    """The fastest plain way: a client for each worker, and nothing checked or saved."""
    context = httpx.create_ssl_context()

    async def worker():
        async with httpx.AsyncClient(verify=context, trust_env=False) as client:
            for _ in range(CALLS_A_CONNECTION):
                (await client.post(url, json=REQUEST)).json()

    async def together():
        await asyncio.gather(*(worker() for _ in range(connections)))

    started = time.perf_counter()
    asyncio.run(together())
    return time.perf_counter() - started


def workbench_seconds(url, connections):
    calls = connections * CALLS_A_CONNECTION
    with tempfile.TemporaryDirectory() as folder:
        owner = Caller.owner(Path(folder) / "workbench.db")
        access = make_study(owner, study_items=numbered_items(calls))
        judge = parse_judge(SYSTEM_ONE | {"base_url": url, "concurrency": connections})
        started = time.perf_counter()
        _, run = run_judge(access, judge, Coverage())
        seconds = time.perf_counter() - started
        owner.database.close()
    assert run.done == run.usage.replies == run.usage.calls == calls
    return seconds


def main():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = multiprocessing.Process(target=serve, args=(listener,), daemon=True)
        server.start()
        print(f"Share of the ideal call rate, start-up included (median of {ROUNDS} rounds)")
        for connections, target in TARGETS.items():
            ours, bare = (
                CALLS_A_CONNECTION
                * LATENCY
                / median(timed(url, connections) for _ in range(ROUNDS))
                for timed in (workbench_seconds, bare_httpx_seconds)
            )
            print(
                f"{connections} connections: {ours:.0%} with verdicts saved "
                f"(target: {target:.0%}; bare httpx loop: {bare:.0%})"
            )
        server.terminate()


if __name__ == "__main__":
    main()
