"""The answer to the task about a vendor's incident."""

from ladder.answers.answer import Answer, LockedTask
from ladder.reviews.evidence import IncidentEvidence
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome
from scans import incidents
from scans.models import Incident
from sources.errors import Refusal
from sources.plurals import counted


def incident_of(locked: LockedTask) -> Incident:
    return Incident.objects.get(pk=locked.task.evidence_as(IncidentEvidence).incident)


def release(locked: LockedTask) -> Outcome:
    incident = incident_of(locked)
    incidents.end(incident, locked.now)
    members, recovered = incidents.progress(incident)
    still_bad = counted(members - recovered, "board is", "boards are")
    remark = f"{still_bad} still bad. No posting is struck, and no board gets a task, until its own next scan."
    return Outcome(f"Ended the incident at {incident.vendor}.", remark=remark)


def undo_release(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    incident = incident_of(locked)
    if incidents.open_incident(incident.vendor):
        raise Refusal(f"A newer incident at {incident.vendor} is open, so this one cannot be.")
    incidents.resume(incident)
    return Outcome(f"Withdrew the release of the boards at {incident.vendor}.")


ANSWERS = {
    "release": Answer(
        "Release the boards",
        "Ends the incident. From each board's next scan, missing postings get strikes, and a large loss opens a task.",
        release,
        undo_release,
    )
}
