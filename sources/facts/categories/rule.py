"""A job's categories, from its title and then its department."""

from functools import lru_cache
from typing import NamedTuple

from sources.facts.categories.names import Category
from sources.facts.categories.phrases import GENDER_ENDING, Strength, meanings_in
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.places.gazetteer import gazetteer, key_of
from sources.facts.words import Pattern, fold, listed, words

TITLE = Rule("categories.title", 2)
DEPARTMENT = Rule("categories.department", 2)

LONGEST_LABEL = 300
DIVIDER = Pattern(r" - |- | -|[,:;|()\[\]]")
# An employer's or a brand's name often stands here.
OPENING_BRACKETS = Pattern(r"^\[[^\]]*\]")
AND = Pattern(words(r"and|or|et|ou|und|y").source, r"[&/+]")
# In these languages the role comes before what it is about: "Développeur marketing".
ROLE_COMES_FIRST = words(r"h/f|f/h|de|du|des|en|et|stage|stagiaire|alternan\w+|responsable|charge\w*|\w+eur|\w+iste")
JOB_WORD = words(
    r"intern(?:ship)?|co-?op|apprentice|trainee|graduate|analyst|associate|assistant|specialist|coordinator|manager",
    r"director|head|lead|representative|consultant|engineer|technician|stage|stagiaire|alternan\w+|responsable|chargee?",
    r"praktik\w+|werkstudent\w*|becari[oa]|practicas",
)
# A job can be in both fields of such a pair. In "Software Engineer, Marketing", the second names only the team.
NEIGHBOURS = {
    frozenset(map(Category, pair.split()))
    for pair in listed(
        "software data|software hardware|software it|software quant|hardware engineering|data quant|data science"
        "|quant finance|engineering science|science health|product design|marketing sales|marketing design"
        "|consulting finance|consulting it|engineering operations"
    )
}


class Clue(NamedTuple):
    category: Category
    strength: Strength
    part: int
    place: int  # In its part. The word that names the role has the lowest.
    in_a_list: bool
    names_the_job: bool  # "Audit Intern" does, where "Audit" may be the team of a "Data Analyst".


class Reading(NamedTuple):
    categories: tuple[Category, ...] = ()
    is_vague: bool = True


def categories_of(title: str, department: str) -> Finding[tuple[Category, ...]] | None:
    of_title = read(title)
    of_department = read(department) if of_title.is_vague else Reading()
    if of_department.categories and not (of_department.is_vague and of_title.categories):
        return DEPARTMENT.found(of_department.categories, "department", clean(department))
    return TITLE.found(of_title.categories, "title", clean(title)) if of_title.categories else None


@lru_cache(16384)
def read(label: str) -> Reading:
    clues = sorted(clues_in(GENDER_ENDING.sub("", fold(clean(label)[:LONGEST_LABEL]))), key=rank)
    if not clues:
        return Reading()
    first = clues[0]
    second = [clue.category for clue in clues if is_a_second_field(clue, first)][:1]
    return Reading((first.category, *second), first.strength is Strength.VAGUE)


def clues_in(label: str) -> list[Clue]:
    opening = OPENING_BRACKETS.match(label)
    parts = [*DIVIDER.sub("\n", label[opening.end() if opening else 0 :]).split("\n"), opening[0] if opening else ""]
    role_comes_first = ROLE_COMES_FIRST.search(label)
    clues = []
    for number, part in enumerate(parts):
        if number and is_a_place_code(part, parts[number - 1]):
            continue
        in_a_list = bool(AND.search(part))
        direction = 1 if role_comes_first or in_a_list else -1
        has_a_job_word = bool(JOB_WORD.search(part))
        for place, (category, strength) in meanings_in(part):
            names_the_job = has_a_job_word or strength is Strength.ROLES
            clues.append(Clue(category, strength, number, place * direction, in_a_list, names_the_job))
    return clues


def is_a_place_code(part: str, before: str) -> bool:
    """As in "Intern - Milan, IT"."""
    return len(part.strip()) == 2 and any(spot.city for spot in gazetteer().named(key_of(before)))


def rank(clue: Clue) -> tuple[int, ...]:
    """The first part of a title that names both the job and a field decides. Other parts name the team."""
    return (-min(clue.strength, Strength.SUBJECTS), not clue.names_the_job, clue.part, -clue.strength, clue.place)


def is_a_second_field(clue: Clue, first: Clue) -> bool:
    if clue.category == first.category or clue.strength < Strength.SUBJECTS:
        return False
    is_listed_with_it = clue.in_a_list and clue.part == first.part
    return is_listed_with_it or frozenset((clue.category, first.category)) in NEIGHBOURS
