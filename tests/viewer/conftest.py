import os

import pytest
from selenium import webdriver

from tests.clients.install import host_program

QUIET = (
    "headless",
    "disable-gpu",
    "no-first-run",
    "disable-background-networking",
    "disable-component-update",
)


@pytest.fixture
def browser(tmp_path):
    """Headless Chromium in which no host name resolves."""
    options = webdriver.ChromeOptions()
    options.binary_location = host_program("chromium")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = [*QUIET, "window-size=1400,900", "host-resolver-rules=MAP * ~NOTFOUND", *["no-sandbox"] * as_root]
    for flag in (*flags, f"user-data-dir={tmp_path / 'profile'}"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(host_program("chromedriver"))) as driver:
        driver.implicitly_wait(20)
        yield driver
        assert driver.get_log("browser") == []
