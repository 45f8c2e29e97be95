"""What a visitor can tell us."""

from django import forms
from django.http import QueryDict

from ladder.reviews.evidence import Message
from sources.company_names import MAX_NAME, employer_name
from sources.errors import Refusal
from sources.source_list.job_values import read_url
from sources.text import MAX_TEXT, text


class VisitorForm(forms.Form):
    note = forms.CharField(
        required=False,
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 4}),
        label="Anything that we should know",
        help_text="Only our staff read this. Leave out personal details.",
    )
    # People never see this field, and programs that fill in every form do.
    homepage = forms.CharField(required=False, widget=forms.TextInput({"tabindex": -1, "autocomplete": "off"}))

    def __init__(self, data: QueryDict | None, initial: dict[str, str | None]) -> None:
        super().__init__(data, initial=initial, label_suffix="")

    def message(self) -> Message:
        return Message(**{name: text(value) for name, value in self.cleaned_data.items() if name != "homepage"})


class SuggestionForm(VisitorForm):
    url = forms.CharField(
        required=False,
        widget=forms.TextInput({"inputmode": "url"}),
        label="Address of the job, or of the employer’s careers page",
    )
    company = forms.CharField(required=False, max_length=MAX_NAME, label="Employer")
    field_order = ["url", "company"]

    def clean_url(self) -> str:
        try:
            return read_url(self.cleaned_data["url"]) if self.cleaned_data["url"] else ""
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["url"] or employer_name(self.cleaned_data["company"])):
            raise forms.ValidationError("Give an address, or the employer’s name.")


class ReportForm(VisitorForm):
    claim = forms.ChoiceField(
        choices={"closed": "It has closed", "wrong": "Something about it is wrong"},
        widget=forms.RadioSelect,
        label="What is the matter?",
    )
    field_order = ["claim"]

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["claim"] == "wrong" and not text(self.cleaned_data["note"]):
            self.add_error("note", "Say what is wrong, so that we can correct it.")
