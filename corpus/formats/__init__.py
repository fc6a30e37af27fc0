"""Corpus files, read and written. No Django here."""

from corpus.formats.merging import merge
from corpus.formats.registry import FORMATS, WRITABLE, read_files, write
from corpus.formats.table import Row, Stream, Table

__all__ = ["FORMATS", "WRITABLE", "Row", "Stream", "Table", "merge", "read_files", "write"]
