"""Bodies whose encoding only the HTTP header names. Adapters read UTF-8, or what a document declares for itself."""

import codecs
import re
from email.message import Message

GZIP = b"\x1f\x8b"
SIGNATURES = (GZIP, codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
OWN_DECLARATION = re.compile(rb"""<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?\s*([\w-]+)""", re.IGNORECASE)
DECLARED_WITHIN = 1024
# Python's names for the encodings of the web. It has other codecs too, such as `punycode`, that are no charsets.
WEB_ENCODING = re.compile(
    r"ascii|cp\d+|iso8859-\d+|koi8-\w|mac-\w+|tis-620|euc_\w+|shift_jis|gb\w+|big5\w*|utf-16(?:-[lb]e)?"
)
# Browsers read each of these as a larger set, and pages rely on that.
LARGER_SETS = {"ascii": "cp1252", "iso8859-1": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030", "euc_kr": "cp949"}


def needed_for(body: bytes, content_type: str) -> str:
    """The header's charset, if the body cannot be read without it. Servers often name one that the body is not in."""
    charset = named_in(content_type) if "charset" in content_type.lower() else ""
    if not charset or body.startswith(SIGNATURES) or is_utf8(body):
        return ""
    declared = OWN_DECLARATION.search(body[:DECLARED_WITHIN])
    return "" if declared and declared[1].lower() not in (b"utf-8", b"utf8") else charset


def named_in(content_type: str) -> str:
    header = Message()
    header["Content-Type"] = content_type
    try:
        name = codecs.lookup(header.get_content_charset("")).name
    except (LookupError, ValueError):
        return ""
    return LARGER_SETS.get(name, name) if WEB_ENCODING.fullmatch(name) else ""


def is_utf8(body: bytes) -> bool:
    try:
        body.decode()
    except UnicodeDecodeError:
        return False
    return True


def readable(body: bytes, charset: str) -> bytes:
    """The body as an adapter takes it, given what `needed_for` said of it."""
    return body.decode(charset, "replace").encode() if charset else body
