import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


# Not for the whole session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("EVENTLM_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, filter(None, names))), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("No Chromium is on PATH. Install it, or set EVENTLM_CHROMIUM to its program.")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page logs, throws, opens a dialog or fetches anything."""
    context, trouble = browser.new_context(offline=True), []

    def open_page(file, width=1280, fragment=""):
        def check(request):
            if request.url.partition("#")[0] != file.as_uri():
                trouble.append(request.url)

        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("request", check)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.goto(file.as_uri() + fragment)
        return page

    yield open_page
    context.close()
    assert not trouble
