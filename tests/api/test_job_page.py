"""What a job's page quotes, and what it tells search engines and chats."""

from selectolax.lexbor import LexborHTMLParser

VISAS = "We are unable to sponsor visas for this role."
PAY = "The pay for this internship is $30 - $40 per hour."
DEADLINE = "Applications close on 10 February 2027."


def pages_by_title(rig, client):
    return {job["title"]: LexborHTMLParser(client.get(job["url"]).text) for job in rig.jobs()}


def quotes_on(page):
    return [quote.text(strip=True) for quote in page.css(".quote blockquote")]


def test_a_fact_shows_its_sentence_only_while_it_rests_on_a_description_that_may_be_shown(rig, client):
    watched = rig.watch()
    watched.board.add("Intern", description=f"<p>Hello. {VISAS}</p><p>{PAY}</p><p>{DEADLINE}</p>")
    watched.scan()
    assert quotes_on(pages_by_title(rig, client)["Intern"]) == [PAY, VISAS, DEADLINE]

    rig.run("job", "set", rig.jobs()[0]["id"], "sponsorship", "offered", "--note", "They told us.")
    assert quotes_on(pages_by_title(rig, client)["Intern"]) == [PAY, DEADLINE]

    rig.run("policy", "approve", watched.name, "--no-descriptions", "--reason", "Their terms")
    assert quotes_on(pages_by_title(rig, client)["Intern"]) == []


def test_an_open_graduation_window_is_shown_quoted_and_found_until_its_years_are_corrected(rig, client):
    graduation, experience = "You graduate in December 2027 or later.", "You need 1+ years of experience."
    watched = rig.watch()
    watched.board.add("Intern", description=f"<p>{graduation}</p><p>{experience}</p>")
    watched.scan()

    def years_that_find_it():
        answers = {year: client.get(f"/api/v1/jobs/?graduation_year={year}") for year in range(2025, 2034)}
        return [year for year, answer in answers.items() if answer.json()["results"]]

    assert quotes_on(pages_by_title(rig, client)["Intern"]) == [graduation, experience]
    assert "Class of 2027 or later" in client.get("/").text
    assert years_that_find_it() == [2027, 2028, 2029, 2030, 2031]

    rig.run("job", "set", rig.jobs()[0]["id"], "graduation_open", "after")
    assert quotes_on(pages_by_title(rig, client)["Intern"]) == [experience]
    assert "Graduating after 2027" in client.get("/").text
    assert years_that_find_it() == [2028, 2029, 2030, 2031]

    rig.run("job", "unset", rig.jobs()[0]["id"], "graduation_open")
    rig.run("job", "set", rig.jobs()[0]["id"], "graduation_years", "2028")
    assert rig.jobs()[0]["graduation_open"] is None
    assert years_that_find_it() == [2028]
    assert "graduation_open" not in {one["field"] for one in rig.run("explain", rig.jobs()[0]["id"])["fields"]}


def test_a_quote_holds_no_address_or_id_even_one_that_was_in_pieces(rig, client):
    watched = rig.watch(token="zqtoken9")
    secrets = "98765432, 9876&#8203;5432, zqto&shy;ken9, zqhost&#8203;.com/a or https://zqlink.example/b <b>x</b>"
    watched.board.add("Intern", id="98765432", description=f"<p>We cannot sponsor visas, see {secrets}.</p>")
    watched.scan()

    [quote] = quotes_on(pages_by_title(rig, client)["Intern"])

    assert quote.startswith("We cannot sponsor visas, see [id removed]")
    assert "zq" not in quote
    assert "5432" not in quote


def test_every_job_has_a_preview_and_only_a_complete_one_has_markup(rig, client):
    watched = rig.watch(company="Acme")
    watched.board.add('Complete "Intern"')
    watched.board.add("Remote in a country", location="Remote - US")
    watched.board.add("Remote anywhere", location="Remote")
    watched.board.add("No place", location="")
    watched.board.add("No description", description="")
    watched.board.add("No words", description="<p> </p>")
    watched.board.add("No date", extra={"first_published": None, "updated_at": None})
    watched.scan()

    pages = pages_by_title(rig, client)

    marked = {title for title, page in pages.items() if page.css('script[type="application/ld+json"]')}
    assert marked == {'Complete "Intern"', "Remote in a country"}
    for job in rig.jobs():
        tags = {tag.attrs["property"]: tag.attrs["content"] for tag in pages[job["title"]].css("meta[property]")}
        assert tags["og:title"] == f"{job['title']} at Acme"
        assert tags["og:url"] == job["url"]
        assert tags["og:description"]
