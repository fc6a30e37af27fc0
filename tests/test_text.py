import pytest

from accounts.errors import InputError
from corpus.scales import Scale
from corpus.text.folding import fingerprint, fold
from corpus.text.levels import suggest_level, suggest_pairings


def mark(text):
    return fingerprint(fold(text))


def test_folding():
    assert fold("Љубичасти  ЂЕРДАП,\u00a0Čač\u200bak, Џеп") == "ljubicasti djerdap, cacak, dzep"


@pytest.mark.parametrize("twin", ["ЖЕТВА У БАЧКОЈ", "„Zetva u Backoj!“", " Žetva, u\u200b Bačkoj"])
def test_twins_share_a_fingerprint(twin):
    assert mark(twin) == mark("Žetva u Bačkoj")


@pytest.mark.parametrize(
    ("a", "b"), [("1,5 km", "15 km"), ("かき", "かぎ"), ("?", "!"), ("C", "C++")]
)
def test_different_texts_do_not(a, b):
    assert mark(a) != mark(b)


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("Novi most u Čačku", "phrase"),
        ("Most je otvoren 19. juna, rekao je dr. Petrović.", "sentence"),
        ("Most je otvoren. „Radovi su trajali dugo“, kažu.", "paragraph"),
    ],
)
def test_levels(text, level):
    assert suggest_level(text) == level


def test_pairings_come_in_blocks():
    short, long = ("Novi most", "Most je otvoren."), ("Most je otvoren.", "Gotov je. Sada radi.")
    pairs = [short] * 10 + [long] + [short] * 10 + [long] * 20
    options = [("phrase", "sentence"), ("sentence", "paragraph")]
    assert suggest_pairings(pairs, options) == [0] * 21 + [1] * 20


def test_a_scale_of_tenths_holds_what_people_type():
    assert 0.3 in Scale(0, 1, 0.1) and 0.35 not in Scale(0, 1, 0.1)


@pytest.mark.parametrize("numbers", [(4, 0, 1), (0, 4, 0), (0, 4, 1.5), (0, 1e308, 1e-308)])
def test_impossible_scales(numbers):
    with pytest.raises(InputError):
        Scale(*numbers)
