import pytest

from scripts import build_gazetteer
from sources.adapters.types import Place, Posting
from sources.facts.places import gazetteer, names
from sources.facts.places.table import content_of
from sources.facts.summary import facts_of


def resolved(*places):
    return [(one.city, one.region, one.country) for one in facts_of(Posting(places=places)).locations]


@pytest.mark.parametrize(
    ("text", "city", "region", "country"),
    [
        ("Dublin, OH", "Dublin", "Ohio", "US"),
        ("Dublin", "Dublin", "Leinster", "IE"),
        ("Pune, IN", "Pune", "Maharashtra", "IN"),
        ("Carmel, IN", "Carmel", "Indiana", "US"),
        ("Toronto, CA", "Toronto", "Ontario", "CA"),
        ("Ontario, CA", "Ontario", "California", "US"),
        ("London, ON", "London", "Ontario", "CA"),
        ("US, CA, San Jose", "San Jose", "California", "US"),
        ("USA-TX-Austin", "Austin", "Texas", "US"),
        ("Portland, OR 97201", "Portland", "Oregon", "US"),
        ("Perth, WA", "Perth", "Western Australia", "AU"),
        ("Washington, D.C.", "Washington", "District of Columbia", "US"),
        ("New York, New York, United States", "New York City", "New York", "US"),
        ("Remote - Poland", None, None, "PL"),
        ("Remote - Montana", None, "Montana", "US"),
        ("München, Deutschland", "Munich", "Bayern", "DE"),
        ("Acme Labs Bangalore", "Bengaluru", "Karnataka", "IN"),
        ("Saint Louis, Missouri", "St. Louis", "Missouri", "US"),
        ("Lebanon, PA", "Lebanon", "Pennsylvania", "US"),
        ("Trinidad and Tobago", None, None, "TT"),
        ("Tbilisi, Georgia", "Tbilisi", None, "GE"),
        ("Atlanta, Georgia", "Atlanta", "Georgia", "US"),
        ("Singapore, Singapore", "Singapore", None, "SG"),
        ("Hong Kong SAR", "Hong Kong", None, "HK"),
        ("Wien", "Vienna", None, "AT"),
        ("東京都港区", "Tokyo", None, "JP"),
        ("Москва", "Moscow", None, "RU"),
        ("USA.VA.Reston", "Reston", "Virginia", "US"),
        ("Walldorf, DE, 69190", "Walldorf", None, "DE"),
        ("Lewes, DE 19958", "Lewes", "Delaware", "US"),
        ("5 Canada Square, London, UK", "London", "England", "GB"),
        ("Washington Street, Boston, MA", "Boston", "Massachusetts", "US"),
        ("Newtown Square, PA", "Newtown Square", "Pennsylvania", "US"),
        ("Stafford Springs, CT", "Stafford Springs", "Connecticut", "US"),
        ("Armonk, New York", "Armonk", "New York", "US"),
        ("Indiana, PA", "Indiana", "Pennsylvania", "US"),
        ("US - Ohio - New Albany", "New Albany", "Ohio", "US"),
        ("Remote - Non-US", None, None, None),
        ("Remote - US (excluding California and New York)", None, None, "US"),
        ("Remote (PT hours)", None, None, None),
        ("Remote, US (ET/CT)", None, None, "US"),
        ("Dublin, NH", "Dublin", "New Hampshire", "US"),
        ("Tiny Hollow, VT", "Tiny Hollow", "Vermont", "US"),
        ("Headquarters, VT", None, "Vermont", "US"),
    ],
)
def test_a_text_resolves_to_city_region_and_country(text, city, region, country):
    assert resolved(Place(text)) == [(city, region, country)]


@pytest.mark.parametrize(
    "text", ["Remote", "EMEA", "Georgia", "Cambridge", "CA", "N/A", "North America", "Remote (ET)"]
)
def test_a_vague_or_ambiguous_text_stays_unknown(text):
    assert resolved(Place(text)) == [(None, None, None)]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Oslo or Lisbon", ["Oslo", "Lisbon"]),
        ("Boston, MA; Denver, CO / Remote - Canada", ["Boston", "Denver", "CA"]),
        ("Amsterdam, New York", ["Amsterdam", "New York City"]),
        ("New York, Amsterdam", ["New York City", "Amsterdam"]),
        ("Houston, Canada", ["Houston", "CA"]),
        ("US, Mexico, Poland", ["US", "MX", "PL"]),
    ],
)
def test_a_list_gives_each_of_its_places(text, places):
    assert [city or country for city, _, country in resolved(Place(text))] == places


def test_secondary_places_are_kept():
    assert [country for *_, country in resolved(Place("Toronto"), Place("Lisbon"))] == ["CA", "PT"]


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        (Place("Cambridge", country_code="gb"), ("Cambridge", "England", "GB")),
        (Place("Georgia", country="United States of America"), (None, "Georgia", "US")),
        (Place("Main plant", "Tiny Hollow", "VT", "USA"), ("Tiny Hollow", "Vermont", "US")),
        (Place("Remote", country="Germany"), (None, None, "DE")),
        (Place("Remote - Poland", "Boston", "MA", "USA"), (None, None, "PL")),
        (Place("Remote", country="European Union"), (None, None, None)),
    ],
)
def test_the_vendors_address_settles_what_the_text_leaves_open(place, expected):
    assert resolved(place) == [expected]


def test_every_name_and_code_of_ours_is_in_the_gazetteer():
    codes = {f"{country}-{code}" for (country, _), code in build_gazetteer.ISO_REGIONS.items()}

    assert all(map(gazetteer.named, names.CITY_NAMES))
    assert codes <= build_gazetteer.Areas().region_names.keys()


def test_the_shipped_gazetteer_is_what_its_script_builds():
    stale = [table.path.name for table, rows in build_gazetteer.tables().items() if table.content != content_of(rows)]

    assert not stale, "Run `.venv/bin/python scripts/build_gazetteer.py`."


def test_a_table_finds_each_of_its_keys_and_no_other():
    keys = list(gazetteer.AREAS)

    assert all(key in gazetteer.AREAS for key in keys)
    assert not any(key in gazetteer.AREAS for key in ("", " ", "franc", "rance", "france\t", "\ud800", "\U0010ffff"))


@pytest.mark.parametrize(
    ("fields", "mode"),
    [
        ({"workplace": "OnSite", "places": (Place("Remote"),)}, "onsite"),
        ({"workplace": "Remote/Virtual"}, "remote"),
        ({"workplace": "Not Remote"}, None),
        ({"workplace": "Flexible"}, None),
        ({"places": (Place("Remote - Poland"),)}, "remote"),
        ({"title": "Tooling Intern (Hybrid)"}, "hybrid"),
        ({"title": "Remote Sensing Intern"}, None),
        ({"title": "Intern, Hybrid Cloud"}, None),
        ({"description": "<p>This is a fully remote position.</p>"}, "remote"),
        ({"description": "<p>You will be in the office 3 days a week.</p>"}, "hybrid"),
        ({"description": "<p>This is a hybrid role, blending design and code.</p>"}, None),
        ({"description": "<p>We build hybrid engines for remote sites.</p>"}, None),
        ({"description": "<p>We have a hybrid culture and meet in person 3 to 4 days a week.</p>"}, "hybrid"),
        ({"description": "<p>This role is on-site three days a week.</p>"}, "hybrid"),
        ({"description": "<p>We are in the office 4-5 days per week.</p>"}, "hybrid"),
        ({"description": "<p>Work Location: In person</p>"}, "onsite"),
        ({"description": "<p>You do not have to be in the office five days a week.</p>"}, None),
        ({"description": "<p>If you live further away, the role is fully remote.</p>"}, None),
        ({"description": "<p>This position is remote or hybrid.</p>"}, None),
        ({"description": "<p>This role is remote-friendly.</p>"}, None),
        ({"description": "<p>You can work fully remote for four weeks each year.</p>"}, None),
    ],
)
def test_the_work_mode_is_stated_or_unknown(fields, mode):
    assert facts_of(Posting(**fields)).work_mode == mode


@pytest.mark.parametrize("city", ["Remote", "United States", "USA", "Anywhere in the US", "Work From Home", "N/A"])
def test_a_vendors_city_that_is_none_is_left_out(city):
    assert resolved(Place(f"{city}, US", city=city, country="US")) == [(None, None, "US")]


@pytest.mark.parametrize("text", ["Remote - Non-US", "Remote - Europe"])
def test_an_address_that_the_text_rules_out_is_the_head_offices(text):
    assert resolved(Place(text, city="Austin", country="US")) == [(None, None, None)]


@pytest.mark.parametrize(
    ("text", "cities", "countries"),
    [
        ("Hybrid", ["Denver"], ["US"]),
        ("Multiple Locations", ["Denver"], ["US"]),
        ("Remote", [None], ["US"]),
        ("Lisbon", ["Lisbon"], ["PT"]),
        ("Remote - Europe", [None], [None]),
    ],
)
def test_offices_count_only_where_the_location_names_nowhere(text, cities, countries):
    locations = facts_of(Posting(places=(Place(text),), offices=(Place("Denver, CO"),))).locations

    assert [one.city for one in locations] == cities
    assert [one.country for one in locations] == countries
