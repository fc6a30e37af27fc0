"""Where the tests' inputs are."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
PUBLIC = Path(os.environ.get("NALIK_PUBLIC_DATA", ROOT.parent / "shared" / "data"))

PHRASE_SENTENCE = PUBLIC / "clss-news-sr" / "CLSS.news.sr.phrase-sentence.txt"
SENTENCE_PARAGRAPH = PUBLIC / "clss-news-sr" / "CLSS.news.sr.sentence-paragraph.txt"
BOTH_PAIRINGS = PUBLIC / "clss-news-sr" / "CLSS.news.sr.txt"
STS = PUBLIC / "sts-news-sr" / "STS.news.sr.txt"

needs_public_data = pytest.mark.skipif(
    not PUBLIC.is_dir(), reason="the public corpora are absent; see NALIK_PUBLIC_DATA"
)

# Model-written and model-labelled.
SMALL_CLSS = (
    "3.7\t4\t4\t3\tNovi most u Čačku\tU Čačku je u petak otvoren novi most.\r\n"
    '0.3\t0\t1\t0\t"Žetva u Bačkoj\tVozovi će od juna\u00a0ići češće. \r\n'
    "2.0\t2\t2\t2\tРаст цена хлеба\tBrašno je u martu poskupelo\u200b, kažu mlinari.\r\n"
)
