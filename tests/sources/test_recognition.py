import pytest

from sources.adapters import UnreadableUrl, UnsupportedUrl, recognise
from sources.registry import identity_of

WORKDAY = "workday:acme/wd5/Careers"
GUID = "0a0a0a0a-0000-0000-0000-000000000000"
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
        ("https://lifeattiktok.com/search/7000000000000000001", "tiktok:tiktok"),
        ("https://joinbytedance.com/search/7000000000000000001", "tiktok:bytedance"),
        ("https://jobs.bytedance.com/en/position/7000000000000000001/detail", "tiktok:bytedance"),
        ("https://acme.jibeapply.com/jobs/12", "jibe:acme"),
        ("https://careers.acme.example/jobs/12?icims=1", "jibe:careers.acme.example"),
        ("https://careers.acme.example/students/jobs/12?lang=en-us", "jibe:careers.acme.example"),
        ("https://careers.acme.example/careers-home/jobs", "jibe:careers.acme.example"),
        ("http://acme.applytojob.com/apply/aB3dE6gH9j/Intern", "jazzhr:acme"),
        ("https://amazon.jobs/de/jobs/12/intern", "amazon:amazon"),
        ("https://jobs.apple.com/en-gb/details/12-0001/intern", "apple:apple"),
        ("https://acme.avature.net/careers", "avature:acme.avature.net/careers"),
        ("https://jobs.acme.example/en_US/main/JobDetail?jobId=12", "avature:jobs.acme.example/en_US/main"),
        ("https://careers.acme.example/global/en/job/R-12/Intern", "phenom:careers.acme.example/global/en"),
        ("https://jobs.acme.example/fr/emploi/lyon/stage/123/12345678901", "radancy:jobs.acme.example/fr"),
        ("https://jobs.acme.example/job/-/-/123/1234567890", "radancy:jobs.acme.example"),
        (f"https://recruiting.paylocity.com/recruiting/jobs/All/{GUID.upper()}/Acme", f"paylocity:{GUID}"),
        ("https://acme.pinpointhq.com/en/postings/0000", "pinpoint:acme"),
        ("https://jobs.dayforcehcm.com/en-US/acme/CAMPUS/jobs/12", "dayforce:acme/CAMPUS"),
        ("https://jobs.dayforcehcm.com/fr-CA/acme/CAMPUS", "dayforce:acme/CAMPUS/fr-CA"),
        ("https://us1.dayforcehcm.com/CandidatePortal/en-us/acme/Posting/View/1", "dayforce:acme/CANDIDATEPORTAL"),
        ("https://jobs.acme.example/Brand/job/Leeds-Intern-LS1/1234567800/", "successfactors:jobs.acme.example"),
        ("https://jobs.acme.example/job/Leeds-Intern-(AI/ML)-LS1/1234567800/", "successfactors:jobs.acme.example"),
        ("https://a.jobs.acme.co.uk/careers/job/123456789012", "eightfold:a.jobs.acme.co.uk/acme.co.uk"),
        ("https://apply.careers.microsoft.com/careers", "eightfold:apply.careers.microsoft.com/microsoft.com"),
        ("https://www.janestreet.com/join-jane-street/position/12/", "greenhouse:janestreet"),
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
        "https://careers.example/jobs/12",
        "https://careers.example/careers/job/1234567890?gh_jid=1234567890",
        "https://careers.example/us/en/job/12?gh_jid=12",
        "https://careers.example/us/en/job/search",
        "https://careers.example/blog/news/hiring/2026/10",
        "https://jobs.bytedance.com/campus/position/12/detail",
        "https://acme.avature.net/talentcommunity",
        "https://acme.avature.net/en_US",
        "https://jobs.dayforcehcm.com/en-US",
        "https://jobs.dayforcehcm.com/api/auth/csrf",
        "https://amazon.jobs.example/en/jobs/12",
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
        ("acme.avature.net/careers", "acme.avature.net/en_US/Careers/SearchJobs", True),
        ("acme.avature.net/careers", "acme.avature.net/campus", False),
        ("jobs.dayforcehcm.com/en-CA/acme/CANDIDATEPORTAL", "jobs.dayforcehcm.com/acme/candidateportal", True),
    ],
)
def test_spellings_of_one_board_share_a_key(first, second, same):
    assert (identity_of(recognise(first)) == identity_of(recognise(second))) is same


def test_a_workday_host_never_holds_an_underscore():
    assert recognise("https://a_b.wd5.myworkdayjobs.com/Careers").host == "a-b.wd5.myworkdayjobs.com"


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("https://www.tesla.com/careers/search/job/12", "not a browser.*by hand"),
        ("https://www.citadelsecurities.com/careers/details/intern/", "challenge.*by hand"),
        ("https://www.metacareers.com/jobs/12", "written permission.*by hand"),
        ("https://recruiting2.ultipro.com/ACM1000/JobBoard/0000", "robots.txt.*by hand"),
        ("https://www.usajobs.gov/job/12", "robots.txt.*by hand"),
        ("https://higher.gs.com/roles/12", "Goldman.*by hand"),
        ("https://myjobs.adp.com/acme", "MyJobs.*by hand"),
        ("https://acme.taleo.net/careersection/2/jobdetail.ftl?job=12", "Taleo.*by hand"),
        ("https://acme.example/careers?gh_jid=12", "on Greenhouse.*job-boards.greenhouse.io/NAME"),
        ("https://boards.greenhouse.io/embed/job_app?token=12", "on Greenhouse"),
        ("https://acme.example/careers?ashby_jid=0a-0b", "on Ashby"),
        ("https://recruiting.paylocity.com/Recruiting/Jobs/Details/12", "on Paylocity"),
    ],
)
def test_an_address_that_is_known_and_gives_no_board_says_why(url, words):
    with pytest.raises(UnsupportedUrl, match=words):
        recognise(url)
