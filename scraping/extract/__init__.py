"""HTML in; headline, subhead, intro and date out, with no per-site code. No Django here."""

from scraping.extract.page import Extracted, Page, decode_page, extract_page

__all__ = ["Extracted", "Page", "decode_page", "extract_page"]
