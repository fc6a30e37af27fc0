"""Keep the Serbian catalogues in step with the code. Needs GNU gettext.

    python scripts/translations.py [--check]

Only `locale/sr_Latn` is edited. The Cyrillic catalogue is transliterated from it, and both are
compiled and committed, because users' machines have no gettext.
"""

import re
import sys
from pathlib import Path

import cyrtranslit
import polib
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import makemessages

LATIN = Path("locale/sr_Latn/LC_MESSAGES/django.po")
CYRILLIC = Path("locale/sr/LC_MESSAGES/django.mo")

# Placeholders, and the names and codes that stay in Latin letters.
_KEPT = re.compile(
    r"(/\{date\S*|%\(\w+\)[.\d]*[sdf]|%s|\{[^}]*\}|--[\w-]+|https?://\S*|„(?:pair|text1|scores|headline|text)[^“]*“|robots\.txt|"
    r"\b(?:JSON Lines|Label Studio|zip|xlsx|text[12]|"
    r"Hugging Face|WordNet|wordnet-base|NALIK_\w+|nalik score|mbert|bertic|neural|"
    r"phrase-sentence|sentence\.en-sentence\.de|pt-BR|Markdown|SemEval|sr-latn|pair|annotator|"
    r"Mechanical Turk|Prolific|Parquet|Excel|LibreOffice|OpenDocument|max_tokens|chat completion|"
    r"cosine|sentence-transformers|pandas|p[12]?|code|null|keep|low|high|encoder|overlap|model-labelled|\w+\.example|v1|"
    r"STSAnno|score|model-[abc]|[A-Z]{2,}|sr|en|de|r)\b)"
)


def in_cyrillic(text: str) -> str:
    parts = _KEPT.split(text)
    return "".join(
        part if number % 2 else cyrtranslit.to_cyrillic(part, "sr")
        for number, part in enumerate(parts)
    )


def collect_messages() -> polib.POFile:
    settings.configure(USE_I18N=True, LOCALE_PATHS=["locale"])
    call_command(
        makemessages.Command(),
        locale=["sr_Latn"],
        extensions=["py", "html", "md"],
        ignore_patterns=["tests", "docs", "build", "README.md", "CONTRIBUTING.md"],
        no_location=True,
        no_obsolete=True,
        no_wrap=True,
        verbosity=0,
    )
    catalogue = polib.pofile(str(LATIN), wrapwidth=0)
    # It would change the file on every run.
    catalogue.metadata.pop("POT-Creation-Date", None)
    return catalogue


def main() -> None:
    files = [LATIN, LATIN.with_suffix(".mo"), CYRILLIC]
    before = [path.read_bytes() if path.exists() else b"" for path in files]
    catalogue = collect_messages()
    catalogue.save()
    catalogue.save_as_mofile(str(LATIN.with_suffix(".mo")))
    missing = [entry.msgid for entry in catalogue if not entry.translated()]
    for entry in catalogue:
        entry.msgstr = in_cyrillic(entry.msgstr)
    catalogue.metadata["Language"] = "sr"
    catalogue.save_as_mofile(str(CYRILLIC))
    if missing:
        sys.exit("\n".join([f"Translate these in {LATIN}:", *missing]))
    if "--check" in sys.argv and before != [path.read_bytes() for path in files]:
        sys.exit("The catalogues were out of date. Commit them as they are now.")


if __name__ == "__main__":
    main()
