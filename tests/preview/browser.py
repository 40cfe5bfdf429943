"""Real browsers, which can reach nothing but this machine's loopback address."""

import shutil
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import Error, sync_playwright
from selenium import webdriver
from selenium.common import WebDriverException

from tests.support import TOOLS, required

_ISOLATED = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    program = shutil.which("chromium") or pytest.skip("Chromium is not on this machine")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_ISOLATED)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def firefox():
    """Playwright drives only its own build of Firefox, so Selenium drives this one."""
    programs = required(TOOLS / "firefox") / "bin"
    options = webdriver.FirefoxOptions()
    options.binary_location = str(programs / "FirefoxApp/firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(
        options, webdriver.FirefoxService(str(programs / "geckodriver"))
    ) as driver:
        yield driver


class Tab:
    """What a reader does, in either browser. Elements are named by CSS selectors."""

    def until(self, condition):
        """The first true value of a script's expression, in which `$` finds an element."""
        script = (
            f"(() => {{ const $ = (css) => document.querySelector(css); return {condition} }})()"
        )
        deadline, failure = time.monotonic() + 60, None
        while time.monotonic() < deadline:
            try:
                if value := self.evaluate(script):
                    return value
            except (Error, WebDriverException) as error:  # No such element yet, or no page.
                failure = error
            time.sleep(0.02)
        raise AssertionError(f"{condition} is not true: {failure}")

    def shows(self, css):
        """Waits until the element is in the window."""
        box = f"$({css!r}).getBoundingClientRect()"
        self.until(f"$({css!r}).checkVisibility() && {box}.top >= -1 && {box}.top < innerHeight")

    def says(self, css, text):
        self.until(f"$({css!r}).textContent.includes({text!r})")


class ChromiumTab(Tab):
    def __init__(self, page):
        self.goto, self.evaluate, self.back = page.goto, page.evaluate, page.go_back
        self.click, self.double_click = page.click, page.dblclick


class FirefoxTab(Tab):
    def __init__(self, driver):
        self.goto, self.back, self._driver = driver.get, driver.back, driver

    def evaluate(self, script):
        return self._driver.execute_script(f"return {script}")

    def click(self, css):
        self.until(f"$({css!r})").click()

    def double_click(self, css):
        element = self.until(f"$({css!r})")
        self._driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        webdriver.ActionChains(self._driver, duration=0).double_click(element).perform()
