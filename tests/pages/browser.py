"""Headless Chromium, and the checks that hold for every page."""
import json
import os
import shutil

import pytest

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage"]
PHONE = 360

# Markup, quotes, terminal codes, a change of writing direction, and a word too long for a phone.
HOSTILE = ("</script></title><img src=x onerror=\"document.title='hit'\">'&amp;${1}{0}"
           "\x1b[31m\x01\u202e" + "w" * 90)
HOSTILE_SHOWN = HOSTILE.replace("\x1b", "\\x1b").replace("\x01", "\\x01")

# The texts whose contrast is below what WCAG's level AA asks for.
FAINT_TEXTS = """
const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
const luminance = (colour) => channels(colour).slice(0, 3).map((part) => part / 255)
  .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
  .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0);
const background = (element) => {
  const colour = getComputedStyle(element).backgroundColor;
  return channels(colour)[3] === 0 ? background(element.parentElement) : colour;
};
return [...document.querySelectorAll("body *")].filter((element) => {
  if (!element.dataset.word && ![...element.childNodes].some((node) => node.data?.trim())) {
    return false;
  }
  const pair = [getComputedStyle(element).color, background(element)].map(luminance);
  return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05) < 4.5;
}).map((element) => element.outerHTML.slice(0, 100));
"""


class Browser:
    def __init__(self, folder):
        webdriver = pytest.importorskip("selenium.webdriver")
        program, driver = shutil.which("chromium"), shutil.which("chromedriver")
        if not program or not driver:
            pytest.skip("needs chromium and chromedriver, which Ubuntu offers only as a snap")
        options = webdriver.ChromeOptions()
        options.binary_location = program
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        for flag in [*FLAGS, *as_root, f"--user-data-dir={folder}"]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=webdriver.chrome.service.Service(driver),
                                       options=options)
        self.actions = webdriver.ActionChains
        self.keys = webdriver.Keys
        self.own_addresses = {"data:"}
        self.driver.get("about:blank")
        self.complaints()  # those of the browser's start page

    def emulate(self, width=1280, height=900, scheme="light", scripts=True):
        command = self.driver.execute_cdp_cmd
        command("Emulation.setDeviceMetricsOverride",
                {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        command("Emulation.setEmulatedMedia",
                {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        command("Emulation.setScriptExecutionDisabled", {"value": not scripts})

    def open(self, address):
        page = address.partition("#")[0]
        self.own_addresses.add(page.removesuffix("index.html"))
        current = self.driver.current_url
        if current != address and current.startswith(page + "#"):
            self.change_view(lambda: self.script("location.href = arguments[0]", address))
        else:
            self.driver.get(address)

    def change_view(self, action):
        """Returns when the page has handled the change of its URL that the action makes."""
        self.script("window.changed = new Promise((done) => addEventListener('hashchange', done))")
        action()
        self.driver.execute_async_script("changed.then(() => arguments[0]())")

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def link(self, text):
        return self.driver.find_element("link text", text)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".map((element) => element.textContent)", selector)

    def is_visible(self, element):
        return self.script("return arguments[0].checkVisibility()", element)

    def press(self, *keys):
        self.actions(self.driver).send_keys(*keys).perform()

    def focused(self):
        return self.driver.switch_to.active_element

    def tab_to(self, is_wanted, limit=40):
        """Presses Tab until `is_wanted(element)`. Every stop must show that it has the focus."""
        for _ in range(limit):
            self.press(self.keys.TAB)
            element = self.focused()
            assert element.value_of_css_property("outline-style") == "solid"
            if is_wanted(element):
                return element
        pytest.fail("Tab does not reach the element")

    def open_sections(self):
        self.script("""
            for (let closed; closed = document.querySelector("details:not([open])");) {
              closed.open = true;
              closed.dispatchEvent(new Event("toggle"));
            }""")

    def scrolls_sideways(self):
        return self.script("const root = document.documentElement;"
                           "return root.scrollWidth > root.clientWidth")

    def faint_texts(self):
        return self.script(FAINT_TEXTS)

    def complaints(self):
        """The console's messages and the outside requests since the last call."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        requested = [event["params"]["request"]["url"] for event in events
                     if event["method"] == "Network.requestWillBeSent"]
        return ([entry["message"] for entry in self.driver.get_log("browser")] +
                [url for url in requested if not url.startswith(tuple(self.own_addresses))])
