"""Postings that offer no job: talent pools, general applications and events.

Taking a real job out of the listing is the worse mistake, so "Talent Community Manager" stays.
"""

from functools import lru_cache

from sources.adapters.types import Posting
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean, folded_label
from sources.facts.text import Text, excerpt, sentences
from sources.facts.words import Pattern, Substrings, words

PROSPECT = Rule("vacancy.prospect_post", 1)
POOL = Rule("vacancy.talent_pool", 3)
GENERAL = Rule("vacancy.general_application", 1)
EVENT = Rule("vacancy.event", 2)

PART = Pattern(r"(?:(?! - )[^,:;|()\[\]])+")
OPENINGS = r"(?:opportunit(?:y|ies)|openings?|roles?|positions?|vacanc(?:y|ies))"
POOLS = words(
    r"(?:talent|candidate|applicant|bewerber|resume|cv)[ -]?(?:pool|bank)s?",
    r"talent[ -]?(?:community|network|pipeline|database)",
    r"(?:early careers?|students?|campus|careers?) (?:community|network) (?:sign[ -]?up|form|registration)",
    r"(?:resume|cv) (?:drop|book|collection|submission)",
    rf"future (?:(?!of |leader|talent)[\w&/]+ ){{0,3}}{OPENINGS}",
    r"future (?:consideration|hiring|interest|jobs|internships)",
    r"pipeline (?:req|requisition|posting|only)",
    r"expressions? of interest|(?:express|register|submit|share) (?:your )?interest",
    r"(?:early|general) (?:\w+ )?interest(?! rate)|interest (?:form|list|survey|registration)|wait ?list",
    r"join (?:our|the) (?:\w+ )?(?:network|community)|not ready to apply|prospective (?:candidates|applicants|interns)",
    r"(?:stay|keep) (?:connected|in touch)|get notified|notify me|mailing list",
    r"vivier(?: de)? (?:talents?|candidat\w*)|cvtheque|(?:banque|bassin) de (?:candidat\w*|talents?)",
    r"(?:banco|bolsa|comunidad|base) de talentos?|futuras (?:oportunidades|vacantes)",
    r"opportunites futures|futures opportunites",
)
GENERAL_APPLICATIONS = words(
    r"(?:general|generic|open|spontaneous|speculative|unsolicited|initiative) "
    r"(?:(?:job|employment|internship|intern) )?applications?"
    r"(?! (?:security|support|development|services?|software|platform|deadline|period|until|window))",
    r"general (?:submissions?|inquir(?:y|ies)|enquir(?:y|ies)|consideration|opportunities)",
    r"(?:don'?t|do not|didn'?t|did not|can'?t|cannot|couldn'?t|not) (?:see|find|seeing|finding) "
    r"(?:an?|the|your|what|any\w*|something)",
    r"(?:submit|send|share|drop|upload|leave) (?:us )?your (?:resume|cv)",
    r"(?:don'?t|do not) fit (?:in|into|any)|^(?:your )?dream job$",
    r"(?:create|design|pitch|write|build|propose) your (?:own|dream) (?:role|job|position)",
    r"no (?:suitable|matching|open) (?:role|job|position)s?",
    r"(?:initiativ|spontan|blind)[ -]?bewerbung(?:en)?|initiativ$|nichts passendes",
    r"candidatures? (?:spontanees?|libres?|ouvertes?)|autocandidatura",
    r"(?:candidatura|postulacion|solicitud) (?:espontanea|spontanea|abierta|libre)",
    r"(?:open|spontane) sollicitaties?|spontanansokan|oppen ansokan|uopfordret ansogning|apen soknad|avoin hakemus",
)
EVENTS = words(
    r"(?:info|information|informational|q&a) ?(?:session|evening|night|webinar)",
    r"(?:careers?|job|internship|graduate|recruit\w+|hiring) (?:fair|expo|day|night|evening)",
    r"(?:hiring|recruit\w+|networking|campus|careers?|virtual|insight|student|diversity) event",
    r"(?:insight|discovery|taster|open) (?:day|evening)|open house|networking (?:night|evening|reception|session)",
    r"coffee chats?|meet (?:and|&) greet|tech talk|(?:resume|cv|interview) workshop",
    r"(?:sophomore|freshman|student|women'?s?|diversity|leadership|discovery|insight) (?:summit|symposium|forum)",
    r"event (?:registration|sign[ -]?up)|rsvp",
    r"karriere(?:tag|messe)|jobmesse|bewerbertag|info(?:tag|abend|veranstaltung)|tag der offenen tur",
    r"job ?dating|portes ouvertes|feria de empleo|puertas abiertas",
)
# These are also what a job can be about, as in "Marketing Intern, Webinar".
EVENTS_OR_SUBJECTS = words(r"webinar|hackathon|datathon|meet-?up|(?:case|trading|coding) competition")
RANK = r"(?:manager|director|head|lead|coordinator|specialist|partner|recruiter|sourcer|officer|administrator|vp)"
ROLE = words(
    rf"(?:{RANK}|engineer|developer|programmer|analyst|scientist|researcher|designer|architect|consultant|technician"
    r"|assistant|associate|representative|executive|advisor|planner|producer|host|ambassador|organi[sz]er|supervisor"
    r"|agent|editor|shift|crew|staff|intern|co-?op|trainee|apprentice|nurse)s?"
)
# Unlike a role, these can follow the name of a pool: "Talentpool Praktikum".
OTHER_JOB_WORDS = words(r"internships?|stagiaire|stage|alternan\w+|praktik\w+|werkstudent\w*|responsable|chargee?")
# What is left of "Senior Director, Talent Community" without the pool.
ONLY_A_RANK = Pattern(
    rf"\W*(?:(?:senior|sr|associate|assistant|program|programme|project|community)\W+)*{RANK}(?: of| du| de)?\W*$"
)
THIS = r"this(?: (?:job )?(?:posting|post|listing|ad|advert|advertisement|requisition))?"
THIS_IS = rf"{THIS} is"
# What a sentence says of the posting first, as in "This posting is for our files and is not an open role".
FIRST_CLAIM = r"(?: (?:is|serves|helps|collects|exists) [^.;]{1,100}?,? (?:and|but)(?: it)?)?"
SAYS_SO = words(
    rf"{THIS_IS} (?:only |being )?(?:used|intended|meant|here) (?:only )?to (?:collect|gather) "
    r"(?:resumes|cvs|applications|interest) for future",
    rf"{THIS_IS} (?:an?|(?:part of|for) (?:an?|our)) (?:\w+ )?talent pool",
    rf"{THIS}{FIRST_CLAIM} (?:is not(?: for| tied to| linked to)?|does not (?:represent|reflect)) an? "
    r"(?:specific,? (?:or )?)?(?:active|current|currently|open|immediate|live|existing) (?:open )?(?:job )?"
    r"(?:opening|vacancy|position|role|job)",
    rf"{THIS_IS} an? (?:pipeline|evergreen) (?:req\w*|post\w*)\b.{{0,80}}?\b(?:future|not)",
    r"we(?: are not|'re not| aren't) (?:currently |actively )*hiring for this (?:role|position|job)",
)
# A title that any of the patterns above can match holds one of these, and few titles do.
WORTH_READING = Substrings(
    "pool|bank|talent|communit|network|resume|cv|futur|pipeline|interest|wait|prospective|stay |keep |notif|mailing"
    "|vivier|candidat"
    "|general|application|n't |nt see|nt find|nt fit|not |your |dream|no |initiativ|bewerb|passendes|postulacion"
    "|sollicitatie|ansok|ansog|soknad|hakemus|session|even|night|webinar|fair|expo|day|house|coffee|meet|talk|workshop"
    "|rsvp|karriere|messe|info|offenen|dating|portes|feria|puertas|athon|competition"
    "|solicitud|summit|symposium|forum"
)
LONGEST_TITLE = 300


def vacancy_of(posting: Posting, text: Text) -> Finding[bool] | None:
    """Found only for a posting that is no vacancy."""
    if posting.prospect:
        return PROSPECT.found(False, "prospect", "The board has no job behind this post.")
    if rule := rule_for_title(posting.title):
        return rule.found(False, "title", clean(posting.title))
    if rule := rule_for_department(posting.department):
        return rule.found(False, "department", clean(posting.department))
    for passage in text.passages(Topic.VACANCY):
        for sentence, folded in sentences(passage.text):
            if found := SAYS_SO.search(folded):
                return POOL.found(False, "description", excerpt(sentence, found.start()))
    return None


@lru_cache(16384)
def rule_for_title(written: str) -> Rule | None:
    title = folded_label(written)[:LONGEST_TITLE]
    if not WORTH_READING.found_in(title):
        return None
    for rule, pattern in ((POOL, POOLS), (GENERAL, GENERAL_APPLICATIONS)):
        found = pattern.search(title)
        if found and not is_someones_work(title, *found.span()):
            return rule
    if found := EVENTS.search(title):
        # "Software Intern - Career Fair" is a job that is offered at the event.
        other_parts = [part[0] for part in PART.finditer(title) if not part.start() <= found.start() < part.end()]
        names_a_job = any(map(names_a_role, other_parts))
        before = title[: found.start()]
        opens_the_title = not before or (PART.findall(before) == [before] and not names_a_role(before))
        is_announced = opens_the_title and not title[found.end() :].lstrip()[:1].isalpha()
        if (is_announced or not names_a_job) and not is_someones_work(title, *found.span()):
            return EVENT
    if EVENTS_OR_SUBJECTS.search(title) and not names_a_role(title):
        return EVENT
    return None


def names_a_role(words: str) -> bool:
    return bool(ROLE.search(words) or OTHER_JOB_WORDS.search(words))


def is_someones_work(title: str, start: int, end: int) -> bool:
    """Whether these words only say what a role looks after."""
    rest_of_part = PART.match(title, end)
    next_words = " ".join(rest_of_part[0].split()[:2]) if rest_of_part else ""
    role = ROLE.search(next_words)
    is_before_a_role = role and not role[0].endswith("s") and not next_words.startswith(("for", "in ", "as ", "/", "-"))
    is_a_question = "?" in title
    return bool(is_before_a_role and not is_a_question) or bool(ONLY_A_RANK.match(title[:start] + title[end:]))


@lru_cache(4096)
def rule_for_department(written: str) -> Rule | None:
    """A team can be called "Talent Community", so only a department's whole name counts, and not that one."""
    department = folded_label(written)
    for rule, pattern in ((POOL, POOLS), (GENERAL, GENERAL_APPLICATIONS)):
        found = pattern.match(department)
        if found and found.end() == len(department) and not department.endswith(("community", "network", "pipeline")):
            return rule
    return None
