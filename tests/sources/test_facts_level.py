import pytest

from sources.adapters.types import Posting
from sources.facts.level import level_of_title
from sources.facts.summary import facts_of

INTERNSHIPS = {
    "internship": [
        *("Intern, Office of the Chief Economist", "Product Manager Intern", "Summer Intern, Director of Product"),
        *("Program Manager Intern", "University Recruiting Intern", "Intern - Program Manager", "Recruiter Intern"),
        *("Stage - Hydrologue (H/F)", "Stage 6 mois - Acoustique", "Pflichtpraktikum Einkauf", "Praktikant*in Optik"),
        *("Becaria de Logística", "Prácticas en Finanzas", "Estagiário de Dados", "ソフトウェアインターン"),
        *("Optics Engineer, Summer 2027", "Graduate Intern", "Geology_Intern", "Year in Industry: Chemistry"),
    ],
    "co_op": ["Firmware Co-op", "Optics Co Op", "Intern/Coop, Tooling"],
    "apprenticeship": ["Apprentice Welder", "Alternance - Juriste", "Ausbildung zum Koch", "Duales Studium Bau"],
    "working_student": ["Werkstudentin Vertrieb", "Working Student, Legal"],
    "summer_analyst": ["2027 Summer Analyst, Credit", "Summer 2027 Analyst"],
    "summer_associate": ["Summer Associate, Tax"],
    "mba": ["MBA Intern, Pricing"],
}
NEW_GRADS = {
    "new_grad": [
        *("Optics Engineer, New Grad (Summer 2027)", "Graduate Surveyor", "Early Career Geologist"),
        *("Ingénieur jeune diplômé", "Hochschulabsolvent Bau", "Analista recién graduado"),
    ],
    "entry_level": ["Junior Staff Auditor", "Entry-Level Chemist", "Optics Engineer I", "Associate Optics Engineer"],
    "analyst_program": ["Credit Analyst Program"],
    "rotational": ["Supply Rotational Program"],
    "leadership_development": ["Plant Leadership Development Program"],
    "mba": ["MBA Leadership Development Program"],
}


@pytest.mark.parametrize(
    ("title", "level", "program"),
    [
        (title, level, program)
        for level, programs in (("internship", INTERNSHIPS), ("new_grad", NEW_GRADS))
        for program, titles in programs.items()
        for title in titles
    ],
)
def test_a_title_gives_the_level_and_the_program(title, level, program):
    facts = facts_of(Posting(title=title))

    assert (facts.level, facts.program, level_of_title(title)) == (level, program, level)


@pytest.mark.parametrize(
    "title",
    [
        *("Director, Internal Audit", "Senior International Tax Analyst", "Senior Manager, Internship Programs"),
        *("Head of Early Careers", "Associate Director, Tax", "Senior Engineer I", "Staff Engineer"),
    ],
)
def test_a_senior_title_is_experienced(title):
    facts = facts_of(Posting(title=title))

    assert (facts.level, facts.program) == ("experienced", None)


@pytest.mark.parametrize(
    "title",
    [
        *("Internal Auditor", "University Recruiter", "Intern Program Manager", "Internship Coordinator"),
        *("Recruiter, Early Career", "New Grad Recruiter", "Program Manager, University & Intern Programs"),
        *("Stage Manager", "Investor, Early Stage", "Second Stage Propulsion Engineer", "Communication interne"),
        *("Ingénieur apprentissage automatique", "Graduate School Registrar", "Software Engineer", "Engineer II"),
        *("Campus Security Specialist", "Graduate Teaching Assistant", "Plant Manager I"),
        *("Retail Sales Associate", "Engineer, I/O Systems", "Responsable des stages", "Internist"),
    ],
)
def test_a_title_that_only_sounds_early_career_is_unknown(title):
    assert level_of_title(title) == "unknown"


@pytest.mark.parametrize(
    ("fields", "level", "program"),
    [
        ({"title": "Engineer", "employment_type": "Intern"}, "internship", "internship"),
        ({"title": "Tooling Co-op", "employment_type": "Intern"}, "internship", "co_op"),
        ({"title": "Tooling Intern", "employment_type": "FullTime"}, "internship", "internship"),
        ({"title": "Welder", "employment_type": "Apprenticeship"}, "internship", "apprenticeship"),
        ({"title": "Engineer", "seniority": "entry_level"}, "new_grad", "entry_level"),
        ({"title": "Senior Engineer", "seniority": "entry_level"}, "experienced", None),
        ({"title": "Engineer", "description": "<li>5+ years of relevant experience</li>"}, "experienced", None),
        ({"title": "Engineer", "description": "<li>0-2 years of experience</li>"}, "new_grad", "entry_level"),
        ({"title": "Engineer", "description": "This internship lasts ten weeks."}, "internship", "internship"),
        ({"title": "Engineer", "description": "You will mentor new grads and interns."}, "unknown", None),
        ({"title": "Engineer", "description": "We have 12 years of experience in optics."}, "unknown", None),
        ({"title": "Intern", "description": "3+ years of experience with Python"}, "internship", "internship"),
    ],
)
def test_the_vendors_field_comes_before_the_title_and_the_title_before_the_text(fields, level, program):
    facts = facts_of(Posting(**fields))

    assert (facts.level, facts.program) == (level, program)
