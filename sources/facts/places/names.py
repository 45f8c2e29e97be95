"""What the gazetteer's sources do not say: everyday names, and how their region codes correspond."""

from sources.facts.words import listed


def table(entries: dict[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in entries.items() for name in names.split("|")}


COUNTRY_NAMES = table(
    {
        "US": "us|usa|estados unidos|etats unis|east coast|west coast|midwest|new england|pacific northwest",
        "GB": "uk|great britain|britain",
        "AE": "uae",
        "SA": "ksa",
        "KR": "korea|republic of korea",
        "NL": "holland|netherlands|nederland",
        "BA": "bosnia",
        "MK": "macedonia",
        "CV": "cape verde",
        "CI": "cote divoire",
        "CD": "drc",
        "PL": "polska",
        "BR": "brasil",
        "IT": "italia",
        "SE": "sverige",
        "DK": "danmark",
        "NO": "norge",
        "FI": "suomi",
        "BE": "belgie",
        "CH": "svizzera",
        "CZ": "cesko|ceska republika",
        "SK": "slovensko",
        "HU": "magyarorszag",
        "HR": "hrvatska",
        "RS": "srbija",
        "LT": "lietuva",
        "EE": "eesti",
        "GR": "ελλάδα",
        "UA": "україна",
        "RU": "россия",
        "IL": "ישראל",
        "JP": "日本",
        "CN": "中国|mainland china|prc",
        "TW": "台灣|台湾",
    }
)
# Other names of cities, each with the city's GeoNames name and its country.
CITY_NAMES = table(
    {
        "new york city,US": "nyc|new york|manhattan|midtown manhattan",
        "san francisco,US": "sf|sfo|bay area|sf bay area|san francisco bay area",
        "washington,US": "washington dc",
        "los angeles,US": "la",
        "seattle,US": "sea",
        "chicago,US": "chi",
        "atlanta,US": "atl",
        "dallas,US": "dfw",
        "salt lake city,US": "slc",
        "mexico city,MX": "cdmx",
        "delhi,IN": "delhi ncr",
        "bengaluru,IN": "blr",
        "frankfurt am main,DE": "frankfurt",
        "cluj napoca,RO": "cluj",
        "ho chi minh city,VN": "hcmc",
    }
)
REGION_NAMES = table(
    {"US-CA": "silicon valley|socal|norcal|east bay", "US-WA": "washington state", "US-NY": "new york state"}
)
ALSO_COUNTRIES = ("CN-HK", "CN-MO", "CN-TW", "US-AS", "US-GU", "US-MP", "US-PR", "US-UM", "US-VI")
CITY_STATES = ("SG", "HK", "MO", "MC", "GI")

# Words that say something other than where, though some town or code is spelt like each.
NOT_PLACES = frozenset(
    listed(
        "remote|remoto|hybrid|onsite|on site|in office|office|offices|hq|headquarters|home|home office|virtual"
        "|field|anywhere|everywhere|global|worldwide|international|national|nationwide|flexible|multiple|various"
        "|other|any|all|location|locations|only|preferred|based|area|metro|greater|region|campus|center|centre"
        "|downtown|city|north|south|east|west|central|eastern|western|northern|southern|northeast|southeast"
        "|northwest|southwest|europe|european union|eu|emea|apac|latam|asia|asia pacific|pacific|africa|middle east"
        "|america|americas|amer|north america|south america|latin america|central america|na|tbd|the|of|from|time"
        "|zone|est|et|cet|pst|gmt|work|wfh|main|university|enterprise|commercial|store|plant|airport|federal"
        "|hub|bay|springs|time zone|hours|remotely|distributed|travel|relocation"
    )
)

# A name with one of these words in it is no town's, unless the gazetteer says so.
NOT_TOWNS = frozenset(
    listed(
        "remote|remoto|remotely|virtual|hybrid|onsite|home|anywhere|any|all|multiple|various|other|location|locations"
        "|office|offices|hq|headquarters|campus|site|plant|facility|store|warehouse|university|hospital|labs|county"
        "|area"
        "|region|metro|greater|statewide|nationwide|cities|territory|field|northern|southern|eastern|western|upstate"
        "|downtown|midtown|uptown|soho|tribeca|flatiron"
        "|none|null|unknown|tbd|global|worldwide"
    )
)
# GeoNames' codes for the continents that each word can cover.
CONTINENTS = table(
    {"EU": "europe|european|eu", "EU AS AF": "emea", "AS OC": "apac|asia", "AF": "africa", "NA SA": "americas|america"}
)
# These codes of states are also what people call a city, so "San Francisco, NY" lists two.
CITY_CODES = ("NY", "LA", "DC")
# A location of these words alone leaves open where the job is. "Worldwide" and "Europe" do not.
NO_WHERE = frozenset(
    listed(
        "hybrid|remote|onsite|on|site|in|office|offices|person|based|hq|headquarters|flexible|multiple|various|several"
        "|location|locations|any|all|other|see|description|n|a|na|tbd|tba|or|and|work|working|only|days|week"
    )
)

# The employers on these boards hire mostly in these countries, so "Valencia" alone is the one in Spain.
LIKELIHOOD = {"US": 6} | dict.fromkeys(listed("CA|GB|IE|FR|DE|NL|BE|CH|AT|ES|PT|IT|SE|DK|NO|FI|PL|AU|NZ|IN|IL"), 4)
CAPITAL = 4  # The likelihood of any other country's capital.
# Where a region's name or code is understood without its country.
KNOWN_BY_NAME = ("US", "CA", "AU", "GB", "IN")
KNOWN_BY_CODE = ("US", "CA")
# Codes of US states that job boards use as often for a country.
CONTESTED_CODES = ("CA", "DE", "IN")

# GeoNames' number for a region, followed by its ISO 3166-2 code. In SAME_CODES the two standards agree.
SAME_CODES = ("US", "GB", "CH", "IE", "BE")
REGION_CODES = {
    "CA": "01AB 02BC 03MB 04NB 05NL 07NS 08ON 09PE 10QC 11SK 12YT 13NT 14NU",
    "AU": "01ACT 02NSW 03NT 04QLD 05SA 06TAS 07VIC 08WA",
    "DE": "01BW 02BY 03HB 04HH 05HE 06NI 07NW 08RP 09SL 10SH 11BB 12MV 13SN 14ST 15TH 16BE",
    "FR": "11IDF 24CVL 27BFC 28NOR 32HDF 44GES 52PDL 53BRE 75NAQ 76OCC 84ARA 93PAC 9420R",
    "ES": "07IB 27RI 29MD 31MC 32NC 34AS 39CB 51AN 52AR 53CN 54CM 55CL 56CT 57EX 58GA 59PV 60VC",
    "NL": "01DR 02FR 03GE 04GR 05LI 06NB 07NH 09UT 10ZE 11ZH 15OV 16FL",
    "IT": "0165 0277 0378 0472 0545 0636 0762 0842 0925 1057 1167 1221 1375 1488 1582 1652 1732 1855 1923 2034",
    "PL": "7202 7304 7410 7506 7608 7712 7814 7916 8018 8120 8222 8324 8426 8528 8630 8732",
    "IN": "01AN 02AP 03AS 05CH 07DL 09GJ 10HR 11HP 12JK 13KL 16MH 17MN 18ML 19KA 20NL 21OD 22PY 23PB 24RJ 25TN 26TR "
    "28WB 29SK 30AR 31MZ 33GA 34BR 35MP 36UP 37CG 38JH 39UK 40TS 41LA 52DH",
    "BR": "01AC 02AL 03AP 04AM 05BA 06CE 07DF 08ES 11MS 13MA 14MT 15MG 16PA 17PB 18PR 20PI 21RJ 22RN 23RS 24RO 25RR "
    "26SC 27SP 28SE 29GO 30PE 31TO",
    "MX": "01AGU 02BCN 03BCS 04CAM 05CHP 06CHH 07COA 08COL 09CMX 10DUR 11GUA 12GRO 13HID 14JAL 15MEX 16MIC 17MOR "
    "18NAY 19NLE 20OAX 21PUE 22QUE 23ROO 24SLP 25SIN 26SON 27TAB 28TAM 29TLA 30VER 31YUC 32ZAC",
}
