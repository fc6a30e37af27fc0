"""Every model on SemRel 2024: trained on a language's training set, and tested on its test set.

python -m benchmarks.semrel DATA [--model NAME]... [--language CODE]... [--epochs N]

Afrikaans and Hindi have no training set here, so `afr` and `hin` take ten folds of their one file.
"""

import argparse
from pathlib import Path
from statistics import mean

from corpus.formats import Row
from modelling.similarity import MODELS
from modelling.similarity.data import read_rows
from modelling.similarity.evaluation import Protocol, evaluate
from modelling.similarity.interface import Settings
from modelling.similarity.summary import summarise

LANGUAGES = ("amh", "arq", "hau", "mar")
_ONE_FILE = {"afr": "test_with_labels", "hin": "dev_with_labels"}
_LEAD_TO_REACH = 0.01


def spearman(data: Path, model: str, settings: Settings, language: str) -> float:
    def rows(part: str) -> list[Row]:
        return read_rows([data / "semrel2024" / f"{language}_{part}.csv"], [])

    if language in _ONE_FILE:
        protocol = Protocol(rows(_ONE_FILE[language]))
    else:
        protocol = Protocol(rows("train"), test=rows("test_with_labels"))
    return float(summarise(evaluate(model, settings, protocol))["spearman"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", choices=MODELS, action="append")
    parser.add_argument("--language", action="append")
    parser.add_argument("--epochs", type=int, default=Settings.epochs, help="Of finetune.")
    options = parser.parse_args()
    settings = Settings(epochs=options.epochs)
    languages, means = options.language or LANGUAGES, {}
    print(f"| ρ | {' | '.join(languages)} | mean |\n" + "| --- " * (len(languages) + 2) + "|")
    for model in options.model or sorted(MODELS, key=lambda name: MODELS[name].complexity):
        figures = [spearman(options.data, model, settings, each) for each in languages]
        means[model] = mean(figures)
        cells = " | ".join(f"{each:.4f}" for each in [*figures, means[model]])
        print(f"| {model} | {cells} |", flush=True)
    if means.keys() >= {"best", "encoder"}:
        lead = means["best"] - means["encoder"]
        verdict = "met" if lead >= _LEAD_TO_REACH else "MISSED"
        print(f"\nbest leads encoder by {lead:.4f}. To reach: {_LEAD_TO_REACH}, {verdict}")


if __name__ == "__main__":
    main()
