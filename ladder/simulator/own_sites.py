"""What employers' own sites do with a job that is no longer `listed`, and how their pages fail. Each is a `fault`."""

import random
from dataclasses import replace

from ladder.simulator.board import Answer, Call, SimulatedBoard
from ladder.simulator.catalog import VENDORS


def with_every_job_listed(board: SimulatedBoard) -> SimulatedBoard:
    return replace(board, jobs={key: replace(job, listed=True) for key, job in board.jobs.items()})


def sitemap_lags(board: SimulatedBoard, call: Call, answer: Answer) -> Answer:
    """The page is gone, and the sitemap goes on naming it."""
    return VENDORS[board.vendor].page(with_every_job_listed(board), call) if call.kind == "list" else answer


def pages_stay_up(board: SimulatedBoard, call: Call, answer: Answer) -> Answer:
    """The job leaves the sitemap, and its page stays as it was."""
    return VENDORS[board.vendor].detail(with_every_job_listed(board), call.posting) if call.posting else answer


def most_pages_missing(board: SimulatedBoard, call: Call, answer: Answer) -> Answer:
    """Nine live pages in ten answer 404, while the sitemap is whole."""
    is_missing = call.posting and random.Random(call.posting).random() < 0.9
    return Answer.html("Not found", 404) if is_missing else answer
