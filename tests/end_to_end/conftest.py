import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        pytest.skip("browser tests: no chromium on the PATH")
    expect.set_options(timeout=30_000)  # a server's workers may still be starting
    with sync_playwright() as playwright:
        options = ["--disable-background-networking", "--test-third-party-cookie-phaseout"]
        yield playwright.chromium.launch(executable_path=BROWSER, args=options)
