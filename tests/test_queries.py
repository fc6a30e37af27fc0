"""The hot pages ask the database a fixed number of questions, however large the corpus."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import ApiToken
from annotation.scoring import answer, upcoming

PINNED = {
    "score": 0, "next": 0, "scoring page": 0, "cards": 0, "search": 0, "suggestions": 0,
}  # fmt: skip


@pytest.mark.parametrize("pairs", [20, 400])
def test_the_number_of_queries(first, second, pool, load, client_of, pairs):
    load("".join(f"Most {n}\tNovi most broj {n}.\n" for n in range(pairs)))
    earlier, card = upcoming(first, 2)
    answer(first, assignment=earlier, value=1)
    browser = client_of(first)
    script = Client(headers={"Authorization": f"Token {ApiToken.issue(user=first.user)}"})
    requests = {
        "score": lambda: script.put(
            f"/api/v1/assignments/{card.pk}/score/", {"value": 3}, "application/json"
        ),
        "next": lambda: script.get("/api/v1/projects/news/next/"),
        "scoring page": lambda: browser.get("/projects/news/score/"),
        "cards": lambda: browser.get("/projects/news/score/cards/"),
        "search": lambda: browser.get("/projects/news/build/?q=a"),
        "suggestions": lambda: browser.get(
            f"/projects/news/build/?first={pool['bees.headline'].pk}"
        ),
    }
    counted = {}
    for name, request in requests.items():
        with CaptureQueriesContext(connection) as queries:
            assert request().status_code == 200
        counted[name] = sum("SAVEPOINT" not in each["sql"] for each in queries)
    assert counted == PINNED
