"""The answer to the task about a vendor's incident."""

from ladder.answers.answer import Answer, LockedTask
from ladder.reviews.evidence import IncidentEvidence
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome
from scans import incidents
from scans.models import Incident
from sources.errors import Refusal


def incident_of(locked: LockedTask) -> Incident:
    return Incident.objects.get(pk=locked.task.evidence_as(IncidentEvidence).incident)


def release(locked: LockedTask) -> Outcome:
    incident = incident_of(locked)
    incidents.end(incident, locked.now)
    return Outcome(f"Ended the incident. Boards at {incident.vendor} that are still bad follow the ordinary rules.")


def undo_release(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    incident = incident_of(locked)
    if incidents.open_incident(incident.vendor):
        raise Refusal(f"A newer incident at {incident.vendor} is open, so this one cannot be.")
    incidents.resume(incident)
    return Outcome(f"The incident at {incident.vendor} is open again, and its boards' absences are held.")


ANSWERS = {
    "release": Answer(
        "Release the boards",
        "Ends the incident now. Missing postings then get strikes, and large losses open their own tasks.",
        release,
        undo_release,
    )
}
