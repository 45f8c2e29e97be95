"""The kind of early-career programme that a title names."""

from enum import StrEnum
from functools import lru_cache

from sources.facts.words import Pattern, Substrings, listed, words


class Program(StrEnum):
    INTERNSHIP = "internship"
    CO_OP = "co_op"
    APPRENTICESHIP = "apprenticeship"
    WORKING_STUDENT = "working_student"
    SUMMER_ANALYST = "summer_analyst"
    SUMMER_ASSOCIATE = "summer_associate"
    ANALYST_PROGRAM = "analyst_program"
    ROTATIONAL = "rotational"
    LEADERSHIP_DEVELOPMENT = "leadership_development"
    MBA = "mba"
    NEW_GRAD = "new_grad"
    ENTRY_LEVEL = "entry_level"


YEAR = r"20[2-9]\d"
PROGRAMME = r"program(?:me)?s?"
# In English a stage is a step, a platform or part of a rocket.
NOT_AN_ENGLISH_STAGE = (
    "".join(
        rf"(?<!{word}[ -])"
        for word in listed("early|late|later|growth|seed|mid|first|second|upper|multi|all|sound|main|on|key|clinical")
    )
    + r"stage(?![ -](?:manage|hand|tech|crew|direct|supervis|lighting|gate|compan|carpent"
    r"|[iv]+\b|\d(?!\d? ?(?:m|a |-|/))))"
)

# The first that matches names the programme, so the particular comes before the general.
STUDENT_PROGRAMS = {
    Program.SUMMER_ANALYST: words(rf"summer (?:{YEAR} )?(?:[a-z]+ ){{0,2}}analysts?"),
    Program.SUMMER_ASSOCIATE: words(
        rf"summer (?:{YEAR} )?(?:(?!sales|store|retail|warehouse)[a-z]+ )?associates?", r"summer (?:law )?clerk"
    ),
    Program.CO_OP: words(r"co ?-? ?ops?(?! (?:store|bank|food|market))", r"cooperative education"),
    Program.APPRENTICESHIP: words(
        r"apprentice(?:ship)?s?|apprentie?s?|alternan(?:te?s?|ce)|professionnalisation|contrat pro",
        r"(?<!l')apprentissage(?! (?:automatique|profond|machine|statistique|par renforcement))",
        r"ausbildung|auszubildende[rn]?|azubis?|lehrling|lehrstelle|dual(?:e[srn]?)? stud\w+|dh[- ]stud\w+",
        r"aprendiz|formacion dual|fp dual|apprendista(?:to)?",
    ),
    Program.WORKING_STUDENT: words(
        r"work(?:ing)?[- ]students?|werk?sstudent\w*|werkstud\w+|studentische[rn]? \w+|studentenjob|hiwi",
        r"student (?:worker|assistant|employee|helper)|(?:job|emploi) etudiant|studentermedhjælper",
    ),
    Program.INTERNSHIP: words(
        r"intern(?:ship)?s?(?! conversion)|reu|pey|interships?|internhips?|externship",
        r"summer (?:student|scholar|fellow|placement)s?",
        r"(?:industrial|student|summer|year|month|months|undergraduate) placements?|placement (?:student|year)",
        r"year in industry|vacation (?:scheme|student)|vacationer|spring (?:week|insight)",
        r"student (?:researcher|trainee|engineer)",
        rf"{NOT_AN_ENGLISH_STAGE}|stagiaires?|stagiair|stagista|cesure|pfe|(?:afstudeer|meewerk)stage",
        r"\w*praktik(?:um|ant\w*|a)|praxissemester|abschlussarbeit|(?:bachelor|master)arbeit",
        r"(?:bachelor|master|diplom)and(?:in|en)?",
        r"(?:bachelor|master)(?:'?s)? thesis|thesis (?:student|work|worker)",
        r"becari[oa]s?|beca|(?<!buenas )practicas|practicantes?|pasant(?:e|ia)s?|estagi(?:o|ari[oa])|tirocin\w+",
    ),
}
STUDENT_SCRIPTS = Pattern("インターン|实习|實習|인턴|стажер|стажёр")
# A role that is named by its season is a student's, unless the title says that it is a graduate's.
SEASONAL = words(
    rf"summer(?: of)? {YEAR}|{YEAR} summer|summer (?:{PROGRAMME}|research\w*|bootcamp)",
    # In France the assistant to a product or project lead, and a founder's right hand, are internship titles.
    r"assistante?(?: ?\(e\)|[.·/]e)? (?:chef|charge|cheffe)e?|bras droit",
)
MBA = words("mba")

ROLE = (
    r"(?:engineer|developer|analyst|scientist|programmer|designer|researcher|consultant|technician|specialist"
    r"|administrator|accountant|auditor|actuary|trader|tester|technologist|associate|sde|swe|sdet)"
)
GRADUATE_PROGRAMS = {
    Program.LEADERSHIP_DEVELOPMENT: words(
        rf"leader(?:ship)? (?:development |rotation(?:al)? )?{PROGRAMME}|[a-z]?ldp|management trainee",
        rf"(?:future|emerging) leaders? {PROGRAMME}|management (?:development|associate) {PROGRAMME}",
    ),
    Program.ROTATIONAL: words(rf"rotation(?:al)? (?:\w+ )?(?:{PROGRAMME}|{ROLE})|rotational(?! (?:shift|mold|equip))"),
    Program.ANALYST_PROGRAM: words(
        rf"analysts? (?:development |training )?{PROGRAMME}|full[- ]time analyst|analyst class"
    ),
    Program.NEW_GRAD: words(
        r"(?:new|recent|university|college|fresh)[- ]?(?:college )?grad(?:uate)?s?|ncg|freshers?",
        r"(?<!post-)(?<!post )grad(?:uate)?s?(?! (?:school|admissions?|medical|studies|student|faculty|nurse educ"
        r"|(?:research |teaching )?assistant))",
        r"intern conversion|early[- ](?:in[- ])?(?:careers?|talent)|(?:campus|university|college) hire|class of 20\d\d",
        rf"campus (?!security|safety|police|it )(?:[a-z]+ ){{0,2}}{ROLE}|{YEAR} start|post[- ]?doc\w*|trainee\w*",
        rf"(?:development|associate|residency) {PROGRAMME}(?! (?:manage|lead|direct|coord|analyst|special|officer))",
        r"jeunes? diplomee?s?|\w*absolvent\w*|berufseinst\w+|direkteinstieg|volontariat",
        r"recien (?:graduad|titulad|egresad)[oa]s?|programa de graduados",
    ),
    Program.ENTRY_LEVEL: words(r"entry(?:[- ]?level)|junior(?! (?:high|college|school))|jr|debutante?|sin experiencia"),
}
# The first rung of a numbered ladder, and "Associate" before a role. A senior word overrules either.
FIRST_RUNG = words(
    rf"{ROLE}s?[ ,-]+\(?(?:level )?(?:i|1)(?![/&.-] ?[a-hj-z])",
    r"(?:level|grade) (?:i|1)|(?:sde|swe)-?1|engineer 0|associate[- ]level",
    r"[a-z]{4,}(?<!manager)(?<!tier)(?<!phase)(?<!shift)(?<!title)(?<!class)(?<!series)(?<!region)"
    r" (?:i|1)(?= ?(?:$|[,(]|- ))",
    rf"(?<!sales )(?<!store )assoc(?:iate|\.)? (?:[a-z/&]+ ){{0,3}}{ROLE}|associate product manager",
    rf"(?:engineer|engineering|developer|analyst|research)[ ,-]+associate|{ROLE}[ ,(-]+(?:entry|{YEAR})",
)
MAY_BE_A_FIRST_RUNG = Substrings(" i|-i|,i|(i|0|1|assoc|entry|2")

# A quick test that spares most titles each pattern. Whatever the pattern matches has one of these in it.
NEEDS_ONE_OF = {
    Program.SUMMER_ANALYST: "summer",
    Program.SUMMER_ASSOCIATE: "summer",
    Program.CO_OP: "coop|co-|co op|co -|co  op",
    Program.APPRENTICESHIP: "apprent|alternan|professionnalis|contrat pro|ausbild|auszub|azubi|lehr|dual|dh|aprendiz"
    "|apprendist",
    Program.WORKING_STUDENT: "stud|hiwi|etudiant",
    Program.INTERNSHIP: "inter|reu|pey|extern|summer|placement|year in|vacation|spring|student|stag|cesure|pfe|prakti"
    "|praxis|arbeit|orand|terand|omand|thesis|beca|practica|pasant|tirocin",
    Program.LEADERSHIP_DEVELOPMENT: "leader|ldp|management",
    Program.ROTATIONAL: "rotation",
    Program.ANALYST_PROGRAM: "analyst",
    Program.NEW_GRAD: "grad|ncg|fresher|conversion|early|hire|class of|campus|start|post|trainee|program|diplom|absolv"
    "|einst|volontariat|recien",
    Program.ENTRY_LEVEL: "entry|junior|jr|debutant|sin exp",
}
MAY_NAME = {program: frozenset(listed(items)) for program, items in NEEDS_ONE_OF.items()}
MAY_NAME_ANY = Substrings("|".join(NEEDS_ONE_OF.values()))

AUDIENCE = (
    r"(?:intern(?:ship)?s?|co-?ops?|apprentice(?:ship)?s?|(?:new )?grad(?:uate)?s?|early[- ](?:careers?|talent)|mba"
    r"|trainees?|rotational|leadership development|campus|university)"
)
AUDIENCES = rf"{AUDIENCE}(?:(?:,| ?&| and| or| ?/) ?{AUDIENCE}){{0,3}}"
ORGANISER = r"(?:manager|director|coordinator|lead|leader|head|supervisor|administrator|advisor|partner|officer)"
# People who run early-career hiring carry its words in their titles. The words that name what they run are dropped.
RUNS_A_PROGRAM = Pattern(
    rf"\b{AUDIENCES} (?:technical |tech )?(?:recruiter|sourcer|instructor|mentor|coach|assessor)\b",
    rf"\b{AUDIENCES} (?:{PROGRAMME}|recruiting|recruitment|talent acquisition|talent|relations|engagement|experience"
    rf"|hiring)(?: {PROGRAMME})? (?:{ORGANISER}|specialist|recruiter)\b",
    rf"\b(?:internships?|interns|apprenticeships?|co-?op|intern(?= coord)|early[- ](?:careers?|talent)) {ORGANISER}\b",
    rf"\b(?:head|director|manager|coordinator|supervisor|vp|dean) (?:of|for) (?:[a-z]+ ){{0,2}}?{AUDIENCES}\b",
    rf"(?P<who>(?:^|\b(?:senior|sr\.?|{PROGRAMME}|recruiting|talent|acquisition) ){ORGANISER}|\brecruiter|\bdirector)"
    rf"[ ,:(|-]+(?:[a-z]+ |& ){{0,2}}?(?:{AUDIENCES} (?:{PROGRAMME}|recruit\w+|hiring|talent)\b(?! {YEAR})"
    r"|interns\b|internships\b|apprenticeships\b|early[- ](?:careers?|talent)\b)",
    r"(?P<recruiter>\brecruiter)[ ,:(|-]+(?:new )?grad(?:uate)?s?\b",
    r"\b(?:responsable|charge\S*|coordina\w+|gestionnaire|tuteur|tutor\w?) (?:de l'|de la |des |du |de )?"
    r"(?:stages|alternance|apprentissage|practicas|becas)\b",
    r"\b(?:leit\w+|referent\S*|koordinator\S*) (?:der |fur )?ausbildung\b",
)


OF_AN_ORGANISER = Substrings(
    "manager|director|coord|koord|lead|head|supervisor|administrator|advisor|partner|officer|specialist|recruiter"
    "|sourcer"
    "|instructor|mentor|coach|assessor|vp|dean|responsable|charge|gestionnaire|tut|leit|referent"
)
# Early-career words that a title denies, or uses in another sense.
MEANS_SOMETHING_ELSE = Pattern(
    rf"\b(?:non[ -]?|(?:not|no|excluding|except|kein\w*|hors) (?:an? |for |open to )?)"
    rf"(?:{AUDIENCES}|entry[- ]level|juniors?|praktik\w+|stage|alternance)\b",
    r"\bjunior (?:varsity|league|kindergarten|school|high|college|olympic\w*|achievement|rotc|suites?)\b",
    r"\bintern ?(?:/|&|und|en|oder|of) ?extern\b|\bintern (?:transport|vervoer)(?= ?(?:$|[-(,/|]))",
)
MAY_MEAN_SOMETHING_ELSE = Substrings("no|exc|kein|hors|junior|extern|transport|vervoer")
# In Dutch and German "intern" means internal. Their words for a role show the title's language.
DUTCH_OR_GERMAN_ROLE = words(
    r"\w*(?:medewerk(?:st)?er|begeleid(?:st)?er|beheerder|adviseur|monteur|chauffeur|binnendienst|bestuurder|leider)",
    r"\w*(?:mitarbeiter|sachbearbeiter)(?:in)?|accountmanager|logistiek\w*|heftruck\w*|teamleider|opleider|verkoper",
    r"uur|uren|dagdienst|ploegendienst|magazijn|controleur|bij de|voor",
)
MAY_BE_DUTCH_OR_GERMAN = Substrings(
    "medewerk|leid|beheer|eur|dienst|bestuur|arbeiter|accountm|logistiek|heftruck|verkoper|uur|uren"
    "|magazijn|bij de|voor"
)
INTERN = words("intern")
# Beside one of these, "junior" is the age of the children, unless it stands right before the role.
WORKS_WITH_CHILDREN = r"(?:coach|referee|umpire|instructor|counsell?or|teacher)"
HAS_CHILDREN = words(WORKS_WITH_CHILDREN)
JUNIORS = words(rf"juniors?(?! {WORKS_WITH_CHILDREN}| agile)")


def own_role(title: str) -> str:
    """A folded title without the programmes that its holder only runs, and words that only sound early-career."""
    if MAY_MEAN_SOMETHING_ELSE.found_in(title):
        title = MEANS_SOMETHING_ELSE.sub(";", title)
    if "junior" in title and HAS_CHILDREN.search(title):
        title = JUNIORS.sub(";", title)
    if "intern" in title and MAY_BE_DUTCH_OR_GERMAN.found_in(title) and DUTCH_OR_GERMAN_ROLE.search(title):
        title = INTERN.sub(";", title)
    if not OF_AN_ORGANISER.found_in(title):
        return title
    return RUNS_A_PROGRAM.sub(lambda match: f"{match['who'] or match['recruiter'] or ''} ;", title)


def first_named(role: str) -> Program | None:
    """A student's programme goes before a graduate's."""
    found = MAY_NAME_ANY.found_in(role, overlapping=True)
    for program, pattern in candidates_for(tuple(found)) if found else ():
        if pattern.search(role):
            return program
    return None


@lru_cache(1024)
def candidates_for(substrings: tuple[str, ...]) -> list[tuple[Program, Pattern]]:
    programs = STUDENT_PROGRAMS | GRADUATE_PROGRAMS
    return [(program, pattern) for program, pattern in programs.items() if not MAY_NAME[program].isdisjoint(substrings)]
