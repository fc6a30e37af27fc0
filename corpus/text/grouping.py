"""Which pairs belong together, so that no split or fold puts them on both sides."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from corpus.text.folding import fingerprint, fold


def _loosely(text: str) -> str:
    return fingerprint(fold(text))


def story_groups(
    pairs: Iterable[tuple[str, str]],
    stories: Iterable[tuple[int, Hashable]] = (),
    identify: Callable[[str], str] = _loosely,
) -> list[set[int]]:
    """Places of pairs that share a text or a story, directly or through other pairs."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first_with: dict[Hashable, int] = {}
    links, count = [], 0
    for pair in pairs:
        for text in pair:
            if (first := first_with.setdefault(identify(text), count)) != count:
                links.append((count, first))
        count += 1
    links += [(place, first_with.setdefault(story, place)) for place, story in stories]
    ends = [place for place, _first in links], [first for _place, first in links]
    graph = coo_array(([True] * len(links), ends), shape=(count, count), dtype=bool)
    groups: dict[int, set[int]] = defaultdict(set)
    for place, label in enumerate(connected_components(graph, directed=False)[1].tolist()):
        groups[label].add(place)
    return list(groups.values())
