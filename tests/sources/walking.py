"""Drives an adapter's walk against the simulator, with no socket and no database."""

import json
from urllib.parse import parse_qsl, urlsplit

from ladder.simulator.board import Call
from sources.adapters import ADAPTERS, recognise
from sources.adapters.types import BrokenResponse


def walk_without_sockets(simulator, board, pages=None):
    """Its result. Each page that was read is added to `pages`."""
    pages = [] if pages is None else pages
    adapter = ADAPTERS[board.vendor]
    address = recognise(simulator.url(board), board.vendor)
    walk = adapter.walk(address)
    cookies = {}

    def fetch(request):
        parts = urlsplit(request.url)
        headers = {name.lower(): value for name, value in request.headers} | cookies
        query = dict(parse_qsl(parts.query))
        answer = simulator.answer(Call(parts.netloc, parts.path, query, json.loads(request.body or "{}"), headers, 0))
        if "Set-Cookie" in answer.headers:
            cookies["cookie"] = answer.headers["Set-Cookie"].partition(";")[0]
        if answer.status != 200:
            location = answer.headers.get("Location", "")
            problem = adapter.diagnose(answer.status, answer.body, location)
            raise BrokenResponse(*problem, status=answer.status, location=location)
        return adapter.read_page(address, answer.body)

    try:
        request = next(walk)
        while True:
            try:
                pages.append(fetch(request))
            except BrokenResponse as error:
                request = walk.throw(error)
            else:
                request = walk.send(pages[-1])
    except StopIteration as end:
        return end.value
