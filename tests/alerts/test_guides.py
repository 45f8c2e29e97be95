"""Each guide, step by step as it is written, with a real SMTP server and webhook receiver."""

import html
import json
import re
import shlex
from pathlib import Path

import pytest
from standardwebhooks import Webhook

from tests.alerts.conftest import send
from tests.alerts.servers import link_in, text_of

DOCS = Path(__file__).parents[2] / "docs"
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d4944415478da63f8cfc0f01f00050001ff56c72f0d0000000049454e44ae426082"
)


class Guide:
    def __init__(self, name, rig, **values):
        self.text = (DOCS / name).read_text()
        self.rig, self.values = rig, values

    def block(self, language):
        return "".join(re.findall(rf"```{language}\n(.*?)```", self.text, re.DOTALL))

    def follow(self, language):
        """Run its `ladder` commands but `up`, and give what they print. The test client stands in for the site."""
        printed = []
        for line in re.split(r"\n|&&", self.block(language)):
            words = [self.values.get(word, word) for word in shlex.split(line, comments=True)]
            if words[:1] == ["ladder"] and words[1] != "up":
                printed.append(self.rig.text(*words[1:]))
                assert self.rig.exit_code == 0, (line, self.rig.stderr)
        return "".join(printed)


@pytest.fixture
def employer(rig, tmp_path, monkeypatch):
    """A board that Ladder does not know yet, and a folder with `boards.csv`."""
    board = rig.simulator.add("greenhouse", "maple")
    board.add("Design Intern")
    board.add("Senior Engineer")
    monkeypatch.chdir(tmp_path)
    Path("boards.csv").write_text(f"url,company\n{rig.simulator.url(board)},Maple Labs\n")
    return board


def post_more(board):
    board.add("Data Intern")
    board.add("London Intern", location="London, UK")
    board.add("Senior Manager")


def test_a_list_maintainer_gets_a_readme_a_listings_file_and_announcements(rig, employer, receiver):
    guide = Guide("for-list-maintainers.md", rig, WEBHOOK_URL=receiver.url())
    Path("README.md").write_text(f"# Our list\n\n{guide.block('markdown')}\nThank you.\n")

    printed = guide.follow("sh")
    assert "Design Intern" in Path("README.md").read_text()
    post_more(employer)
    guide.follow("crontab")
    readme = Path("README.md").read_text()
    guide.follow("crontab")

    assert Path("README.md").read_text() == readme
    assert [title in readme for title in ("Data Intern", "London Intern", "Senior")] == [True, False, False]
    listings = json.loads(Path("listings.json").read_text())
    assert sorted(job["title"] for job in listings) == ["Data Intern", "Design Intern"]
    webhook = Webhook(re.search(r"whsec_\S+", printed)[0])
    test, news = (webhook.verify(post.body, post.headers) for post in receiver.posts)
    assert test["type"] == "test"
    assert news["site"] == "Summer Internships"
    [job] = news["jobs"]
    assert job["title"] == "Data Intern"
    assert job["apply_url"] in readme


def test_a_career_office_gets_a_site_that_mails_its_students(rig, client, employer, receiver, mailbox):
    guide = Guide("for-career-offices.md", rig, WEBHOOK_URL=receiver.url(), SMTP_URL=mailbox.url)
    Path("logo.png").write_bytes(PNG)
    guide.follow("sh")
    assert mailbox.recipients == ["careers@example.edu"]

    page = client.get("/?q=intern").text
    action, search = re.search(r'action="(/alerts/)">\s*<input[^>]*name="search" value="([^"]*)"', page).groups()
    client.post(action, {"search": html.unescape(search), "email": "ada@example.edu", "frequency": "daily"})
    send(patient=True)
    client.post(link_in(mailbox.letters[-1], "confirm"))
    post_more(employer)
    rig.run("scan")
    assert receiver.titles() == [["Data Intern"]]
    rig.wait(days=1, minutes=1)
    send(patient=True)

    _, _, digest = mailbox.letters
    assert digest["From"].addresses[0].display_name == "Maple University Careers"
    assert digest["Reply-To"] == "careers@example.edu"
    assert re.findall("• (.*) at", text_of(digest)) == ["Data Intern"]
    assert "Data Intern" in client.get(link_in(digest, "jobs")).text
    embedded = client.get(re.search(r'src="https://[^/]+(.*?)"', guide.block("html"))[1])
    assert "Data Intern" in embedded.text
    assert "https://careers.example.edu" in embedded["Content-Security-Policy"]
    client.post(link_in(digest, "unsubscribe"), {"List-Unsubscribe": "One-Click"})
    assert rig.run("mail", "show")["confirmed"] == 0
