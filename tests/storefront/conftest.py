from threading import get_ident

import pytest
from django.core.signals import request_finished, request_started

from shelfmate import installs
from tests.installation import eventually
from tests.shelfmate.api.stocked import products

__all__ = ["products"]

PAGE = """<!doctype html><html lang="{lang}"><meta name="viewport" content="width=device-width"><title>Shop</title>
<link rel="icon" href="data:,">
<script>
  window.shift = 0;
  new PerformanceObserver((list) => list.getEntries().forEach((entry) => (shift += entry.value)))
    .observe({{type: "layout-shift", buffered: true}});
  {script}
</script>
{snippet}
<body style="font-family: serif; color: rgb(60, 20, 20)"><main><h1>Kettle</h1>{widgets}<p style="height: 60em">{text}"""


@pytest.fixture
def answered(live_server):
    """Waits for the server to finish. A closing page sends events, whose write can deadlock with the tables' flush."""
    busy = set()

    def note(signal, **details):
        (busy.add if signal is request_started else busy.discard)(get_ident())

    request_started.connect(note)
    request_finished.connect(note)
    yield lambda: eventually(lambda: not busy, 20)
    request_started.disconnect(note)
    request_finished.disconnect(note)


@pytest.fixture
def visit(live_server, answered, settings, site, page, public_key, products):
    """Opens a shop's page, on another origin than the platform's, with these widgets in it."""
    settings.PUBLIC_URL = live_server.url
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def open_page(widgets, script="", lang="en", report="all", wait=True):
        snippet = installs.head_snippet(public_key, report)
        page.goto(site(PAGE.format(**locals(), text="More of the page. " * 300)))
        if wait:
            page.wait_for_function("!document.querySelector('main > :not(h1, p, div, [state])')")
        return page

    yield open_page
    page.close()
    answered()
    assert not errors
