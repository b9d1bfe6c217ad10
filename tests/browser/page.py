#!/usr/bin/python3
"""Drives the page of `taa diff --html` in Chromium, from a file:// URL. Run by `make check-browser`."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

SCREENSHOTS = Path(os.environ["SCREENSHOTS"])
GREY, RED = [100, 100, 100, 255], [250, 20, 20, 255]
SPOT = (70, 20)


def taa(*arguments, status=0):
    result = subprocess.run([os.environ["TAA"], *map(str, arguments)], capture_output=True, errors="replace")
    assert result.returncode == status, result.stderr


def write_png(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    assert oiio.ImageBuf(np.ascontiguousarray(pixels, np.uint8)).write(str(path))


def start_chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
             "disable-component-update", "disable-sync", "window-size=1360,900", f"user-data-dir={profile}"]
    for flag in flags + (["no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder, ignore_errors=True)
        cls.browser = start_chromium(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.quit)

        # Six grey frames. In the test, 3 has a red pixel, 5 is a little darker and 6 is missing.
        for number in range(1, 7):
            pixels = np.full((54, 96, 3), 100)
            write_png(cls.folder / f"golden/f.{number}.png", pixels)
            if number == 3:
                pixels[SPOT[1], SPOT[0]] = RED[:3]
            if number < 6:
                write_png(cls.folder / f"out/f.{number}.png", pixels - (number == 5))
        cls.spot_page = cls.make_page("spot", "golden", "out", "--max-error", 0.1, status=1)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    @classmethod
    def make_page(cls, name, reference, test, *options, status):
        page = cls.folder / f"{name}.html"
        taa("diff", cls.folder / reference, cls.folder / test, "--html", page, *options, status=status)
        return page

    def open(self, page):
        self.browser.get(page.as_uri())
        self.settle()

    def settle(self):
        WebDriverWait(self.browser, 30).until(
            lambda _: self.run_script("return document.body.dataset.shown === String(current().index)"))

    def run_script(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def count(self, selector):
        return len(self.browser.find_elements(By.CSS_SELECTOR, selector))

    def press(self, *keys):
        for key in keys:
            self.find("body").send_keys(key)
            self.settle()

    def colour_at(self, right=0):
        """What the canvas shows, this far right of its middle."""
        return self.run_script("return [...canvas.getContext('2d').getImageData("
                               "canvas.width / 2 + arguments[0], canvas.height / 2, 1, 1).data]", right)

    def photograph(self, name):
        self.browser.save_screenshot(str(SCREENSHOTS / f"{name}.png"))

    def test_opens_on_the_worst_frame_and_loads_nothing(self):
        self.open(self.spot_page)
        self.assertEqual(self.find("#verdict").text, "Failed: 2 of 6 frames")
        self.assertEqual(self.find("#name").text, "f.3.png")
        self.assertIn("over the limit of 0.1", self.find("#problem").text)
        self.assertEqual(self.run_script("return performance.getEntriesByType('resource').length"), 0)
        self.assertEqual((self.count("figure"), self.count("path.limit")), (7, 1))
        self.assertEqual(self.find("[data-metric=max_error] .value.failed").text, "0.58824")

    def test_flips_and_zooms_to_the_worst_pixel(self):
        self.open(self.spot_page)
        self.press("p", "3")
        self.assertEqual(self.find("#zoom").text, "1600%")
        self.assertEqual([self.colour_at(x) for x in (-12, -5, 5, 12)], [GREY, RED, RED, GREY])
        self.assertIn("(70, 20) reference 100 100 100 255 · test 250 20 20 255", self.find("#readout").text)
        self.press("f")
        self.assertEqual(self.colour_at(), GREY)
        self.press("f", "+")
        self.assertEqual(self.colour_at(12), RED)
        self.press(Keys.SHIFT + Keys.ARROW_RIGHT)
        self.assertEqual([self.colour_at(), self.colour_at(-64)], [GREY, RED])
        self.press("p", "4")
        self.assertGreater(sum(self.colour_at()[:3]), 500)
        self.assertEqual(self.colour_at(64), [0, 0, 0, 255])
        self.assertTrue(self.find("#legend").is_displayed())

    def test_wipes_by_key_and_by_mouse(self):
        self.open(self.spot_page)
        self.press("p", ",")
        self.assertEqual(self.colour_at(), RED)
        self.press(".", ".")
        self.assertEqual(self.colour_at(), GREY)
        self.press(",")
        ActionChains(self.browser).drag_and_drop_by_offset(self.find("#canvas"), -100, 0).perform()
        self.assertEqual(self.colour_at(), RED)

    def test_mouse_zooms_and_pans(self):
        self.open(self.spot_page)
        self.find("[data-action=worstPlace]").click()
        self.find("[data-mode=test]").click()
        middle = ScrollOrigin.from_element(self.find("#canvas"))
        ActionChains(self.browser).scroll_from_origin(middle, 0, -120).perform()
        WebDriverWait(self.browser, 30).until(lambda _: self.find("#zoom").text == "3200%")
        ActionChains(self.browser).drag_and_drop_by_offset(self.find("#canvas"), 100, 0).perform()
        self.assertEqual([self.colour_at(), self.colour_at(100)], [GREY, RED])

    def test_every_way_to_choose_a_frame(self):
        self.open(self.spot_page)
        for keys, name in [([Keys.ARROW_RIGHT], "f.4.png"), ([Keys.HOME, Keys.ARROW_LEFT], "f.1.png"),
                           (["]"], "f.2.png"), (["w"], "f.3.png"), ([Keys.END], "f.6.png")]:
            self.press(*keys)
            self.assertEqual(self.find("#name").text, name)
        self.assertEqual(self.find("#absent").text, "Not compared: missing from the test.")
        self.photograph("missing-frame")
        self.find("#failure-list button").click()
        self.assertEqual(self.find("#name").text, "f.3.png")
        for selector, share, name in [("#scrubber", -0.3, "f.2.png"), ("figure svg", 0.3, "f.5.png")]:
            element = self.find(selector)
            ActionChains(self.browser).move_to_element_with_offset(
                element, int(share * element.size["width"]), 0).click().perform()
            self.assertEqual(self.find("#name").text, name)

    def test_names_stay_text(self):
        name = "<!--<script> \"'&amp; <img src=x onerror=document.title=0> é"
        for side, value in [("a<", 0), ("b<", 9)]:
            write_png(self.folder / side / "script>" / f"{name}.png", np.full((4, 4, 3), value))
        self.open(self.make_page("names", "a</script>", "b</script>", status=1))
        self.assertEqual(self.find("#name").text, f"{name}.png")
        self.assertTrue(self.find("#reference").text.endswith("a</script>"))
        self.assertEqual(self.count("img"), 0)

    def test_equal_frames(self):
        self.open(self.make_page("equal", "golden", "golden", status=0))
        self.assertEqual(self.find("#verdict").text, "Passed: 6 frames equal")
        self.assertEqual(self.find("[data-metric=psnr] .value").text, "∞ dB")
        self.press("3")
        self.assertEqual(self.colour_at(), GREY)

    def test_no_frames_on_one_side(self):
        self.open(self.make_page("none", "golden", "nothing", status=1))
        self.assertEqual(self.find("#verdict").text, "Failed: 6 of 6 frames")
        self.press("p", "+", "4", "]", "w")
        self.assertEqual(self.count("#failure-list li"), 6)

    def test_a_long_shot_keeps_its_worst_frame(self):
        shutil.copy(self.folder / "out/f.3.png", self.folder / "spot.png")
        for side in ["long-golden", "long-out"]:
            (self.folder / side).mkdir()
            for number in range(3000):
                source = "spot.png" if (side, number) == ("long-out", 1234) else "golden/f.1.png"
                os.link(self.folder / source, self.folder / side / f"{number}.png")
        self.open(self.make_page("long", "long-golden", "long-out", status=1))
        self.assertEqual(self.find("#name").text, "1234.png")
        self.assertEqual(self.find("#scrubber").get_property("value"), "1234")
        self.assertIn("the worst frame of each stretch", self.find("#kept").text)
        self.assertLess(self.run_script("return frames.length"), 1100)
        self.photograph("long-shot")

    def test_a_real_regression(self):
        capture = self.folder / "capture"
        taa("synth", "arena", "-o", capture, "--size", "256x144", "--frames", 16, "--truth-frames", "none")
        taa("resolve", capture, "-o", self.folder / "good/####.exr")
        taa("resolve", capture, "-o", self.folder / "trails/####.exr", "--weights", "fixed",
            "--rectify", "off", "--no-depth-rejection", "--no-normal-rejection")
        self.open(self.make_page("trails", "good", "trails", "--capture", capture, "--max-ghosting", 0.05,
                                 "--max-flip", 0.3, "--min-ssim", 0.3, status=1))
        self.assertEqual((self.count("figure"), self.count("path.limit")), (8, 3))
        self.photograph("wipe")
        self.press("4")
        self.assertEqual(self.find("#left-tag").text, "Heat map of ghosting")
        self.photograph("heat-map")
        self.press("1", "p")
        self.photograph("zoom")
        self.browser.set_window_size(500, 900)
        self.addCleanup(self.browser.set_window_size, 1360, 900)
        self.press("0")
        self.assertTrue(self.run_script("return document.documentElement.scrollWidth <= innerWidth"))
        self.photograph("narrow")


if __name__ == "__main__":
    unittest.main()
