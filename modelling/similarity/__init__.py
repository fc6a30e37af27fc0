"""Similarity models and the protocol that evaluates them. No Django here.

A new model is a class that follows `interface.Model`, and an entry in `MODELS`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from modelling.similarity.interface import Model, Settings, TextPair, Watch
from nalik_base.errors import InputError
from nalik_base.translation import gettext as _
from nalik_base.translation import gettext_noop

if TYPE_CHECKING:
    from modelling.similarity.languages import Languages

_INSTALLING = 'scripts/setup neural (or pip install ".[neural]")'


def missing_extra() -> InputError:
    problem = _("This model needs the neural extra. In Nalik's folder, run: {command}")
    return InputError(problem.format(command=_INSTALLING))


@dataclass(frozen=True)
class Kind:
    """All that the commands and the site know of a model. Calling it makes one."""

    # Of its class, so that listing the models loads neither torch nor sklearn.
    path: str
    # The names of the `Settings` that it takes.
    reads: tuple[str, ...] = ()
    # Its class then also has `name_networks(settings, texts, notes)`.
    is_neural: bool = False
    # What it does and costs, for a lead who is choosing.
    summary: str = ""
    # Leaderboards list the simplest first.
    complexity: int = 99
    # Whether it predicts scores on the training data's scale.
    is_on_scale: bool = True
    # Whether it learns from unpaired texts too, given as `Settings.snippets`.
    reads_snippets: bool = False
    # Whether a fold takes long enough for a command to keep the finished ones on disk.
    is_slow: bool = False
    # Of a model that is not on the scale: its lowest score. Its highest is 1.
    lowest: int = 0
    # The distributions that a neural model needs, which a saved model records too.
    libraries: tuple[str, ...] = ("torch", "transformers")
    # The model that runs in its place where those are missing.
    stand_in: str = ""

    # A page reads its fields, and would otherwise call it first.
    do_not_call_in_templates = True

    @property
    def is_installed(self) -> bool:
        modules = (name.replace("-", "_") for name in self.libraries)
        return not self.is_neural or all(map(find_spec, modules))

    def check_installed(self) -> None:
        if not self.is_installed:
            raise missing_extra()

    def chosen(self, settings: Settings) -> dict[str, Any]:
        return {name: value for name, value in settings.plain().items() if name in self.reads}

    def load_class(self) -> Any:
        self.check_installed()
        module, _dot, name = f"{__name__}.{self.path}".rpartition(".")
        return getattr(import_module(module), name)

    def __call__(self, settings: Settings, watch: Watch = lambda share: None) -> Model:
        model: Model = self.load_class()(settings, watch)
        return model


MODELS = {
    "lexical": Kind(
        "lexical.Lexical",
        summary=gettext_noop(
            "Learns from shared words and letters, in any one language. "
            "It takes seconds, and needs no download."
        ),
        complexity=2,
    ),
    "overlap": Kind(
        "overlap.Overlap",
        summary=gettext_noop(
            "The baseline: the share of words that two texts have in common. It learns nothing, "
            "and scores from 0 to 1, not on the project's scale."
        ),
        complexity=0,
        is_on_scale=False,
    ),
    "deeppurple": Kind(
        "deeppurple.model.DeepPurple",
        ("fusion", "word_similarity", "wordnet", "language"),
        summary=gettext_noop(
            "Shared n-grams and related words, in a linear regression. "
            "It counts co-occurrence in the pool's free texts."
        ),
        complexity=1,
        reads_snippets=True,
    ),
    "encoder": Kind(
        "neural.encoder.Encoder",
        ("encoder",),
        is_neural=True,
        summary=gettext_noop(
            "Also sees words of like meaning. "
            "It takes minutes, and the first time downloads up to 3 GB from Hugging Face."
        ),
        complexity=3,
    ),
    "finetune": Kind(
        "neural.finetune.Finetune",
        ("encoder", "epochs"),
        is_neural=True,
        summary=gettext_noop(
            "Fine-tunes a network that it downloads from Hugging Face. "
            "Without a GPU, each fold takes minutes for each epoch."
        ),
        complexity=4,
        is_slow=True,
    ),
    "best": Kind(
        "neural.best.Best",
        ("encoder",),
        is_neural=True,
        summary=gettext_noop(
            "The most accurate: it also reads both texts together. It takes about three times "
            "as long as “encoder”, and the first time downloads up to 5 GB from Hugging Face."
        ),
        complexity=5,
        stand_in="lexical",
    ),
    "cosine": Kind(
        "neural.cosine.Cosine",
        ("encoder",),
        is_neural=True,
        summary=gettext_noop(
            "An embedding model from Hugging Face, as it comes. It learns nothing, and scores "
            "the cosine of two vectors, from -1 to 1, not on the project's scale."
        ),
        complexity=2,
        is_on_scale=False,
        lowest=-1,
        libraries=("torch", "transformers", "sentence-transformers"),
    ),
}


def runnable(model: str, settings: Settings, notes: list[str]) -> str:
    """The model, or with a note its stand-in, if it cannot run here and no network was named."""
    kind = MODELS[model]
    if kind.is_installed or not kind.stand_in or settings.encoder:
        return model
    notes.append(
        f"{kind.stand_in} ran in the place of {model}, which needs the neural extra. "
        f"For that, run in Nalik's folder: {_INSTALLING}"
    )
    return kind.stand_in


def complete(
    model: str,
    settings: Settings,
    pairs: Sequence[TextPair],
    notes: list[str],
    languages: "Languages | None" = None,
) -> Settings:
    """The settings with a neural model's networks named, so that what was used is on record.

    The notes say where the model does not suit the languages, which by default are the pairs'.
    """
    from corpus.formats import Row
    from modelling.similarity.languages import cautions, languages_of

    if model not in MODELS:
        raise InputError(f"The models are {', '.join(MODELS)}.")
    languages = languages or languages_of([Row(*pair) for pair in pairs])
    if is_neural := MODELS[model].is_neural:
        MODELS[model].check_installed()
        from modelling.similarity.neural.defaults import name_networks

        told = replace(settings, language=settings.language or ",".join(languages.present) or "und")
        settings = replace(settings, encoder=name_networks(model, told, (), notes))
    notes += cautions(model, settings, languages, is_neural=is_neural)
    return settings
