import pytest

from tests.tools import tool
from verifier import Program, check
from verifier.report.html import html_report

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = tool("chromium", "google-chrome")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, report, tmp_path):
    """Fails the test if the page asks for anything but itself, opens a dialog or has a script error."""
    file = tmp_path / "report.html"
    file.write_text(html_report(report), encoding="utf-8")
    page, happened = browser.new_page(), []
    page.on("request", lambda request: happened.append(request.url))
    page.on("pageerror", lambda error: happened.append(error))
    page.on("dialog", lambda dialog: happened.append(dialog.dismiss()))
    page.goto(file.as_uri())
    yield page
    page.close()
    assert happened == [file.as_uri()]


def test_the_input_is_escaped(report):
    html = html_report(report)
    assert "<img" not in html
    assert html.count("</script>") == 1


def test_a_real_report_of_a_matrix():
    def scaled(op):
        matrix = "tensor<2x3xi8>"
        head = f"func.func @f(%m: {matrix}) -> {matrix}"
        return Program(f"{head} {{\n %r = arith.{op} %m, %m : {matrix}\n return %r : {matrix}\n}}")

    html = html_report(check(scaled("addi"), scaled("subi")))
    assert "The shape is 2x3." in html
    assert "unspecified in before" not in html


def test_the_guilty_line_is_marked_in_view_and_verbatim(page, markup):
    marked = page.locator(".after .marked")
    assert (marked.get_attribute("data-number"), marked.text_content()) == ("700", f"line 700 {markup}")
    line, pane = marked.bounding_box(), page.locator(".after .lines").bounding_box()
    assert pane["y"] <= line["y"] < pane["y"] + pane["height"]
    assert page.locator(".before .lines").bounding_box()["x"] < pane["x"]
    assert page.locator("img").count() == 0


def test_the_slice_chooser_starts_at_a_difference(page):
    shown = page.locator(".plane:visible path.different")
    assert shown.get_attribute("d") == "M1 0h2v1h-2z"
    page.select_option("figure select", index=0)
    assert shown.get_attribute("d") == ""
    page.click(".slices .different")
    assert shown.get_attribute("d") == "M1 0h2v1h-2z"


def test_text_is_readable_in_light_and_dark(page):
    def brightness(selector, name):
        colour = page.locator(selector).first.evaluate(f"element => getComputedStyle(element).{name}")
        return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) / 3

    for scheme, sign in (("light", 1), ("dark", -1)):
        page.emulate_media(color_scheme=scheme)
        for selector in ("body", ".marked"):
            assert sign * (brightness(selector, "backgroundColor") - brightness(selector, "color")) > 150
