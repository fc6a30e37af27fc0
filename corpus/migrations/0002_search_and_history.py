"""What Django's models cannot say: the full-text index, and a history that cannot be edited.

SQLite drops a table's triggers when a migration rebuilds the table, so a later migration that
alters `Text` or `Event` must create theirs again. Tests fail if it does not.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_INDEX = "INSERT INTO corpus_text_search (rowid, folded) VALUES (new.id, new.folded);"
_FORGET = (
    "INSERT INTO corpus_text_search (corpus_text_search, rowid, folded) "
    "VALUES ('delete', old.id, old.folded);"
)

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE corpus_text_search USING fts5(folded, content='corpus_text', "
        "content_rowid='id', tokenize='unicode61 remove_diacritics 0', "
        "detail=none, columnsize=0)",
        # With room for a whole batch of texts before it writes, an import indexes twice as fast.
        "INSERT INTO corpus_text_search (corpus_text_search, rank) VALUES ('hashsize', 16000000)",
        f"CREATE TRIGGER text_added AFTER INSERT ON corpus_text BEGIN {_INDEX} END",
        f"CREATE TRIGGER text_removed AFTER DELETE ON corpus_text BEGIN {_FORGET} END",
        "CREATE TRIGGER text_changed AFTER UPDATE OF folded ON corpus_text "
        f"BEGIN {_FORGET} {_INDEX} END",
        "CREATE TRIGGER history_is_append_only BEFORE UPDATE ON corpus_event "
        "BEGIN SELECT RAISE(ABORT, 'The history is append-only.'); END",
    ],
    "postgresql": [
        # Split at punctuation as SQLite does; PostgreSQL's parser keeps "naslovi.net" whole.
        "CREATE FUNCTION corpus_text_words(folded text) RETURNS tsvector LANGUAGE sql IMMUTABLE "
        "AS $$ SELECT array_to_tsvector(array_remove(regexp_split_to_array("
        r"regexp_replace(folded, '(\S{200})', '\1 ', 'g'), "
        r"'[\x20-\x2f\x3a-\x60\x7b-\xbf\u2000-\u206f]+'), '')) $$",
        "CREATE INDEX corpus_text_search ON corpus_text USING gin (corpus_text_words(folded))",
        "CREATE FUNCTION refuse_update() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        "RAISE integrity_constraint_violation USING MESSAGE = 'The history is append-only.'; END $$",
        "CREATE TRIGGER history_is_append_only BEFORE UPDATE ON corpus_event "
        "FOR EACH ROW EXECUTE FUNCTION refuse_update()",
    ],
}


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement, None)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]
    operations = [migrations.RunPython(create)]
