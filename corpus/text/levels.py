"""Suggest phrase, sentence or paragraph from punctuation and length, in any language."""

import re
from collections.abc import Iterator, Sequence

from accounts.wording import gettext_noop

PHRASE = gettext_noop("phrase")
SENTENCE = gettext_noop("sentence")
PARAGRAPH = gettext_noop("paragraph")
RULES = {
    PHRASE: gettext_noop("No finite verb. Infinitives, participles and deverbal nouns are fine."),
    SENTENCE: gettext_noop("At least one finite verb."),
    PARAGRAPH: gettext_noop("At least two complete sentences."),
}

_LONGEST_PHRASE = 14
_CLOSERS = "\"'”“’»«)]"
_FINAL_MARKS = (".", "!", "?", "。", "！", "？")
_STOP = re.compile(
    rf"(?<=[\w%{re.escape(_CLOSERS)}])(?P<mark>[.!?…]+[{re.escape(_CLOSERS)}]*)"
    r"\s+\W{0,3}(?P<following>\w)|[。！？](?=\w)"
)
_TITLE_OR_INITIAL = re.compile(r"\b[^\W\d][a-z]?$")

# A block of another pairing must outweigh this many texts that look out of place.
_BLOCK_COST = 10


def sentence_ends(text: str) -> list[int]:
    """Where each complete sentence ends. What follows the last one was cut off."""
    ends = list(_inner_stops(text))
    last = text.rstrip().rstrip(_CLOSERS)
    if last.endswith(_FINAL_MARKS) and not last.endswith("..."):
        ends.append(len(text.rstrip()))
    return ends


def _inner_stops(text: str) -> Iterator[int]:
    for stop in _STOP.finditer(text):
        following = stop["following"]
        if following is None:
            yield stop.end()
            continue
        before = _TITLE_OR_INITIAL.search(text[max(0, stop.start() - 3) : stop.start()])
        is_abbreviation = before is not None and (before[0].istitle() or before[0] == "dr")
        if not following.islower() and not following.isdigit() and not is_abbreviation:
            yield stop.end("mark")


def suggest_level(text: str) -> str:
    ends_in_stop = text.rstrip().rstrip(_CLOSERS).endswith((*_FINAL_MARKS, "…"))
    is_long = len(text.split()) > _LONGEST_PHRASE
    if not ends_in_stop and not is_long:
        return PHRASE
    return PARAGRAPH if any(_inner_stops(text)) else SENTENCE


def suggest_pairings(
    pairs: Sequence[tuple[str, str]], pairings: Sequence[tuple[str, str]]
) -> list[int]:
    """For each pair of texts, the index of its likeliest pairing.

    One text is often typed wrongly, but a file holds one pairing or a few long blocks. So this
    is a Viterbi path: a text that looks out of place costs 1, and a change of pairing far more.
    """
    options = range(len(pairings))
    costs = [0] * len(pairings)
    came_from = []
    for text1, text2 in pairs:
        first, second = suggest_level(text1), suggest_level(text2)
        best = min(options, key=costs.__getitem__)
        changed = costs[best] + _BLOCK_COST
        came_from.append([option if costs[option] <= changed else best for option in options])
        costs = [
            min(cost, changed) + (first != level1) + (second != level2)
            for cost, (level1, level2) in zip(costs, pairings, strict=True)
        ]
    path = []
    choice = min(options, key=costs.__getitem__)
    for previous in reversed(came_from):
        path.append(choice)
        choice = previous[choice]
    return path[::-1]
