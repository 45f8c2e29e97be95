"""Addresses that give a vendor's id of a posting, and not its board. Discovery finds the board by that id."""

import re
from dataclasses import dataclass

from sources.adapters import greenhouse, paylocity
from sources.adapters.addresses import Address, site_name

NUMBER = re.compile(r"[0-9]{1,18}")
ID_PARAMETERS = {"gh_jid": ("greenhouse", NUMBER), "ashby_jid": ("ashby", re.compile(r"[0-9A-Za-z-]{1,40}"))}
PAYLOCITY_POSTING = re.compile(r"recruiting/jobs/(?:details|apply)/([0-9]{1,18})(?:/.*)?", re.IGNORECASE)
# Each vendor's name, and how the address of one of its boards looks.
BOARD_ADDRESSES = {
    "greenhouse": ("Greenhouse", "job-boards.greenhouse.io/NAME"),
    "ashby": ("Ashby", "jobs.ashbyhq.com/NAME"),
    "paylocity": ("Paylocity", f"{paylocity.HOST}/Recruiting/Jobs/All/GUID"),
}
WORD_FOR_JOBS = re.compile(r"^(?:join|with|workat|lifeat)|(?:careers?|jobs)$")
LEGAL_FORMS = {"inc", "llc", "ltd", "corp", "corporation", "gmbh", "co", "plc", "lp", "llp"}
MOST_GUESSES = 6
LINKED_ID = re.compile(rb"[?&;](gh_jid|ashby_jid)=([0-9A-Za-z-]{1,40})")
BARE_GREENHOUSE_ID = re.compile(r"[0-9]{7,10}")
# Starts what a source remembers of a page if a posting's id confirmed its board, which is then not someone else's.
CONFIRMED = "id:"


@dataclass(frozen=True)
class PostingId:
    vendor: str
    id: str
    is_on_own_site: bool = True  # Otherwise it is on the vendor's host, which all of its employers share.

    @property
    def key(self) -> str:
        return f"{CONFIRMED}{self.vendor}:{self.id}"

    @property
    def has_page(self) -> bool:
        """Greenhouse's own page for an id would name the board, and its robots.txt bars that page."""
        return self.is_on_own_site or self.vendor != "greenhouse"

    @property
    def vendor_name(self) -> str:
        return BOARD_ADDRESSES[self.vendor][0]

    @property
    def ask_for_board(self) -> str:
        return f"Give the board's own address, which looks like {BOARD_ADDRESSES[self.vendor][1]}."


def posting_id_in(address: Address) -> PostingId | None:
    is_on_greenhouse = bool(greenhouse.HOSTED.fullmatch(address.host))
    if is_on_greenhouse and NUMBER.fullmatch(address.query.get("token", "")):
        return PostingId("greenhouse", address.query["token"], is_on_own_site=False)
    if address.host == paylocity.HOST and (found := address.match(PAYLOCITY_POSTING)):
        return PostingId("paylocity", found[1], is_on_own_site=False)
    for name, (vendor, form) in ID_PARAMETERS.items():
        if form.fullmatch(address.query.get(name, "")):
            return PostingId(vendor, address.query[name].lower(), is_on_own_site=not is_on_greenhouse)
    return None


def likely_posting_id(address: Address, page: bytes) -> PostingId | None:
    """An id that is worth trying where the address has no parameter: one that ends it, or that its page links."""
    if address.path and BARE_GREENHOUSE_ID.fullmatch(address.path[-1]):
        return PostingId("greenhouse", address.path[-1])
    linked = LINKED_ID.search(page)
    return posting_id_in(Address(address.host, (), {linked[1].decode(): linked[2].decode()})) if linked else None


def guessed_tokens(address: Address, posting: PostingId, company: str) -> list[str]:
    """What the board may be called, likeliest first. None counts until the posting's id confirms it."""
    if posting.vendor == "paylocity":  # Its tokens are no names.
        return []
    words = [word for word in re.findall(r"[a-z0-9]+", company.lower()) if word not in LEGAL_FORMS]
    name = site_name(address.host) if posting.is_on_own_site else ""
    plain = name.replace("-", "")
    # A name such as acme.ai is often written whole.
    whole = plain + address.host.rpartition(".")[2] if plain and not address.host.endswith(".com") else ""
    given = [address.query.get("board", ""), address.query.get("for", "")]
    guesses = [*given, plain, WORD_FOR_JOBS.sub("", plain), "".join(words), name, whole, "-".join(words), *words[:1]]
    return list(dict.fromkeys(filter(None, guesses)))[:MOST_GUESSES]
