"""A directory seen as Apache 2.4 serves it.

Apache compares and matches bytes. Inside this package paths and directives are therefore held as
Latin-1 strings, one character for each byte, and become text again only in a `Judgement`.
"""

from crawlproj.docroot.document_root import DocumentRoot
from crawlproj.docroot.judgement import Judgement
from crawlproj.docroot.pitfalls import Pitfall

__all__ = ["DocumentRoot", "Judgement", "Pitfall"]
