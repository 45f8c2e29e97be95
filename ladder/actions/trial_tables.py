"""A trial's requests and jobs as rows, for the terminal and the admin alike."""

from api.formatting import pay_in_words
from ladder.actions.trying import Trial, TriedJob
from scans.trial import Exchange

REQUEST_COLUMNS = ("for", "answer", "bytes", "ms", "request")
JOB_COLUMNS = ("title", "level", "field", "places", "pay", "posted", "description")
Cells = tuple[object, ...]


def request_rows(trial: Trial) -> list[Cells]:
    return [request_row(exchange) for exchange in trial.walk.exchanges]


def request_row(exchange: Exchange) -> Cells:
    reply = exchange.reply
    answer = reply.error or str(reply.status)
    request = f"{exchange.request.method} {exchange.request.url}"
    return str(exchange.purpose), answer, len(reply.body), round(reply.elapsed * 1000), request


def job_rows(trial: Trial) -> list[Cells]:
    return [job_row(job) for job in trial.jobs]


def job_row(job: TriedJob) -> Cells:
    facts = job.facts
    return (
        facts.title,
        facts.level.replace("_", " "),
        ", ".join(facts.categories),
        "; ".join(place.text for place in facts.locations),
        (facts.pay and pay_in_words(facts.pay)) or "",
        f"{facts.posted_at:%Y-%m-%d}" if facts.posted_at else "",
        "yes" if job.has_description else "no",
    )
