"""Which networks serve when none is named."""

from collections.abc import Sequence
from pathlib import Path

from accounts.errors import InputError
from accounts.wording import gettext as _
from corpus.text.languages import guess_language
from modelling.similarity.interface import PRESETS, Settings
from modelling.similarity.neural.vectors import frozen

ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SECOND_MULTILINGUAL = "sentence-transformers/LaBSE"


def name_networks(model: str, settings: Settings, texts: Sequence[str], notes: list[str]) -> str:
    """In full, so that a result or a saved model means the same anywhere."""
    if model == "finetune" and len(settings.encoders) > 1:
        raise InputError(_("Only one network can be fine-tuned at a time."))
    if settings.encoders or model == "finetune":
        return ",".join(
            str(Path(name).resolve()) if Path(name).is_dir() else PRESETS.get(name, name)
            for name in settings.encoders or ["mbert"]
        )
    if (settings.language or guess_language(texts)).startswith("en"):
        return ENGLISH
    frozen(MULTILINGUAL)
    try:
        frozen(SECOND_MULTILINGUAL)
    except InputError as error:
        notes.append(_("Only the first of the two usual encoders was used.") + f" {error}")
        return MULTILINGUAL
    return f"{MULTILINGUAL},{SECOND_MULTILINGUAL}"
