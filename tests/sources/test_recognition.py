import pytest

from sources.adapters import UnreadableUrl, UnsupportedUrl, recognise
from sources.registry import identity_of

WORKDAY = "workday:acme/wd5/Careers"
SHARED_HOSTS = [
    "boards.greenhouse.io",
    "jobs.lever.co",
    "jobs.ashbyhq.com",
    "careers.smartrecruiters.com",
    "apply.workable.com",
    "jobs.jobvite.com",
    "ats.rippling.com",
    "ats.rippling.com/fr",
    "ats.rippling.com/fr/",
]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://boards.greenhouse.io/acme", "greenhouse:acme"),
        ("job-boards.eu.greenhouse.io/Acme/jobs/12?gh_src=x", "greenhouse:Acme"),
        ("https://boards.greenhouse.io/embed/job_app?token=12&for=acme", "greenhouse:acme"),
        ("https://boards.greenhouse.io/embed/job_board/js?for=acme", "greenhouse:acme"),
        ("https://boards-api.greenhouse.io/v1/boards/acme/jobs", "greenhouse:acme"),
        (" HTTPS://JOBS.LEVER.CO/Acme.ai/0000-1111/apply ", "lever:Acme.ai"),
        ("https://jobs.eu.lever.co/acme", "lever:eu/acme"),
        ("https://api.eu.lever.co/v0/postings/acme?mode=json", "lever:eu/acme"),
        ("https://jobs.ashbyhq.com/Acme%20AI/0000/application", "ashby:Acme AI"),
        ("https://api.ashbyhq.com/posting-api/job-board/acme.ai", "ashby:acme.ai"),
        ("https://careers.smartrecruiters.com/Acme", "smartrecruiters:Acme"),
        ("https://jobs.smartrecruiters.com/Acme/7440-intern", "smartrecruiters:Acme"),
        ("https://jobs.smartrecruiters.com/oneclick-ui/company/Acme/publication/1", "smartrecruiters:Acme"),
        ("https://api.smartrecruiters.com/v1/companies/Acme/postings", "smartrecruiters:Acme"),
        ("https://acme.wd5.myworkdayjobs.com/Careers", WORKDAY),
        ("https://Acme.wd5.myworkdayjobs.com/en-us/Careers/job/Leeds/Intern_R1/apply", WORKDAY),
        ("https://acme.wd5.myworkdayjobs.com/es/Careers/details/Intern_R1", WORKDAY),
        ("https://wd5.myworkdaysite.com/fr-CA/recruiting/Acme/Careers/job/x/y", WORKDAY),
        ("https://acme.wd5.myworkdayjobs.com/wday/cxs/acme/Careers/jobs", WORKDAY),
        ("https://acme.wd103.myworkdayjobs.com/ab/job/Leeds/Intern_R1", "workday:acme/wd103/ab"),
        ("https://acme.wd5.myworkdayjobs.com/ab", "workday:acme/wd5/ab"),
        ("https://ats.rippling.com/api/v2/board/acme/jobs?page=0", "rippling:acme"),
        ("https://ats.rippling.com/fr/acme/jobs", "rippling:acme"),
        ("https://ats.rippling.com/fr/embed/acme/jobs", "rippling:acme"),
        ("https://ats.rippling.com/fr/jobs", "rippling:fr"),
        ("https://ats.rippling.com/qz", "rippling:qz"),
        ("https://ats.rippling.com/en-GB/acme/jobs", "rippling:acme"),
        ("https://ats.rippling.com/es-419/embed/acme/jobs", "rippling:acme"),
        ("https://jobs.jobvite.com/careers/acme/jobs", "jobvite:acme"),
        ("https://apply.workable.com/fr-FR/acme", "workable:acme"),
        ("https://jobs.lever.co/hi-fi", "lever:hi-fi"),
        ("https://jobs.lever.co/ro", "lever:ro"),
        ("https://career-hcm03.ns2cloud.com/career?company=Acme", "successfactors:career-hcm03.ns2cloud.com/Acme"),
        ("https://www.workable.com/api/accounts/acme?details=true", "workable:acme"),
        ("https://apply.workable.com/api/v3/accounts/acme/jobs", "workable:acme"),
        ("https://apply.workable.com/api/v1/widget/accounts/acme", "workable:acme"),
    ],
)
def test_a_pasted_url_names_its_board(url, name):
    assert recognise(url).name == name


@pytest.mark.parametrize(
    "url",
    [
        "https://careers.example/jobs?gh_jid=1",
        "https://boards.greenhouse.io/",
        "https://boards.greenhouse.io/embed/job_app?token=12",
        "https://boards.greenhouse.io.example/acme",
        "https://boards.greenhouse.io@careers.example/acme",
        "https://boards.greenhouse.io/..%2F..%2Fv2",
        "https://jobs.lever.co/eu%2Facme",
        "https://jobs.ashbyhq.com/a%00b",
        "https://acme.wd5.myworkdayjobs.com/",
        "https://acme.wd5.myworkdayjobs.com/en-US",
        "https://wd5.myworkdaysite.com/recruiting/acme",
    ],
)
def test_an_address_that_names_no_board_is_unsupported(url):
    with pytest.raises(UnsupportedUrl):
        recognise(url)


@pytest.mark.parametrize("path", ["en-GB", "en-us", "de-de/", "es-419", "pt_BR", "robots.txt", "en-GB/sitemap.xml"])
def test_a_locale_or_a_file_is_no_board_at_any_vendor(path):
    for host in [*SHARED_HOSTS, "acme.wd5.myworkdayjobs.com"]:
        with pytest.raises(UnsupportedUrl):
            recognise(f"{host}/{path}")


@pytest.mark.parametrize("path", ["en-GB/jobs", "embed", "api/v9", "static/app.js"])
def test_a_vendors_own_page_is_no_board(path):
    for host in SHARED_HOSTS:
        with pytest.raises(UnsupportedUrl):
            recognise(f"{host}/{path}")


@pytest.mark.parametrize(
    "url",
    [
        "",
        "Acme Corp",
        "ftp://jobs.lever.co/acme",
        "http://[",
        "greenhouse:acme",
        "a" * 250 + ".wd5.myworkdayjobs.com/a",
    ],
)
def test_what_is_not_a_web_address_is_unreadable(url):
    with pytest.raises(UnreadableUrl):
        recognise(url)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("boards.greenhouse.io/acme", "job-boards.greenhouse.io/ACME", True),
        ("jobs.lever.co/acme", "jobs.lever.co/Acme", False),
        ("jobs.lever.co/acme", "jobs.eu.lever.co/acme", False),
        ("a-b.wd5.myworkdayjobs.com/Careers", "a_b.wd5.myworkdayjobs.com/careers", True),
        ("acme.wd5.myworkdayjobs.com/Careers", "acme.wd1.myworkdayjobs.com/Careers", False),
    ],
)
def test_spellings_of_one_board_share_a_key(first, second, same):
    assert (identity_of(recognise(first)) == identity_of(recognise(second))) is same


def test_a_workday_host_never_holds_an_underscore():
    assert recognise("https://a_b.wd5.myworkdayjobs.com/Careers").host == "a-b.wd5.myworkdayjobs.com"
