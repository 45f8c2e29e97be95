"""Reading one job's details as people write them, in a form, a command or a row of a file."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from sources.adapters import UnreadableUrl, read_address, values
from sources.adapters.listed import JobDetails
from sources.adapters.types import MAX_PLACES
from sources.company_names import MAX_NAME, employer_name
from sources.errors import Refusal
from sources.html_limits import DESCRIPTION
from sources.text import MAX_TEXT, markup, text

LEVELS = {"internship": "Internship", "new_grad": "New grad"}
LEVEL_WORDS = {
    "internship": re.compile(r"intern(?:ship)?s?|co.?op"),
    "new_grad": re.compile(r"(?:new.?)?grad(?:uate)?|entry.?level"),
}
PLAIN_FIELDS = ("department", "employment_type", "work_mode", "terms", "pay")
# What lists write in a column of sponsorship, and the same as a sentence.
SPONSORSHIP = {
    "This role does not offer visa sponsorship.": ("no", "false", "not offered", "does not offer sponsorship"),
    "Visa sponsorship is available.": ("yes", "true", "offered", "available", "offers sponsorship"),
    "U.S. citizenship is required.": ("citizens only", "u.s. citizenship is required"),
    "": ("other", "unknown", "n/a", "-"),
}
PLACE_BREAK = re.compile(r"[;|\n]")
# Lists count the places that they fold away: "Austin, TX +2", or "3 locations" before the first.
PLACE_COUNT = re.compile(r"^\d{1,3} locations\s*| \+\d{1,3}(?: more)?$")
YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T].*)?")
YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?: .*)?")
NAMED_MONTH_FORMATS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %b %y")
NO_DATE = re.compile(
    r"[-–—?]*|n/?a|none|null|nan|unknown|tb[acd]|asap|open|ongoing|\D*(?:rolling|filled)\D*", re.IGNORECASE
)
SPREADSHEET_EPOCH = date(1899, 12, 30)


def read_details(written: Mapping[str, str]) -> JobDetails:
    """From the words given for each of its fields. Only the company, the title and the address are needed."""
    company = employer_name(written.get("company", ""))
    title = text(written.get("title"))
    description = markup(written.get("description")).replace("\r\n", "\n")
    if not company:
        raise Refusal("It needs a company.")
    if len(company) > MAX_NAME:
        raise Refusal(f"Its company's name is longer than {MAX_NAME} characters.")
    if not title:
        raise Refusal("It needs a title.")
    if len(description) > DESCRIPTION.text:
        raise Refusal(f"Its description is longer than {DESCRIPTION.text:,} characters.")
    written_places = map(text, PLACE_BREAK.split(written.get("locations", ""), MAX_PLACES))
    places = filter(None, (PLACE_COUNT.sub("", place) for place in written_places))
    return JobDetails(
        company=company,
        title=title,
        url=read_url(written.get("url", "")),
        locations=tuple(dict.fromkeys(places)),
        description=description,
        level=read_level(written.get("level", "")),
        sponsorship=read_sponsorship(text(written.get("sponsorship"))),
        posted_at=read_posted(text(written.get("posted_at"))),
        deadline=read_day(text(written.get("deadline")), "deadline"),
        until=read_day(text(written.get("until")), "end date"),
        **{name: text(written.get(name)) for name in PLAIN_FIELDS},
    )


def written_form(details: JobDetails) -> dict[str, str]:
    """The words from which `read_details` gives these details again."""
    written = {name: str(getattr(details, name) or "") for name in JobDetails.__struct_fields__}
    return written | {"locations": "\n".join(details.locations)}


def read_url(written: str) -> str:
    url = text(written)
    if not url:
        raise Refusal("It needs the address at which people apply.")
    if len(url) >= MAX_TEXT - len("https://"):
        raise Refusal("Its address is too long.")
    url = url if "://" in url else f"https://{url.removeprefix('//')}"
    with suppress(UnreadableUrl):
        read_address(url)
        # A browser reads a backslash as a slash, and what stands before an @ as a login.
        if not re.search(r"[@\\]", url.split("/")[2]):
            return url.replace(" ", "%20")
    raise Refusal(f"{text(written)[:80]!r} is not a web address.")


def read_level(written: str) -> str:
    """Empty for any other level, which the title then decides."""
    return next((level for level, words in LEVEL_WORDS.items() if words.fullmatch(text(written).casefold())), "")


def read_sponsorship(written: str) -> str:
    plain = written.casefold().replace("_", " ")
    return next((sentence for sentence, spellings in SPONSORSHIP.items() if plain in spellings), written)


def read_posted(written: str) -> datetime | None:
    """Lists write ages such as "3d" here too. A job can do without this date, so one that is unclear is unknown."""
    if re.fullmatch(r"[0-9]{9,10}(?:\.[0-9]+)?", written):
        return values.moment(int(float(written)) * 1000)
    if re.fullmatch(r"[0-9]{12,13}", written):
        return values.moment(int(written))
    if "-" in written and (moment := values.moment(written)):
        return moment
    with suppress(Refusal):
        if day := read_day(written, "posting date"):
            return datetime(day.year, day.month, day.day, tzinfo=UTC)
    return None


def read_day(written: str, what: str) -> date | None:
    if NO_DATE.fullmatch(written):
        return None
    readings = set()
    for year, month, day in numbers_in(written):
        with suppress(ValueError):
            readings.add(date(year, month, day))
    readings = {one for one in readings if 1990 <= one.year <= 2200}
    if len(readings) == 1:
        return readings.pop()
    problem = f"could be {' or '.join(map(str, sorted(readings)))}" if readings else "is not a whole date"
    raise Refusal(f"Its {what} {written[:40]!r} {problem}. Write it as YYYY-MM-DD.")


def numbers_in(written: str) -> list[tuple[int, int, int]]:
    """Each way to read it as a year, a month and a day."""
    if found := YEAR_FIRST.fullmatch(written) or re.fullmatch(r"(20\d\d)(\d\d)(\d\d)", written):
        return [(int(found[1]), int(found[2]), int(found[3]))]
    if found := YEAR_LAST.fullmatch(written):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        year += 2000 if year < 100 else 0
        return [(year, second, first)] if found[2] == "." else [(year, second, first), (year, first, second)]
    days = []
    if re.fullmatch(r"[45][0-9]{4}", written):  # A spreadsheet's own number for a day.
        days.append(SPREADSHEET_EPOCH + timedelta(days=int(written)))
    words = " ".join(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|[-,.]", " ", written).replace("Sept ", "Sep ").split())
    for pattern in NAMED_MONTH_FORMATS:
        with suppress(ValueError):
            days.append(datetime.strptime(words, pattern).replace(tzinfo=UTC).date())
    return [(day.year, day.month, day.day) for day in days]
