"""The forms for policy decisions. Approving starts from the limits that the sources have now."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef
from django.utils import timezone

from sources import policy
from sources.models import PolicyDecision
from sources.policy import Grant, Kind


class ReasonForm(forms.Form):
    reason = forms.CharField(widget=forms.Textarea({"rows": 2}), help_text="The evidence, for the record.")

    def signing(self, by: str) -> policy.Signing:
        """Until the form is filled in, one that is good for a preview."""
        given = self.cleaned_data if self.is_valid() else {"reason": "A preview."}
        return policy.Signing(by, given["reason"], timezone.now(), timedelta(given.get("days", policy.TERM.days)))


class TermForm(ReasonForm):
    days = forms.IntegerField(
        min_value=1, max_value=policy.LONGEST_TERM.days, initial=policy.TERM.days, label="Days until it lapses"
    )


class ApprovalForm(TermForm):
    """For sources whose limits differ, it has no boxes, and each keeps its own."""

    previewed = forms.CharField(required=False, widget=forms.HiddenInput)
    publish = forms.BooleanField(required=False, label="Publish the jobs")
    descriptions = forms.BooleanField(required=False, label="Publish their descriptions")
    apply = forms.BooleanField(required=False, label="Link to the employer’s page for applying")

    def __init__(self, data: Any, source_ids: list[int]) -> None:
        super().__init__(data, label_suffix="")
        self.present = present_limits(source_ids)
        if self.limits_differ:
            for name in ("publish", "descriptions", "apply"):
                del self.fields[name]
        else:
            [limits] = self.present
            self.initial = {"publish": limits.allowed, "descriptions": limits.descriptions, "apply": limits.apply}

    @property
    def limits_differ(self) -> bool:
        return len(self.present) != 1

    def grants(self) -> dict[Grant, list[int]]:
        """What the boxes now grant, and to which sources."""
        if self.limits_differ:
            return self.present
        [source_ids] = self.present.values()
        return {policy.grant(self["publish"].value(), self["descriptions"].value(), self["apply"].value()): source_ids}

    def require_preview(self, forecast: str) -> None:
        """Nobody confirms an effect that they were not shown. The boxes may have changed it since the page was made."""
        self.initial = {**self.initial, "previewed": forecast}
        if self.is_valid() and self.cleaned_data["previewed"] not in ("", forecast):
            self.add_error(None, "Nothing is approved yet, because the effect has changed. Read it above, and confirm.")
        self.data = {**dict(self.data.items()), "previewed": forecast}


def present_limits(source_ids: list[int]) -> dict[Grant, list[int]]:
    """The sources, by what their last approval let them publish. A revocation or a lapse does not lift a limit."""
    revoked_with_it = PolicyDecision.objects.filter(
        source=OuterRef("source"), decided_at=OuterRef("decided_at"), kind=Kind.ACQUISITION, allowed=False
    )
    approvals = PolicyDecision.objects.filter(
        ~Exists(revoked_with_it), source__any=source_ids, kind=Kind.REDISTRIBUTION
    )
    rows = approvals.order_by("pk").values_list("source", "allowed", "descriptions", "apply")
    latest = {source_id: Grant(*terms) for source_id, *terms in rows}
    grouped = defaultdict(list)
    for source_id in source_ids:
        grouped[latest.get(source_id, policy.FULL)].append(source_id)
    return dict(grouped)
