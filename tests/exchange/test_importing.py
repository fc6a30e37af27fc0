import json
from dataclasses import replace
from unittest.mock import ANY

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.scoring import answer, upcoming
from corpus.formats import read_files, write
from corpus.models import Event, Member, Pair, Text
from exchange.exporting import export
from exchange.importing import import_tables, preview_import
from exchange.staging import Staging
from exchange.undoing import undo_import
from nalik_base.errors import InputError
from tests.support.data import CASES, SMALL_CLSS
from tests.support.scoring import assignment_of


def exported(access, format_name, **options):
    return "".join(export(access, format_name=format_name, **options).lines)


def test_a_file_comes_back_byte_for_byte(lead, load):
    imported = load(SMALL_CLSS)
    assert (imported.new_pairs, imported.new_scores) == (3, 9)
    assert exported(lead, "clss") == SMALL_CLSS


@pytest.mark.parametrize("name", ["clss", "jsonl", "wide", "long", "pairs", "stsanno", "semeval"])
def test_importing_an_export_adds_nothing(lead, load, name):
    load(SMALL_CLSS)
    again = load(exported(lead, name))
    assert (again.new_pairs, again.new_scores) == (0, 0)
    assert exported(lead, "clss") == SMALL_CLSS


def test_repeats_are_kept_and_flagged(lead, load):
    text = "Novi most\tMost je tu.\nНОВИ МОСТ\tDrugi tekst.\nNovi most\tMost je tu.\n"
    assert "line 2: a text is used again" in load(text).notes[0]
    assert [pair.repeats_text for pair in Pair.objects.order_by("pk")] == [False, True, True]
    assert load(text).new_pairs == 0
    assert exported(lead, "pairs") == text


def test_an_import_uses_up_texts_of_the_pool(load, pool):
    load(f"{pool['bees.headline'].content}\tSomething else entirely.\n")
    assert Text.objects.get(pk=pool["bees.headline"].pk).pair == Pair.objects.get()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SMALL_CLSS + "2.0\t0\t1\t5\ta\tb\n", "line 4: 5 is not on the project's scale, 0 to 4"),
        ("pair,A,B\nx,1,1\n", "line 2: no pair has the id “x”"),
        ('{"text1": "a", "text2": "b", "pairing": "x-y"}', "line 1: This project has no pairing"),
    ],
)
def test_a_refusal_changes_nothing(load, content, message):
    before = [model.objects.count() for model in (Pair, Text, Member, Event)]
    with pytest.raises(InputError, match=message):
        load(content)
    assert [model.objects.count() for model in (Pair, Text, Member, Event)] == before


def test_a_file_fills_gaps_but_replaces_no_score(lead, load, first):
    load("a\tb\nc\td\n")
    answer(first, assignment=assignment_of(first, lead.project.pairs.get(text1="a")), value=1)
    imported = load("4\ta\tb\n3\tc\td\n", "first.txt")
    assert "line 1: first already has another score" in imported.notes[0]
    assert exported(lead, "long").split()[1:] == ["p1,first,1", "p2,first,3"]
    assert upcoming(first, 1) == []


def test_jsonl_has_every_pair_with_its_gold_so_far(lead, load):
    load(
        '{"id": "x", "text1": "a\\tb", "text2": "c\\u2028d"}\n'
        '{"text1": "e", "text2": "f", "score": 1.5}'
    )
    rows = [json.loads(line) for line in exported(lead, "jsonl").splitlines()]
    assert [(r["id"], r["text1"], r["score"], r["scores"]) for r in rows] == [
        ("x", "a\tb", None, {}),
        ("p1", "e", 1.5, {}),
    ]
    assert exported(lead, "pairs") == "a b\tc\u2028d\ne\tf\n"


def test_a_half_finished_stsanno_file_goes_on_and_comes_back(lead, load, annotator):
    text = "3\ta\tb\n?\tc\td\ne\tf\n"
    load(text, "guest.txt")
    assert [each.pair.text1 for each in upcoming(annotator("guest"), 9)] == ["e", "c"]
    assert exported(lead, "stsanno", annotator="guest") == text


def test_a_workbook_holds_no_formula_and_reads_back(lead, load, file):
    load((CASES / "formula.tsv").read_bytes())
    load(SMALL_CLSS)
    path = file(b"".join(export(lead, format_name="xlsx").lines), "out.xlsx")
    cells = [cell for row in openpyxl.load_workbook(path).active for cell in row]
    assert "=1+1" in [cell.value for cell in cells] and "f" not in {
        cell.data_type for cell in cells
    }
    # A workbook names languages only where a pairing fixes them.
    lead.project.pairs.update(language1="", language2="")
    assert "".join(write(read_files([path])[0], "jsonl")) == exported(lead, "jsonl")


@pytest.fixture
def in_small_batches(monkeypatch):
    monkeypatch.setattr("exchange.staging._MOST_PAIRS_A_COMMIT", 2)
    monkeypatch.setattr("corpus.formats.spool.IN_MEMORY", 2)
    monkeypatch.setattr("corpus.bulk._BATCH", 2)


def test_a_preview_foretells_the_import(lead, load, pool, first, file, in_small_batches):
    load("a\tb\n")
    answer(first, assignment=upcoming(first, 1)[0], value=1)
    used = pool["bees.headline"].content
    lines = ["4\ta\tb", f"2\t{used}\tc", "?\td\te", "3\tf\tg", f"1\t{used}\th", "i\tC", "j\tk"]
    paths = [file("\n".join(lines), "first.txt"), file("pair,new\np1,3\n", "new.csv")]
    before = [model.objects.count() for model in (Pair, Text, Member, Event)]
    preview, _questions = preview_import(lead, tables=read_files(paths))
    assert [model.objects.count() for model in (Pair, Text, Member, Event)] == before
    assert import_tables(lead, tables=read_files(paths)) == replace(preview, import_id=ANY)
    assert (preview.new_pairs, preview.new_scores) == (6, 4)
    assert "line 5: a text is used again; the pair is kept (pairs like this: 2)" in preview.notes[0]
    assert [each.pair.text1 for each in upcoming(first, 9)][2:] == ["d"]


def test_a_second_process_describes_texts_as_the_first_does(lead, load, monkeypatch):
    def stored():
        load(SMALL_CLSS)
        fields = "content", "folded", "fingerprint", "type", "language", "language_source"
        return list(Text.objects.order_by("pk").values_list(*fields))

    alone = stored()
    undo_import(lead, record=lead.project.imports.get())
    assert len(alone) == 6 and not Text.objects.exists()
    monkeypatch.setattr("exchange.preparing._ROWS_FOR_A_PROCESS", 1)
    monkeypatch.setattr("corpus.text.describing.text_keys", None)
    assert stored() == alone


def test_what_changes_during_an_import_is_caught_up_with(
    lead, load, pool, build, first, annotator, monkeypatch
):
    show, late = Staging.show, []

    def meanwhile(staging, changes):
        assert upcoming(first, 9) == [] and exported(lead, "pairs") == ""
        late.append(annotator("late"))
        build(first, "bees.headline", "bees.subhead")
        return show(staging, changes)

    monkeypatch.setattr(Staging, "show", meanwhile)
    load(f"{pool['bees.headline'].content}\tb\nc\td\n")
    assert len(upcoming(first, 9)) == len(upcoming(late[0], 9)) == 3
    assert [each.repeats_text for each in Pair.objects.order_by("pk")] == [True, False, False]


def test_importing_through_the_api(lead, client_of):
    def post(content, **more):
        files = SimpleUploadedFile("corpus.txt", content.encode())
        return client_of(lead).post("/api/v1/projects/news/import/", {"files": files, **more})

    assert "no encoding called" in post(SMALL_CLSS, encoding="none").json()["detail"]
    assert post(SMALL_CLSS).json().items() >= {
        "new_pairs": 3, "new_scores": 9, "pairings": {"phrase-sentence": 3}, "notes": [],
    }.items()  # fmt: skip
    lead.project.refresh_from_db()
    assert exported(lead, "clss") == SMALL_CLSS


@pytest.mark.django_db(transaction=True)
def test_a_large_import_that_fails_at_its_end_takes_everything_back(load, monkeypatch):
    monkeypatch.setattr("corpus.formats.table.LARGE_IMPORT", 1)
    monkeypatch.setattr(Staging, "show", lambda *_arguments: 1 / 0)
    before = [model.objects.count() for model in (Pair, Text, Member, Event)]
    with pytest.raises(ZeroDivisionError):
        load(SMALL_CLSS)
    assert [model.objects.count() for model in (Pair, Text, Member, Event)] == before
