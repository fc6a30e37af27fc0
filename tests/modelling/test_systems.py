"""Outside systems in a project, and the page that compares them with its experiments."""

import csv
import io
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from scipy import stats

from annotation.review import adjudicate
from exchange.undoing import undo_import
from jobs.running import run_job
from modelling.experiments import compare, create_experiment
from modelling.feedback import errors_of
from modelling.models import Experiment
from tests.support.data import as_stsanno, graded

MODELS, COMPARE = "/projects/news/models/", "/projects/news/models/compare/"
ROWS = graded(40, 0)
SAID = [row.gold + n % 3 for n, row in enumerate(ROWS)]


@pytest.fixture
def client(lead, load, client_of):
    load(as_stsanno(ROWS[:25]), pairing="phrase-sentence")
    load(as_stsanno(ROWS[25:]), pairing="sentence-paragraph")
    return client_of(lead)


def upload(client, content, name="mine.txt", **fields):
    text = content if isinstance(content, str) else "".join(f"{each}\n" for each in content)
    fields["file"] = SimpleUploadedFile(name, text.encode())
    return client.post(MODELS, {"upload": "", **{f"outside-{k}": v for k, v in fields.items()}})


def table(client, page, name, of="all", **query):
    text = client.get(page, {"of": of, "download": f"{name}.csv", **query}).text
    return {row[0]: row[1:] for row in csv.reader(io.StringIO(text))}


def test_a_corpus_with_its_gold_leads_to_the_models(lead, client_of, load):
    client = client_of(lead)
    load('{"text1": "A gold pair", "text2": "It came with its gold.", "score": 2.5}', "gold.jsonl")
    assert client.get("/projects/news/").context["upcoming"].page == "models"
    load("A new pair\tIt has no gold yet.\n", pairing="phrase-sentence")
    assert client.get("/projects/news/").context["upcoming"].page == "team"


def test_an_upload_joins_the_leaderboard_and_leaves_it(lead, client):
    for _click in range(2):
        assert upload(client, SAID, "<b>.txt").url == COMPARE
    system = lead.project.outside_systems.get()
    row = table(client, MODELS, "leaderboard", "phrase-sentence")["<b>"]
    expected = stats.pearsonr(SAID[:25], [each.gold for each in ROWS[:25]])[0]
    assert (row[3], float(row[4])) == ("25", pytest.approx(expected))
    page = client.get(COMPARE).text
    assert "Where &lt;b&gt; fails" in page and "Figures by group: pairing" in page
    assert "already has other predictions" in upload(client, SAID[::-1], "<b>.txt").text
    assert "39 predictions for 40 pairs" in upload(client, SAID[1:], "short.txt").text
    for _click in range(2):
        assert client.post(f"{MODELS}outside/delete/", {"system": system.pk}).url == MODELS
    assert "&lt;b&gt;</bdi>" not in client.get(MODELS).text
    assert "has been deleted" in client.get(COMPARE, {"system": f"s{system.pk}"}).text
    recorded = lead.project.events.filter(action__startswith="system.")
    assert sorted(each.action for each in recorded) == ["system.added", "system.deleted"]


def test_outside_and_own_systems_meet_on_todays_gold(lead, client):
    first, second = lead.project.pairings.all()
    for pairing, said in ((first, SAID[:25]), (second, SAID[25:])):
        upload(client, said, pairing=pairing.pk)
        run_job(create_experiment(lead, pairing=pairing, model="overlap", folds=2, seeds=2).job_id)
    pooled = table(client, COMPARE, "systems")
    assert (pooled["mine"][0], pooled["overlap"][0]) == ("40", "40")
    assert table(client, COMPARE, "differences")["mine"][:2] == ["overlap", "40"]
    assert table(client, COMPARE, "systems", first.name, pairing=first.pk)["mine"][0] == "25"

    lead.project.__class__.objects.update(gold_rule="adjudicated")
    lead.project.refresh_from_db()
    adjudicate(lead, pair=lead.project.pairs.get(key="p1"), value=4)
    assert table(client, COMPARE, "systems")["mine"][1] < pooled["mine"][1]
    page = client.get(COMPARE, {"fails": "overlap"}).text
    assert "overlap: pairs whose gold has changed since it ran: 1" in page
    assert "Where overlap fails" in page


def test_the_shared_leaderboard_names_each_pairings_gaps(client):
    upload(client, ["nan", *SAID[1:-2], "nan", "nan"], "Lee et al. 2020.txt")
    caption = client.get(MODELS, {"of": "all", "download": "leaderboard.tex"}).text
    assert caption.count("Lee et al. 2020 has no prediction") == 2


def test_an_id_that_is_used_again_takes_no_old_prediction(lead, client, load):
    upload(client, SAID)
    undo_import(lead, record=lead.project.imports.latest("pk"))
    load(as_stsanno(graded(15, 1)), pairing="sentence-paragraph")
    assert table(client, COMPARE, "systems")["mine"][0] == "25"


def test_nor_does_it_take_an_experiments(lead, client, load):
    def experiment():
        made = create_experiment(lead, pairing=pairing, model="overlap", folds=2, seeds=1)
        run_job(made.job_id)
        return Experiment.objects.get(pk=made.pk)

    pairing = lead.project.pairings.first()
    load(as_stsanno(graded(10, 1)), pairing=pairing.name)
    before = experiment()
    undo_import(lead, record=lead.project.imports.latest("pk"))
    # Other texts, with the same ids and the same gold.
    load(as_stsanno(graded(10, 2)), pairing=pairing.name)
    assert table(client, COMPARE, "systems")["overlap"][0] == "25"
    errors = errors_of(lead, before).value
    assert (len(errors.worst), errors.changed) == (25, 10)
    assert before.predictions.keys() == (after := experiment()).predictions.keys()
    assert compare(before, after)["n"] == 25


def test_leaks_are_said_on_the_pages(lead, load, client_of):
    turned = [replace(row, text1=row.text2, text2=row.text1) for row in ROWS[:2]]
    load(as_stsanno(ROWS[:10] + turned), pairing="phrase-sentence")
    pairing, client = lead.project.pairings.first(), client_of(lead)
    experiment = create_experiment(lead, pairing=pairing, model="overlap", folds=12, seeds=1)
    run_job(experiment.job_id)
    assert "Leaked pairs: 4 of the 12" in client.get(f"{MODELS}{experiment.pk}/").text
    assert "was trained on 4 of the phrase-sentence pairs" in client.get(MODELS).text
