"""The page in Chromium, and the summary in GitHub's Markdown renderer. See ci/checks/report."""

import base64
import os
import re
import shutil
from unittest import mock
from xml.etree import ElementTree

from command import BUILD, INSTRUMENTED
from reported import NOISE, SCRAMBLED, SHARED_CAUSE, ReportTest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

SCREENSHOTS = BUILD / "screenshots"
WIDTHS = {"wide": 1280, "narrow": 360}
SCREEN_HEIGHT = 700

# For each piece of text: it, its colour and the nearest background, as sRGB.
TEXT_COLOURS = """
const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
const rgba = (colour) => {
  pen.clearRect(0, 0, 1, 1); pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data];
};
const behind = (node) => {
  const style = getComputedStyle(node), colour = rgba(style.backgroundColor);
  return style.backgroundImage != "none" ? null : colour[3] ? colour : behind(node.parentElement);
};
return [...document.body.querySelectorAll(":not(script)")]
  .filter((node) => [...node.childNodes].some((each) => each.nodeType == 3 && each.data.trim()))
  .map((node) => [node.textContent, rgba(getComputedStyle(node).color), behind(node)]);
"""


def luminance(colour):
    parts = (each / 255 for each in colour[:3])
    red, green, blue = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(first, second):
    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


class Page(ReportTest):
    @classmethod
    def setUpClass(cls):
        shutil.rmtree(SCREENSHOTS, ignore_errors=True)
        SCREENSHOTS.mkdir()
        options = webdriver.ChromeOptions()
        for flag in (
            "--headless",
            "--no-sandbox",  # CI runs as root
            "--disable-dev-shm-usage",
            "--hide-scrollbars",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost",
        ):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.set_network_conditions(offline=True, latency=0, throughput=0)

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def script(self, source):
        return self.browser.execute_script(source)

    def open_page(self, width, scheme):
        screen = {"width": width, "height": SCREEN_HEIGHT, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.browser.get((self.folder / "report/report.html").as_uri())

    def save_screenshot(self, name, most_height=2000):
        page = self.browser.execute_cdp_cmd("Page.getLayoutMetrics", {})["cssContentSize"]
        page["height"] = min(page["height"], most_height)
        shot = self.browser.execute_cdp_cmd(
            "Page.captureScreenshot", {"captureBeyondViewport": True, "clip": {**page, "scale": 1}}
        )
        (SCREENSHOTS / f"{name}.png").write_bytes(base64.b64decode(shot["data"]))

    def check_every_way(self, name, verdict):
        for size, width in WIDTHS.items():
            for scheme in ("light", "dark"):
                with self.subTest(size=size, scheme=scheme):
                    self.open_page(width, scheme)
                    self.save_screenshot(f"{name}-{size}-{scheme}")
                    self.check_page(verdict, width, scheme)

    def check_page(self, verdict, width, scheme):
        [heading] = self.find("h1")
        self.assertEqual(heading.text, verdict)
        self.assertLess(heading.rect["y"], 100)
        self.script("for (const fold of document.querySelectorAll('details')) fold.open = true")
        self.assertLessEqual(self.script("return document.documentElement.scrollWidth"), width)
        self.assertEqual(self.find("[src], link, iframe, [href]:not([href^='#'])"), [])
        self.assertEqual(self.browser.get_log("browser"), [])
        colours = [each for each in self.script(TEXT_COLOURS) if each[2]]
        self.assertEqual([text for text, *pair in colours if contrast(*pair) < 4.5], [])
        ink, paper = next(pair for text, *pair in colours if text == verdict)
        self.assertEqual(luminance(paper) < 0.5, scheme == "dark")
        self.assertEqual(ink[1] > ink[0], verdict == "Passed", "only a pass is green")

    def test_a_failure(self):
        faults = "ignore_order,accept_duplicate,signed_overflow"
        # The manual's picture must show no path of this machine.
        with mock.patch.dict(os.environ, STRIDEWISE_COMMAND="stridewise"):
            self.assert_status(self.gate(faults, "--stage", "survey", target=INSTRUMENTED.stem), 1)
        self.check_every_way("fail", "Failed")
        self.open_page(WIDTHS["wide"], "light")
        self.find(".finding:has(.picture) > summary")[0].click()
        self.assertTrue(self.find(".picture")[0].is_displayed())
        self.save_screenshot("manual", self.find("#reach")[0].rect["y"] - 10)

    def test_500_findings_open_on_their_summary(self):
        report = self.made_up_report(500)
        self.present(report | {"gaps": [f"no judged case was of class {n}" for n in range(9)]})
        self.check_every_way("crowded", "Failed")
        for width in WIDTHS.values():
            self.open_page(width, "light")
            self.assertEqual(
                [tile.text for tile in self.find(".tile b")], ["50", "90", "150", "190"]
            )
            self.assertLess(self.find(".ranking a")[0].rect["y"], SCREEN_HEIGHT)
            self.assertEqual(self.find("details[open]"), [])

    def shown_titles(self):
        return self.script(
            "return [...document.querySelectorAll('.finding h3')]"
            ".filter((each) => each.checkVisibility()).map((each) => each.textContent)"
        )

    def test_filters_combine_and_a_link_unfolds_its_card_whatever_they_hide(self):
        findings = self.present(self.made_up_report(500)).findings
        self.open_page(WIDTHS["wide"], "light")
        [group] = [each for each in self.find(".cause.critical") if SHARED_CAUSE in each.text]
        self.assertEqual(len(group.find_elements(By.CSS_SELECTOR, ".finding")), 25)

        known = next(each for each in findings if each["status"] == "known")
        for names in (["severity"], ["operator"], ["kind"], ["status"], ["operator", "kind"]):
            self.find(".filters button")[0].click()
            for name in names:
                Select(self.find(f"[name={name}]")[0]).select_by_visible_text(known[name])
            left = [f["title"] for f in findings if all(f[name] == known[name] for name in names)]
            self.assertCountEqual(self.shown_titles(), left)
            self.assertEqual(self.find(".filters p")[0].text, f"{len(left)} of 500 findings")

        self.find(".tile.low")[0].click()
        self.assertEqual(len(self.shown_titles()), 200)
        for link in self.find(".ranking a")[:6]:
            link.click()
            [card] = self.find(link.get_dom_attribute("href"))
            self.assertIn(link.text, card.text)
            self.assertIn("Replay", card.text)

    def test_a_pass(self):
        self.run_with_baseline()
        self.check_every_way("pass", "Passed")

    def test_an_inconclusive_run(self):
        self.run_inconclusive()
        self.check_every_way("inconclusive", "Inconclusive")

    def test_noise_stays_text(self):
        self.run_noisy()
        self.check_every_way("noisy", "Failed")
        self.assertIn(NOISE, self.browser.title)
        self.assertIn(NOISE, self.find(".message")[0].text)
        self.assertIn(NOISE, self.find(".log pre")[0].text)
        self.assertEqual(len(self.find("script, img, u")), 1)

    def test_a_source_has_one_colour_of_its_own_and_lights_up_wherever_it_is(self):
        self.replay("ignore_order", SCRAMBLED)
        self.open_page(WIDTHS["wide"], "light")
        cells = self.find(".cells i")
        pairs = {(cell.text, cell.value_of_css_property("background-color")) for cell in cells}
        self.assertEqual((len(pairs), len({colour for _, colour in pairs})), (4, 4))
        self.find(".cells .wrong")[0].click()
        self.assertEqual(
            self.find("output")[0].text, "out[0,1] holds self[1,0], expected self[0,1]"
        )
        self.assertEqual([cell.text for cell in self.find(".lit")], ["2"] * 3)


class Summary(ReportTest):
    def test_noise_stays_text(self):
        self.run_noisy()
        extensions = ("-e", "table", "-e", "autolink", "-e", "strikethrough")
        page = self.tool("cmark-gfm", "--unsafe", *extensions, "report/summary.md")
        tree = ElementTree.fromstring(f"<body>{page}</body>")
        self.assertGreaterEqual(len([code for code in tree.iter("code") if NOISE in code.text]), 2)
        outside_code = re.sub(r"<code.*?</code>", "", page, flags=re.S)
        self.assertNotRegex(outside_code, "NOISE|link|heading|someone|example")
