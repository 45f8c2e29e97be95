"""Bodies whose encoding only the HTTP header names. Adapters read UTF-8, or what a document declares for itself."""

import re

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

GZIP = b"\x1f\x8b"
# Python's names for the encodings of the web. It has other codecs too, such as `punycode`, that are no charsets.
WEB_ENCODING = re.compile(
    r"cp\d+|iso8859-\d+|koi8-\w|mac-\w+|tis-620|euc_\w+|shift_jis|gb\w+|big5\w*|utf-16(?:-[lb]e)?"
)


def needed_for(body: bytes, content_type: str) -> str:
    """The header's charset, if the body cannot be read without it. Servers often name one that the body is not in."""
    charset = http_content_type_encoding(content_type) or ""
    if not WEB_ENCODING.fullmatch(charset) or body.startswith(GZIP) or is_utf8(body):
        return ""
    own_charset = read_bom(body)[0] or html_body_declared_encoding(body)
    return charset if own_charset in (None, "utf-8") else ""


def is_utf8(body: bytes) -> bool:
    try:
        body.decode()
    except UnicodeDecodeError:
        return False
    return True


def readable(body: bytes, charset: str) -> bytes:
    """The body as an adapter takes it, given what `needed_for` said of it."""
    return body.decode(charset, "replace").encode() if charset else body
