import pytest

from tests.browser.steps import inspect, open_demo

PAGES = (
    "team team/rounds collect guidelines guidelines/calibration guidelines/practice build "
    "build/pairs score review review/history agreement agreement/corpus files "
    "files/releases models models/1 models/saved review/doubtful"
).split()


@pytest.mark.parametrize(
    ("look", "language", "options"),
    [
        ("light", "English", {}),
        ("dark", "Српски", {"color_scheme": "dark"}),
        ("phone", "Srpski", {"viewport": {"width": 375, "height": 700}}),
    ],
)
def test_every_page_of_the_demo(nalik, new_page, look, language, options):
    page = new_page(**options)
    open_demo(nalik, page)
    if language != "English":
        with page.expect_navigation():
            page.get_by_role("button", name=language).click()
    inspect(page, f"{look}-overview")
    for path in PAGES:
        assert page.goto(f"{nalik.url}/projects/demo/{path}/").ok
        inspect(page, f"{look}-{path.replace('/', '-')}")


def test_the_api_docs_work_offline(nalik, new_page):
    page = new_page()
    nalik.serve()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{nalik.url}/api/v1/docs/")
    page.get_by_text("/api/v1/assignments/{id}/score/").wait_for()
    assert all(url.startswith((nalik.url, "data:")) for url in asked)
