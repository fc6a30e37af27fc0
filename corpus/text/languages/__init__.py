"""What is specific to a language, behind one small interface."""

from functools import cache
from importlib import import_module

from corpus.text.languages.neutral import Language

_MODULES = {"sr": "serbian", "hr": "serbian", "bs": "serbian", "cnr": "serbian", "en": "english"}


@cache
def _load(module: str) -> Language:
    # Late, because each loads a dictionary.
    language: Language = import_module(f"{__name__}.{module}").LANGUAGE
    return language


def language_for(tag: str) -> Language:
    return _load(_MODULES.get(tag.lower().replace("_", "-").partition("-")[0], "neutral"))
