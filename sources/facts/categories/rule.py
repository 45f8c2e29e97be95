"""A job's categories, from its title and then its department."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from sources.facts.categories.names import Category
from sources.facts.categories.phrases import Meaning, Strength, meanings_in, without_gender_endings
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.places import gazetteer
from sources.facts.places.gazetteer import key_of
from sources.facts.words import Pattern, fold, listed, words

TITLE = Rule("categories.title", 4)
DEPARTMENT = Rule("categories.department", 4)

LONGEST_LABEL = 300
DIVIDER = Pattern(r" - |- | -|[,:;|()\[\]]")
# An employer's or a brand's name often stands here.
OPENING_BRACKETS = Pattern(r"^\[[^\]]*\]")
AND = Pattern(words(r"and|or|et|ou|und|y").source, r"[&/+]")
# In these languages the role comes before what it is about: "Développeur marketing".
ROLE_COMES_FIRST = words(r"h/f|f/h|de|du|des|en|et|stage|stagiaire|alternan\w+|responsable|charge\w*|\w+eur|\w+iste")
JOB_WORD = words(
    r"intern(?:ship)?|co-?op|apprentice|trainee|graduate|analyst|associate|assistant|specialist|coordinator|manager",
    r"director|head|lead|representative|consultant|engineer|technician|stage|stagiaire|alternan\w+|responsable"
    r"|chargee?",
    r"praktik\w+|werkstudent\w*|becari[oa]|practicas",
)
# This names no one field: it means software at one employer and bridges at the next.
ENGINEER = words(r"engineer\w*|ingenieur\w*|ingenier\w+")
FIELDS_OF_ENGINEERS = (Category.ENGINEERING, Category.SOFTWARE)
# A job can be in both fields of such a pair. In "Software Engineer, Marketing", the second names only the team.
NEIGHBOURS = {
    frozenset(map(Category, pair.split()))
    for pair in listed(
        "software data|software hardware|software it|software quant|hardware engineering|data quant|data science"
        "|quant finance|engineering science|science health|product design|marketing sales|marketing design"
        "|consulting finance|consulting it|engineering operations|data it|data hardware|consulting data"
    )
}


class Part(Struct, frozen=True, gc=False):
    """A stretch of a title between its commas, dashes and brackets."""

    text: str
    meanings: list[tuple[int, Meaning]]


class Clue(Struct, frozen=True, gc=False):
    category: Category
    strength: Strength
    part: int
    place: int  # In its part. The word that names the role has the lowest.
    in_a_list: bool
    names_the_job: bool  # "Audit Intern" does, where "Audit" may be the team of a "Data Analyst".


class Reading(Struct, frozen=True, gc=False):
    categories: tuple[Category, ...] = ()
    is_vague: bool = True


@lru_cache(16384)
def categories_of(title: str, department: str) -> Finding[tuple[Category, ...]] | None:
    title = clean(title)
    of_title = read(title)
    if not of_title.is_vague:
        return TITLE.found(of_title.categories, "title", title)
    department = clean(department)
    of_department = read(department) if department else Reading()
    if not of_department.is_vague:
        return DEPARTMENT.found(of_department.categories, "department", department)
    in_engineering = names_engineering(department)
    is_an_engineer = in_engineering or names_engineering(title)
    if vague_answer_stands(of_title, is_an_engineer=is_an_engineer):
        return TITLE.found(of_title.categories, "title", title)
    if vague_answer_stands(of_department, is_an_engineer=is_an_engineer):
        return DEPARTMENT.found(of_department.categories, "department", department)
    return DEPARTMENT.found(FIELDS_OF_ENGINEERS, "department", department) if in_engineering else None


def names_engineering(label: str) -> bool:
    return bool(label and ENGINEER.search(fold(label[:LONGEST_LABEL])))


def vague_answer_stands(reading: Reading, *, is_an_engineer: bool) -> bool:
    """An "Operations Engineer" is not in operations, nor an intern in "Product & Engineering" in product."""
    return bool(reading.categories) and (not is_an_engineer or reading.categories[0] in FIELDS_OF_ENGINEERS)


def read(written: str) -> Reading:
    label = fold(written[:LONGEST_LABEL])
    parts = parts_of(without_gender_endings(label))
    meanings = [meaning for part in parts for _, meaning in part.meanings]
    if not meanings:
        return Reading()
    if len(meanings) == 1:
        return Reading((meanings[0].category,), meanings[0].strength is Strength.VAGUE)
    categories, strengths = zip(*meanings, strict=True)
    if len(set(categories)) == 1:
        return Reading(categories[:1], max(strengths) is Strength.VAGUE)
    first, *others = sorted(clues_in(parts, role_comes_first=bool(ROLE_COMES_FIRST.search(label))), key=rank)
    second = next((clue for clue in others if is_a_second_field(clue, first)), None)
    if second is None:
        return Reading((first.category,), first.strength is Strength.VAGUE)
    if is_more_exact(second, than=first):
        first, second = second, first
    return Reading((first.category, second.category), first.strength is Strength.VAGUE)


def parts_of(label: str) -> list[Part]:
    if label.startswith("[") and (opening := OPENING_BRACKETS.match(label)):
        label = f"{label[opening.end() :]},{opening[0]}"
    texts = DIVIDER.split(label)
    if len(texts) == 1:
        return [Part(label, meanings_in(label.strip()))]
    return [
        Part(text, meanings_in(text.strip()))
        for text, before in zip(texts, ["", *texts], strict=False)
        if text and not (len(text.strip()) == 2 and is_a_city(before))
    ]


def clues_in(parts: list[Part], *, role_comes_first: bool) -> Iterator[Clue]:
    for number, part in enumerate(parts):
        in_a_list = bool(AND.search(part.text))
        direction = 1 if role_comes_first or in_a_list else -1
        has_a_job_word = bool(JOB_WORD.search(part.text))
        for place, (category, strength) in part.meanings:
            names_the_job = has_a_job_word or strength is Strength.ROLES
            yield Clue(category, strength, number, place * direction, in_a_list, names_the_job)


def is_a_city(part: str) -> bool:
    """Two letters after one are the code of a place, as in "Intern - Milan, IT"."""
    return any(spot.city for spot in gazetteer.named(key_of(part)))


def rank(clue: Clue) -> tuple[int, ...]:
    """The first part of a title that names both the job and a field decides. Other parts name the team."""
    is_a_role = clue.strength is Strength.ROLES
    return (-min(clue.strength, Strength.BROAD), not clue.names_the_job, clue.part, not is_a_role, clue.place)


def is_a_second_field(clue: Clue, first: Clue) -> bool:
    if clue.category == first.category:
        return False
    if (clue.part, clue.place, clue.strength) == (first.part, first.place, first.strength):
        return True  # One phrase that is under both.
    if clue.strength < Strength.BROAD:
        return False
    is_listed_with_it = clue.in_a_list and clue.part == first.part
    return is_listed_with_it or frozenset((clue.category, first.category)) in NEIGHBOURS


def is_more_exact(clue: Clue, *, than: Clue) -> bool:
    """Of two neighbouring fields, a specialty goes first and a broad subject second."""
    if frozenset((clue.category, than.category)) not in NEIGHBOURS:
        return False
    return clue.strength > than.strength and (clue.strength is Strength.SPECIALTIES or than.strength is Strength.BROAD)
