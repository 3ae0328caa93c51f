"""The browser view in headless Chromium, and MuJoCo's viewer on a virtual screen."""

import io
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import numpy as np
import psutil
import pytest
from PIL import Image, ImageGrab

from zmptrack_ros.api import Tracker
from zmptrack_ros.cli.viewing import repeat_until_closed
from zmptrack_ros.view.browser import BrowserView

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NO_DISPLAY = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
PATIENCE = 120  # s


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def shows_robot_reference_and_zmp(image):
    red, green, blue = np.asarray(image.convert("RGB"), int).transpose(2, 0, 1)
    orange, crimson = (red > blue + 80) & (green > blue + 25), (red > green + 80) & (blue > green - 15)
    return orange.sum() > 500 and np.sum(blue > red + 80) > 100 and crimson.sum() > 2


@contextmanager
def viewing(environment, *options):
    command = [sys.executable, "-m", "zmptrack_ros", "track", "walk", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--window=2:2.6", "--view", "--json"], env=environment, text=True, **pipes) as run:
        try:
            yield run
        finally:
            run.kill()


def test_with_no_display_the_view_is_served_on_loopback_and_leaves_the_figures_alone(walked):
    with viewing(NO_DISPLAY, f"--port={free_port()}") as run:
        summary = json.loads(run.stdout.readline())
        listening = {link.laddr for link in psutil.Process(run.pid).net_connections() if link.status == "LISTEN"}
        said = "".join(iter(run.stderr.readline, "Repeating the motion until you close the view or press Ctrl-C\n"))
        run.send_signal(signal.SIGINT)
        assert run.wait(PATIENCE) == 0
        assert run.stdout.read() == ""
    assert listening == {("127.0.0.1", int(re.search(r"Watch at http://127.0.0.1:(\d+)", said)[1]))}
    assert summary["local_rmse_cm"] == walked.summary["local_rmse_cm"]


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_shows_the_run_and_its_controls_act(robot, stride):
    from playwright.sync_api import expect, sync_playwright

    tracker, retuned, strangers = Tracker(stride, robot), threading.Event(), []

    def retune(weights):
        tracker.retune(weights)
        retuned.set()

    view = BrowserView(robot, stride, tracker.weights, retune, port=free_port())
    view.watch = lambda step: step.time > 0.3 and BrowserView.watch(view, step)  # once both feet bear weight
    trials = threading.Thread(target=repeat_until_closed, args=(tracker, view, 0), daemon=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--enable-unsafe-swiftshader"])
        page = browser.new_page(viewport={"width": 1000, "height": 640})
        page.set_default_timeout(1000 * PATIENCE)
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: (strangers.append(route), route.abort()))
        page.goto(view.url)
        page.get_by_label("Pause").check()
        trials.start()
        expect(page.get_by_role("textbox").nth(1)).to_have_value(re.compile(r"\d s"), timeout=1000 * PATIENCE)
        assert page.locator(".uplot").count() == 3
        scene = {"x": 0, "y": 0, "width": 640, "height": 640}
        assert any(
            shows_robot_reference_and_zmp(Image.open(io.BytesIO(page.screenshot(clip=scene)))) for _ in range(10)
        )
        before = tracker.weights
        page.get_by_role("slider").first.press("End")
        page.get_by_label("Pause").uncheck()
        assert retuned.wait(PATIENCE)
        assert tracker.weights == pytest.approx(before | {"pelvis_height": 5 * before["pelvis_height"]})
        page.get_by_role("button", name="Quit").click()
        trials.join(PATIENCE)
        browser.close()
    view.close()
    assert not trials.is_alive()
    assert not strangers


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_with_a_display_mujocos_viewer_shows_the_run():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x480x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = f":{screen.stdout.readline().strip()}"
            with viewing(NO_DISPLAY | {"DISPLAY": display}) as run:
                assert json.loads(run.stdout.readline())["completed_rate"] == 1
                next(line for line in run.stderr if line.startswith("Repeating"))
                image = ImageGrab.grab(xdisplay=display)
                run.send_signal(signal.SIGINT)
                assert run.wait(PATIENCE) == 0
        finally:
            screen.terminate()
    assert shows_robot_reference_and_zmp(image)
