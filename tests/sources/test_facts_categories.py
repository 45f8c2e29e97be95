import pytest

from sources.adapters.types import Posting
from sources.facts.categories.names import Category
from sources.facts.summary import facts_of, findings_of

EXAMPLES = {
    "Software Engineer Intern, Marketing": "software",
    "Software Engineer - Machine Learning": "software data",
    "Werkstudent:in Softwareentwicklung (m/w/d)": "software",
    "Data Science Intern": "data",
    "Risk - Data Analyst": "data",
    "Machine Learning Software Engineer": "data software",
    "Embedded Software Engineer": "hardware software",
    "Software Engineer II - Embedded Linux": "hardware software",
    "Software Engineer, Embedded Payments": "software",
    "Embedded Systems Sales Intern": "sales",
    "Software Design Engineer": "software",
    "Systems Engineer": "engineering it",
    "Physics Intern": "science",
    "Machine Learning Physics Intern": "data science",
    "Investment Intern - Data Center Fund": "finance",
    "Chargé/ée de communication": "marketing",
    "Business Développeur": "sales",
    "Mechanical Engineering Co-op": "engineering",
    "Data Center Technician": "hardware it",
    "Deskside Support": "it",
    "Biology Research Intern": "science",
    "Quantitative Developer": "quant software",
    "Stage - Contrôleur(se) de gestion H/F": "finance",
    "Management Consultant": "consulting",
    "AI Product Manager Intern": "product",
    "Product Design Intern": "design",
    "Marketing Manager, Developer Platform": "marketing",
    "Sales & Marketing Intern": "sales marketing",
    "Business Developer": "sales",
    "[Acme Software] Conseiller(ère) de vente": "sales",
    "Data Entry Clerk": "operations",
    "Technical Recruiter - Software Engineering": "people",
    "Prácticas de Recursos Humanos": "people",
    "Legal Counsel, Data Privacy": "legal",
    "Registered Nurse": "health",
    "Computer Science Teacher": "education",
    "Research Assistant": "",
    "Engineering Intern": "",
    "Operations Engineer": "",
    "Intern - Milan, IT": "",
    "Intern - Des Moines, IA": "",
    "Summer Intern, Silicon Valley": "",
}


@pytest.mark.parametrize(("title", "categories"), EXAMPLES.items())
def test_a_title_gives_its_fields_of_work(title, categories):
    assert list(facts_of(Posting(title=title)).categories) == categories.split()


def test_the_examples_cover_every_category():
    assert {code for codes in EXAMPLES.values() for code in codes.split()} == set(Category)


@pytest.mark.parametrize(
    ("title", "department", "category", "field"),
    [
        ("Summer Intern", "Finance", "finance", "department"),
        ("Engineering Intern", "Hardware", "hardware", "department"),
        ("Engineering Intern", "Technology", "software", "department"),
        ("Technician", "Technology", "engineering", "title"),
        ("Data Analyst", "Marketing", "data", "title"),
    ],
)
def test_the_department_decides_only_where_the_title_is_vague(title, department, category, field):
    found = findings_of(Posting(title=title, department=department))["categories"]

    assert found.value == (category,)
    assert found.field == field


@pytest.mark.parametrize(
    ("title", "department", "categories"),
    [
        ("Summer Intern", "Engineering", "engineering software"),
        ("Summer Intern", "Product & Engineering", "engineering software"),
        ("Senior Engineer", "Product", ""),
    ],
)
def test_engineering_alone_is_not_narrowed_to_one_field(title, department, categories):
    assert list(facts_of(Posting(title=title, department=department)).categories) == categories.split()
