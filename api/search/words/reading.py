"""From the words that were typed to the terms that a job must match."""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import pairwise, takewhile

from api.search.places import NEAR_ME
from api.search.words import meanings, place_names, syntax, variants
from api.search.words.meanings import Meaning, Reach
from api.search.words.syntax import Piece
from jobs import words

LONGEST_MEANING = 8  # In words.
FOLLOWED_BY = "<->"
# They join up a sentence, as in "jobs for graduates at Acme", and say nothing of the job.
JOINING_WORDS = "a an and around at for in me near of or that the to which with"
FILLING_PHRASES = frozenset(
    meanings.key_for(phrase)
    for phrase in ("i want", "i need", "looking for", "i am looking for", "i'm looking for", "show me", "find me")
) | {"that are", "that is", "which are", "which is"}
FILLERS = FILLING_PHRASES | {*words.tokens(f"{JOINING_WORDS} jobs roles positions openings opportunities")}
# Before a fact, they ask for the jobs without it.
NEGATED = re.compile(r"(?:not|non|no|without|except|excluding|outside(?: of)?)[- ](.+)", re.IGNORECASE)
# Before any other word, these do. The rest are too often a part of a name, as in "no code" and "non profit".
EXCLUDING = ("not", "except", "excluding")


@dataclass(frozen=True)
class Term:
    """One thing that is asked for: any of some phrases, or the fact that they name."""

    piece: Piece
    variants: tuple[str, ...] = ()
    meaning: Meaning | None = None
    keeps_order: bool = True

    @property
    def tsquery(self) -> str:
        phrases = words.tsquery([self.piece.text, *self.variants])
        return phrases if self.keeps_order else in_any_order(phrases)

    def in_any_order(self) -> "Term":
        return replace(self, keeps_order=False) if FOLLOWED_BY in self.tsquery else self

    @property
    def asks_for_absence(self) -> bool:
        return bool(self.meaning and self.meaning.fact.negated)

    @property
    def is_plain_word(self) -> bool:
        return not (self.meaning or self.piece.is_quoted or self.piece.is_excluded)


@dataclass(frozen=True)
class Query:
    """A job must match a term of each group that is wanted, and no term that is unwanted."""

    wanted: list[list[Term]]
    unwanted: list[Term]
    near_me: str = ""  # Such words as "near me", which narrow nothing.

    def without(self, left_out: list[Term]) -> "Query":
        return Query([group for group in self.wanted if group is not left_out], self.unwanted)

    def as_indexed(self) -> "Query":
        """As much of it as an index can tell. That knows neither the order of words, nor who lacks a word or a fact."""
        present = [group for group in self.wanted if not any(term.asks_for_absence for term in group)]
        return replace(self, wanted=[[term.in_any_order() for term in group] for group in present], unwanted=[])

    def __str__(self) -> str:
        wanted = [" OR ".join(str(term.piece) for term in group) for group in self.wanted]
        return " ".join([*wanted, *(str(term.piece) for term in self.unwanted)])


def in_any_order(tsquery: str) -> str:
    return tsquery.replace(FOLLOWED_BY, "&")


@lru_cache(256)
def read(text: str, today: date) -> Query:
    """For `q`. Words in quotes are never taken to name a fact."""
    terms = understood(syntax.pieces_of(text), today)
    near_me = next((term.piece.text for term in terms if says_near_me(term)), "")
    terms = with_neighbours(with_exclusions([term for term in terms if not says_near_me(term)]))
    kept = without_fillers(terms)
    if not near_me and all(term.piece.is_excluded for term in kept):  # Nothing else is wanted, so they are meant.
        kept = terms
    return replace(query_of(with_field_of_work(kept)), near_me=near_me)


def says_near_me(term: Term) -> bool:
    return term.is_plain_word and bool(NEAR_ME.fullmatch(meanings.key_for(term.piece.text)))


def read_literally(text: str) -> Query:
    pieces = [piece for piece in syntax.pieces_of(text) if piece != Piece("OR")]
    return query_of(with_neighbours([literal(piece) for piece in pieces]))


def literal(piece: Piece) -> Term:
    return Term(piece, () if piece.is_quoted else tuple(variants.variants_of(piece.text)))


def understood(pieces: list[Piece], today: date) -> list[Term]:
    terms = []
    while pieces:
        taken, found = first_terms(pieces, today)
        terms += found
        pieces = pieces[taken:]
    return terms


def first_terms(pieces: list[Piece], today: date) -> tuple[int, list[Term]]:
    """The longest run of words that names a fact, or else the first word. Also gives how many it took."""
    first = pieces[0]
    if first.is_quoted:
        return 1, [literal(first)]
    run = [first]
    if not first.is_excluded:
        run += takewhile(lambda piece: piece == Piece(piece.text), pieces[1:LONGEST_MEANING])
    for length in range(len(run), 0, -1):
        text = " ".join(piece.text for piece in run[:length])
        if NEGATED.sub(r"\1", meanings.key_for(text)) in meanings.SUBJECTS:
            return length, [literal(piece) for piece in run[:length]]
        if meanings.key_for(text) in FILLING_PHRASES or NEAR_ME.fullmatch(meanings.key_for(text)):
            return length, [Term(first._replace(text=text))]
        if meaning := meanings.meaning_of(text, today) or opposite_meant(text, today):
            return length, [Term(first._replace(text=text), (), meaning)]
        if meaning := place_names.place_meant(text):
            return length, [Term(first._replace(text=text), place_names.spellings_of(text), meaning)]
    return 1, [literal(first)]


def opposite_meant(text: str, today: date) -> Meaning | None:
    """As in "not remote" and "outside the US"."""
    negated = NEGATED.fullmatch(text)
    if not negated:
        return None
    meaning = meanings.meaning_of(negated[1], today) or place_names.place_meant(negated[1].removeprefix("the "))
    return meanings.opposite_of(meaning) if meaning else None


def with_exclusions(terms: list[Term]) -> list[Term]:
    """Reads "not senior" as "-senior"."""
    kept: list[Term] = []
    for term in terms:
        is_negated = kept and kept[-1].is_plain_word and kept[-1].piece.text.lower() in EXCLUDING
        if is_negated and term.is_plain_word and not is_filler(term):
            kept[-1] = replace(term, piece=term.piece._replace(is_excluded=True))
        else:
            kept.append(term)
    return kept


def is_filler(term: Term) -> bool:
    return term.is_plain_word and meanings.key_for(term.piece.text) in FILLERS


def with_neighbours(terms: list[Term]) -> list[Term]:
    """Either word of "cyber security" is also matched by "cybersecurity"."""
    terms = list(terms)
    for number, (first, second) in enumerate(pairwise(list(terms))):
        if first.is_plain_word and second.is_plain_word and not second.piece.follows_or:
            joined = variants.in_one(first.piece.text, second.piece.text)
            for place in (number, number + 1):
                terms[place] = replace(terms[place], variants=(*terms[place].variants, *joined))
    return terms


def without_fillers(terms: list[Term]) -> list[Term]:
    """One beside an OR stays, or its alternative would become a requirement."""
    kept = []
    for term, following in zip(terms, [*terms[1:], None], strict=False):
        is_alternative = term.piece.follows_or or (following and following.piece.follows_or and following.is_plain_word)
        if is_alternative or not is_filler(term):
            kept.append(term)
    return kept


def with_field_of_work(terms: list[Term]) -> list[Term]:
    """A word such as "data" names a field of work only by itself, and not in "data center technician".

    In "data internships" it can mean nothing else, so a description that merely has the word does not count.
    """
    plain = [term for term in terms if term.is_plain_word]
    if not all(term.piece.follows_or for term in plain[1:]):
        return terms
    has_role = any(term.meaning and term.meaning.names_role and not term.piece.is_excluded for term in terms)
    reach = Reach.HEADING if has_role else Reach.ANYWHERE
    return [
        replace(term, meaning=meanings.field_of_work(term.piece.text, reach)) if term.is_plain_word else term
        for term in terms
    ]


def query_of(terms: list[Term]) -> Query:
    query = Query([], [])
    for term in terms:
        if term.piece.is_excluded:
            query.unwanted.append(term)
        elif term.piece.follows_or and query.wanted:
            query.wanted[-1].append(term)
        else:
            query.wanted.append([term])
    return query
