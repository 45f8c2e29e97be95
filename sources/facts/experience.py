"""The fewest years of experience that a posting requires."""

from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.level import NOT_A_REQUIREMENT, YEARS
from sources.facts.text import Text, excerpt, sentences

FROM_TEXT = Rule("experience_years.text", 1)

MOST_YEARS = 20


def experience_years_of(text: Text) -> Finding[int] | None:
    demands = [
        FROM_TEXT.found(int(match["least"]), "description", excerpt(sentence, match.start()))
        for passage in text.passages(Topic.LEVEL)
        for sentence, folded in sentences(passage.text)
        if (match := YEARS.search(folded)) and int(match["least"]) <= MOST_YEARS
        if not NOT_A_REQUIREMENT.search(folded)
    ]
    return max(demands, key=lambda found: found.value, default=None)
