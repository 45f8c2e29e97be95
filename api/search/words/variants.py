"""The other ways in which employers write a word: ReactJS for React, or Cyber Security for cybersecurity."""

import re

from jobs import words

LETTERS = re.compile(r"[a-z][a-z0-9]+")
JOINED_BY_MARKS = re.compile(r"[a-z]+(?:[-.][a-z]+)+")
LIBRARY = re.compile(r"([a-z][a-z0-9]+)[-.]?js")
# Without their "js", these are mostly not the library.
ORDINARY_WORDS = ("next", "nest", "express", "three", "backbone", "solid", "chart")
# Any word may be two. Shorter halves than this are tried only if they are listed, or "therapist" would be split too.
SHORTEST_HALF = 4
LONGEST_COMPOUND = 20
SHORT_HEADS = ("e", "bio", "dev", "fin", "geo", "git", "lab", "ml", "my", "no", "non", "pre", "web")
SHORT_TAILS = ("bi", "cad", "db", "ops", "sql", "up")
# What else each word finds.
SYNONYMS = {
    "ai": ["artificial intelligence"],
    "cpp": ["c++"],
    "csharp": ["c#"],
    "cyber": ["cybersecurity"],
    "cybersecurity": ["infosec", "information security"],
    "hr": ["human resources"],
    "js": ["javascript"],
    "k8s": ["kubernetes"],
    "kubernetes": ["k8s"],
    "ml": ["machine learning"],
    "postgres": ["postgresql"],
    "postgresql": ["postgres"],
    "qa": ["quality assurance"],
    "quant": ["quantitative"],
    "sde": ["software development engineer", "software engineer"],
    "security": ["cybersecurity"],
    "sre": ["site reliability"],
    "swe": ["software engineer"],
    "ux": ["user experience"],
}


def variants_of(written: str) -> list[str]:
    word = words.plain(written).strip(",;:!?()").rstrip(".")
    if library := LIBRARY.fullmatch(word):
        name = library[1]
        return [f"{name}js", f"{name} js", *([] if name in ORDINARY_WORDS else [name])]
    if JOINED_BY_MARKS.fullmatch(word):
        return [re.sub(r"[-.]", "", word)]
    if LETTERS.fullmatch(word) and len(word) <= LONGEST_COMPOUND:
        return [f"{word}js", *in_two(word), *SYNONYMS.get(word, ())]
    return SYNONYMS.get(word, [])


def in_two(word: str) -> list[str]:
    halves = [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1)]
    return [f"{head} {tail}" for head, tail in halves if could_be_halves(head, tail)]


def could_be_halves(head: str, tail: str) -> bool:
    is_head = len(head) >= SHORTEST_HALF or head in SHORT_HEADS
    return is_head and (len(tail) >= SHORTEST_HALF or tail in SHORT_TAILS)


def in_one(first: str, second: str) -> list[str]:
    """Two words that were typed side by side may be written as one."""
    word = words.plain(first + second)
    return [word] if LETTERS.fullmatch(word) and len(word) <= LONGEST_COMPOUND else []
