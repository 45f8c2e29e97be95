"""Removing web and mail addresses from an employer's words, and telling them from other words with dots."""

import re
from collections.abc import Callable
from functools import cache, partial

from publicsuffixlist import PublicSuffixList

from sources.facts.words import fold

REMOVED = "[address removed]"

# Scripts without spaces are left out, or the words on either side of an address would seem part of it.
LETTER = r"-0-9a-z_\u00c0-\u052f"
REST = r"(?:(?!&nbsp;)[^\s<>])*(?<![.,;:!?)\"'])"
# Each branch starts only at the edge of a word, so that a long word is read once.
CANDIDATE = re.compile(
    rf"(?<![a-z])(?:https?://|www\.){REST}"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    rf"|(?<![{LETTER}])(?<![{LETTER}]\.)(?P<host>[{LETTER}]++(?:\.[{LETTER}]++)++)"
    rf"(?P<port>:\d{{2,5}}(?!\d))?(?P<path>(?:/|\?(?=\w)){REST})?",
    re.IGNORECASE,
)
HINT = re.compile(r"[.:](?:(?<=\.)[^\s<>]|//)")
# A word that follows a full stop without a space, as in "acme.com.Apply today".
NEXT_SENTENCE = re.compile(r"\.[A-Z][^.]*+\Z")
ADDRESS_PATH = re.compile(r"[/?](?:[a-z]|\D*+\d)")
IP_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
LONGEST_SEARCHED_PATH = 100

# No sentence starts with one of these, so it ends an address in any case.
NEVER_WORDS = {"com", "org", "net", "edu", "gov", "io"}
SITE_WORDS = {"apply", "career", "careers", "job", "jobs", "karriere"}
ABBREVIATIONS = {"approx", "bzw", "dr", "etc", "incl", "inkl", "jr", "sr", "st", "usa", "vs"}
# In capitals, these are likelier to start a sentence than to end an address.
FIRST_WORDS = {
    "as",
    "at",
    "be",
    "by",
    "do",
    "here",
    "how",
    "in",
    "is",
    "it",
    "my",
    "new",
    "no",
    "now",
    "so",
    "to",
    "you",
}
FILE_ENDINGS = {"java", "md", "py", "rs", "sh", "tf", "zip"}
# Many employers have these endings too, so they mean a file only after a name that files have.
SHARED_ENDINGS = {"cc", "ml", "mm", "pl", "pm", "so"}
FILE_STEM = re.compile(r"main|index|setup|script|tests?|utils?|config|hello|foo|.*_.*")
DEGREE_ENDINGS = {"ba", "ma", "ms", "sc", "tech"}
TECHNOLOGIES = {"ado.net", "asp.net", "ml.net", "socket.io", "spark.ml", "pyspark.ml", "vb.net"}

# From a host that stands without a path, to the words that take its place.
StandIn = Callable[[str], str]


def without_addresses(text: str, employer: str = "") -> str:
    """A description. Only the employer's own name may look like an address in it."""
    return replace_addresses(text, partial(name_of, employer))


def label_without_addresses(label: str) -> str:
    """A title or the like, where "Monday.com Administrator" names a product and must stay readable."""
    return replace_addresses(label, lambda host: host if host.count(".") == 1 and not host.islower() else REMOVED)


def name_of(employer: str, host: str) -> str:
    """An employer named Acme.com keeps its name, and one named Acme that writes "Acme.com" keeps "Acme"."""
    name = host.partition(".")[0]
    if letters_of(host) == letters_of(employer) or fold(host) in re.split(r"[\s,()]+", fold(employer)):
        return host
    if host.count(".") == 1 and not host.islower() and letters_of(name) == letters_of(employer):
        return name
    return REMOVED


def letters_of(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def replace_addresses(text: str, stand_in: StandIn) -> str:
    """An address holds no space, so only the few words that hold a hint of one are read closely."""
    if not HINT.search(text):
        return text
    replace = partial(replacement, stand_in)
    parts = []
    done = 0
    while hint := HINT.search(text, done):
        start = max(done, text.rfind(" ", done, hint.start()))
        end = text.find(" ", hint.start())
        end = len(text) if end < 0 else end
        parts += [text[done:start], CANDIDATE.sub(replace, text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


def replacement(stand_in: StandIn, found: re.Match[str]) -> str:
    host = found["host"]
    port = found["port"] or ""
    path = found["path"] or ""
    if host is None:
        return REMOVED
    if IP_ADDRESS.fullmatch(host) and (port or path[1:2].isalpha()):  # Alone, it may be a version.
        return REMOVED
    if is_address(host, path):
        return REMOVED if port or path else stand_in(host)
    if (glued := NEXT_SENTENCE.search(host)) and is_address(before := host[: glued.start()], ""):
        host = stand_in(before) + glued[0]
    if 0 < len(path) < LONGEST_SEARCHED_PATH:
        return host + port + path[0] + CANDIDATE.sub(partial(replacement, stand_in), path[1:])
    return host + port + path


def is_address(host: str, path: str) -> bool:
    """Tell `Acme.com` and `acme.ventures` from `ASP.NET`, `B.Tech/M.Tech` and "a great team.You will"."""
    *names, ending = host.split(".")
    if not names or not ending[0].isalpha() or is_known_word(names, ending) or not has_public_suffix(host):
        return False
    # As in "careers.acme.sh" and "Acme.Co.Uk".
    if len(names) > 1 and (names[0].lower() in SITE_WORDS or "." in (public_suffixes(host).publicsuffix(host) or "")):
        return True
    if is_file_name(names[-1].lower(), ending.lower()):
        return leads_to_a_page(path)
    if ending.islower() or ending.lower() in NEVER_WORDS:
        return True
    # Hundreds of endings are also words. With a capital, one ends an address only beside another sign of it.
    if host.isupper() and len(names[-1]) > 2 and ending.lower() not in FIRST_WORDS:
        return True
    if path:
        return len(names) > 1 or bool(ADDRESS_PATH.match(path)) or ending.lower() in SITE_WORDS
    return ending == "AI" and not names[-1].islower()


def is_file_name(stem: str, ending: str) -> bool:
    is_library = ending == "so" and stem.startswith("lib")
    return is_library or ending in FILE_ENDINGS or (ending in SHARED_ENDINGS and bool(FILE_STEM.fullmatch(stem)))


def leads_to_a_page(path: str) -> bool:
    """Not so in "setup.py/run.sh", where the slash stands between two files."""
    first = path[1:].partition("/")[0]
    return first.partition(".")[0].lower() in SITE_WORDS or ("." not in first and bool(ADDRESS_PATH.match(path)))


def is_known_word(names: list[str], ending: str) -> bool:
    if f"{names[-1]}.{ending}".lower() in TECHNOLOGIES:
        return True
    if ending == "NET" and not names[-1].isupper():  # As in "Microsoft.NET".
        return True
    if len(names[0]) == 1 and all(len(name) == 1 or name.lower() in DEGREE_ENDINGS for name in names):
        # Initials, as in a degree or "e.g.in".
        return len(names) > 1 or not ending.islower() or ending in DEGREE_ENDINGS
    return len(names) == 1 and names[0].lower() in ABBREVIATIONS and ending.lower() not in NEVER_WORDS


def has_public_suffix(host: str) -> bool:
    return host.lower().endswith(".example") or public_suffixes(host).publicsuffix(host) is not None


def public_suffixes(host: str) -> PublicSuffixList:
    """A list that can judge this host. Spelling it all in punycode takes most of its loading, and few hosts need it."""
    return suffix_list(with_punycode="xn--" in host.lower())


@cache
def suffix_list(*, with_punycode: bool) -> PublicSuffixList:
    """The copy of the list that comes with the library. Nothing is fetched."""
    return PublicSuffixList(accept_unknown=False, accept_encoded_idn=with_punycode, only_icann=True)
