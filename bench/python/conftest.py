"""The imports and the fixture, by the PACKAGE variable."""

import os

import pytest

if os.environ["PACKAGE"] == "tiller":
    from tiller import expect

    @pytest.fixture
    def page(tiller):
        return tiller.page
else:
    from playwright.sync_api import expect, sync_playwright

    @pytest.fixture(scope="session")
    def browser():
        with sync_playwright() as playwright:
            yield playwright.chromium.launch(executable_path=os.environ["TILLER_BROWSER_PATH"])

    @pytest.fixture
    def page(browser):
        with browser.new_context(base_url=os.environ["TILLER_BASE_URL"]) as context:
            yield context.new_page()


__all__ = ["expect"]
