"""Which pairs belong together, so that no split or fold puts them on both sides."""

from collections.abc import Hashable, Iterable, Sequence

from scipy.cluster.hierarchy import DisjointSet

from corpus.text.folding import fingerprint, fold


def story_groups(
    pairs: Sequence[tuple[str, str]], stories: Iterable[tuple[int, Hashable]] = ()
) -> list[set[int]]:
    """Places of pairs that share a text or a story, directly or through other pairs."""
    groups = DisjointSet(range(len(pairs)))
    texts = ((n, fingerprint(fold(text))) for n, pair in enumerate(pairs) for text in pair)
    first_with: dict[Hashable, int] = {}
    for place, shared in (*stories, *texts):
        groups.merge(place, first_with.setdefault(shared, place))
    return list(groups.subsets())
