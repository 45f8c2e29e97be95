from itertools import product

from sources.adapters.listed import PLAIN_ADDRESS, address_key, parsed_address_key


def test_the_quick_way_to_an_address_key_agrees_with_parsing():
    starts = ("https://www.jobs.example", "http://jobs.example", "https://Jobs.example", "https://jobs.example:8443")
    paths = ("", "/", "//", "/A/b-1/", "/a%20b;c", "/a%20b", "/é", "/a\n")
    ends = ("", "?", "?id=", "?gh_jid=1.A-b", "?utm_source=x", "?b=1&a=2", "?q=a+b", "?q=é", "?q=%7E", "#9", "?id=1#9")
    addresses = ["".join(parts) for parts in product(starts, paths, ends)]
    assert sum(bool(PLAIN_ADDRESS.fullmatch(address)) for address in addresses) == 30
    assert list(map(address_key, addresses)) == list(map(parsed_address_key, addresses))
