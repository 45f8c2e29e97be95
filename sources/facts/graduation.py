"""The years in which the employer asks a candidate to graduate."""

from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.text import Text, excerpt, sentences
from sources.facts.words import Pattern

FROM_TEXT = Rule("graduation_years.text", 1)

GRADUATING = Pattern(r"\bgraduat(?:ing|ion)\b|\bclass of\b")
YEAR = Pattern(r"\b20[2-3]\d\b")


def graduation_years_of(text: Text) -> Finding[tuple[int, ...]] | None:
    for passage in text.passages(Topic.GRADUATION):
        for sentence, folded in sentences(passage.text):
            lead = GRADUATING.search(folded)
            if lead and (years := [int(year[0]) for year in YEAR.finditer(folded, lead.end(), lead.end() + 80)]):
                window = tuple(range(min(years), max(years) + 1))
                return FROM_TEXT.found(window, "description", excerpt(sentence, lead.start()))
    return None
