"""Greenhouse boards of realistic weight, rendered in advance so that serving them costs next to nothing."""

import html
import json
import random
from itertools import accumulate, count
from pathlib import Path
from typing import Any

from ladder.simulator import Simulator

Row = dict[str, Any]

SYLLABLES = [start + vowel for start in "bcdfgklmnprstv" for vowel in "aeiou"]
ROLES = ("Engineer", "Analyst", "Manager", "Designer", "Scientist", "Specialist")
PLACES = ("Toronto, ON", "London, UK", "Remote - US", "Berlin", "New York, NY; Seattle, WA", "Bengaluru, India")
STATEMENTS = (
    "You have {n}+ years of experience in {words}.",
    "A Bachelor's degree in {words} is required.",
    "The salary range for this {words} role is ${n}0,000 - ${n}5,000 per year.",
    "This is a hybrid position in {words}, {n} days a week in the office.",
)


def recorded_rows(captures: str) -> list[Row]:
    """The postings of the largest Greenhouse response in a folder of captures, read in place."""
    largest = max(Path(captures, "greenhouse").glob("*.json"), key=lambda path: path.stat().st_size)
    return json.loads(largest.read_bytes())["jobs"]


def synthetic_rows(number: int, paragraphs: int = 10) -> list[Row]:
    """Postings in a made-up language. No two share a paragraph, so nothing that Ladder remembers helps it."""
    rng = random.Random(number)
    vocabulary = ["".join(rng.choices(SYLLABLES, k=rng.randint(1, 4))) for _ in range(20_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def words(length: int) -> str:
        return " ".join(rng.choices(vocabulary, cum_weights=zipf, k=length))

    def row() -> Row:
        lines = [words(90) + "." for _ in range(paragraphs)]
        lines += [line.format(n=rng.randint(3, 9), words=words(3)) for line in STATEMENTS]
        return {
            "title": f"{words(3).title()} {rng.choice(ROLES)}",
            "location": {"name": rng.choice(PLACES)},
            "departments": [{"name": words(1).title()}],
            "first_published": f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}T09:00:00Z",
            "content": html.escape("".join(f"<p>{line}</p>" for line in lines)),
        }

    return [row() for _ in range(number)]


class Boards:
    """Boards drawn from sample rows, a tenth of their postings early-career."""

    def __init__(self, simulator: Simulator, samples: list[Row], boards: int, postings: int) -> None:
        self.samples, self.rng, self.ids = samples, random.Random(boards), count(1_000_000)
        self.simulated = [simulator.add("greenhouse", f"employer{number}") for number in range(boards)]
        self.careers_urls = [simulator.url(board) for board in self.simulated]
        self.api_urls = [
            f"{simulator.origin}/boards-api.greenhouse.io/v1/boards/{board.token}/jobs?content=true"
            for board in self.simulated
        ]
        self.rng.shuffle(samples)
        self.rows = [[self.post(number) for _ in range(postings)] for number in range(boards)]
        self.render()

    def post(self, board: int) -> Row:
        number = next(self.ids)
        sample = self.samples[number % len(self.samples)]
        return sample | {
            "id": number,
            "requisition_id": f"R-{number}",
            "company_name": f"Employer {board}",
            "title": sample["title"] + (" Intern" if self.rng.random() < 0.1 else ""),
            "absolute_url": f"https://careers.example/{board}?gh_jid={number}",
            "content": sample["content"] + html.escape(f"<p>Team {self.rng.getrandbits(40)} is hiring.</p>"),
        }

    def churn(self) -> None:
        """On half the boards, edit one posting and replace another."""
        for number in range(0, len(self.rows), 2):
            rows = self.rows[number]
            rows[0] = rows[0] | {"title": rows[0]["title"] + ", Platform"}
            rows[1] = self.post(number)
        self.render()

    def render(self) -> None:
        for board, rows in zip(self.simulated, self.rows, strict=True):
            board.recording = json.dumps({"jobs": rows, "meta": {"total": len(rows)}}).encode()
