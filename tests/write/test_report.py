"""report.html in a real browser."""

import os
import shutil

import pytest
from halls import mixed, named

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not (CHROMIUM or os.environ.get("TRAYLINE_CI")), reason="Chromium is not installed")


@pytest.fixture
def opened(package, tmp_path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page, noise, path = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), [], tmp_path / "r.html"
        page.on("request", lambda request: request.url == path.as_uri() or noise.append(request.url))
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda each: noise.append(each))

        def show(design):
            plan, files = package(design)
            path.write_bytes(files["report.html"])
            page.goto(path.as_uri())
            return plan, page

        yield show
        assert noise == []


def test_search_click_and_zoom(opened):
    plan, page = opened(mixed())
    link = plan.links[-1]
    page.fill("#search", link.id.lower())
    detail = page.inner_text("#detail")
    assert all(word in detail for word in (f"{link.length_m:g} m", f"{link.loss_db} dB", *link.cables))
    assert page.locator("#lit polyline").count() >= 1
    assert page.locator('.lit[data-rack="B04"]').count() == 1
    box = page.locator('[data-rack="A02"]').bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.9)
    assert page.locator(".elevation button").all_inner_texts() == [e.name for e in plan.devices if e.rack == "A02"]
    page.click("#in")
    assert page.locator('[data-rack="A02"]').bounding_box()["width"] > 1.5 * box["width"]
    assert page.locator(".chart .bar").count() >= 2


def test_names_run_as_nothing(opened):
    name = "</script><img src=x onerror=alert(1)><b>&"
    _, page = opened(named(name, "=1+1", rack="<b>&"))
    page.fill("#search", "C00001")
    assert name in page.inner_text("#detail")
    assert (page.title(), page.locator("b, img").count()) == (name, 0)
