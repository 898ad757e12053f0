"""A real Chromium. Playwright's own event loop owns the thread, so use this in tests that are not async."""

import contextlib
import io
import shutil

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.rigs import require

PATIENCE_MS = 30_000
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


@contextlib.contextmanager
def chromium():
    require("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        yield browser


@contextlib.contextmanager
def visit(browser, url, device=DESKTOP):
    """A page at `url`. An error in its scripts fails the test."""
    errors = []
    with browser.new_context(**device) as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.goto(url)
        yield page
    assert not errors


def picture(page):
    """As a browser source would give it: RGBA, once every transition is over."""
    return Image.open(io.BytesIO(page.screenshot(omit_background=True, animations="disabled"))).convert(
        "RGBA"
    )
