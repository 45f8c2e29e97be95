"""A form for each field of a job. The forms only gather a value, and `jobs.override_values` judges it."""

from datetime import datetime
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from api.labels import label_of
from jobs.models import Job
from jobs.override_values import CHOICES, checked, read_value
from ladder.actions import on_jobs
from ladder.admin.base import ReadOnlyAdmin, attempt, back_to, page_of
from sources.errors import Refusal
from sources.facts.pay import PERIODS

LABELS = {
    "title": "Title",
    "level": "Level",
    "program": "Programme",
    "terms": "Terms",
    "degrees": "Degrees",
    "categories": "Categories",
    "graduation_years": "Graduation years",
    "graduation_open": "Open end of graduation",
    "experience_years": "Years of experience",
    "department": "Department",
    "employment_type": "Employment type",
    "locations": "Locations",
    "work_mode": "Work mode",
    "pay": "Pay",
    "sponsorship": "Sponsorship",
    "deadline": "Deadline",
    "posted_at": "Date of posting",
    "vacancy": "Vacancy",
}
UNKNOWN = {"": "Not stated"}
EMPTY_IS_UNKNOWN = "Leave it empty if it is not known."
PLACE_PARTS = {"text": "Shown as", "city": "City", "region": "Region", "country": "Country code"}
SPARE_PLACES = 2


class CorrectionForm(forms.Form):
    """It starts from the job's present value."""

    def __init__(self, data: Any, field: str, present: Any) -> None:
        super().__init__(data, label_suffix="")
        self.field = field
        self.fields = self.inputs(present)
        self.fields["note"] = forms.CharField(required=False, label="Note, for the record")

    def inputs(self, present: Any) -> dict[str, forms.Field]:
        return {"value": self.input(label=LABELS[self.field], initial=present, required=False)}

    def input(self, **options: Any) -> forms.Field:
        return forms.CharField(help_text="" if self.field == "title" else EMPTY_IS_UNKNOWN, **options)

    def value(self) -> Any:
        return self.cleaned_data["value"]

    def clean(self) -> None:
        if not self.errors:
            try:
                checked(self.field, self.value())
            except Refusal as refusal:
                raise forms.ValidationError(str(refusal)) from None


class ChoiceForm(CorrectionForm):
    def input(self, **options: Any) -> forms.Field:
        choices = {str(code): label_of(self.field, code) for code in CHOICES[self.field]}
        return forms.ChoiceField(choices=choices if self.field == "level" else UNKNOWN | choices, **options)

    def value(self) -> Any:
        return self.cleaned_data["value"] or None


class DegreesForm(CorrectionForm):
    def input(self, **options: Any) -> forms.Field:
        choices = {str(code): label_of("degree", code) for code in CHOICES["degrees"]}
        return forms.MultipleChoiceField(choices=choices, widget=forms.CheckboxSelectMultiple, **options)


class TermsForm(CorrectionForm):
    def input(self, **options: Any) -> forms.Field:
        options["initial"] = ", ".join(options["initial"])
        return forms.CharField(help_text=f"Such as Summer 2027, Fall 2027. {EMPTY_IS_UNKNOWN}", **options)

    def value(self) -> Any:
        return read_value("terms", self.cleaned_data["value"])


class CategoriesForm(CorrectionForm):
    def inputs(self, present: Any) -> dict[str, forms.Field]:
        self.initial = dict(zip(("first", "second"), present, strict=False))
        choices = {str(code): label_of("category", code) for code in CHOICES["categories"]}
        return {
            "first": forms.ChoiceField(required=False, label="Category", choices=UNKNOWN | choices),
            "second": forms.ChoiceField(required=False, label="Second category", choices={"": "None"} | choices),
        }

    def value(self) -> Any:
        return [code for code in (self.cleaned_data["first"], self.cleaned_data["second"]) if code]


class GraduationYearsForm(CorrectionForm):
    def input(self, **options: Any) -> forms.Field:
        options["initial"] = ", ".join(map(str, options["initial"]))
        return forms.CharField(help_text=f"Such as 2027, 2028. {EMPTY_IS_UNKNOWN}", **options)

    def value(self) -> Any:
        return read_value("graduation_years", self.cleaned_data["value"])


class ExperienceForm(CorrectionForm):
    def input(self, **options: Any) -> forms.Field:
        return forms.IntegerField(help_text=f"The fewest that it requires, or 0. {EMPTY_IS_UNKNOWN}", **options)


class VacancyForm(CorrectionForm):
    def input(self, **options: Any) -> forms.Field:
        choices = {"yes": "Yes: it may be listed", "no": "No: a talent pool, a general application or an event"}
        return forms.ChoiceField(
            label="Is it a vacancy?", initial="yes" if options["initial"] else "no", choices=choices
        )

    def value(self) -> Any:
        return read_value("vacancy", self.cleaned_data["value"])


class DeadlineForm(CorrectionForm):
    def input(self, **options: Any) -> forms.Field:
        return forms.DateField(widget=forms.DateInput({"type": "date"}), help_text=EMPTY_IS_UNKNOWN, **options)


class PostedAtForm(CorrectionForm):
    def input(self, **options: Any) -> forms.Field:
        options["initial"] = options["initial"] and datetime.fromisoformat(options["initial"])
        widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
        return forms.DateTimeField(widget=widget, help_text=f"In UTC. {EMPTY_IS_UNKNOWN}", **options)


class PayForm(CorrectionForm):
    def inputs(self, present: Any) -> dict[str, forms.Field]:
        self.initial = present or {}
        periods = UNKNOWN | {period: period.capitalize() for period in PERIODS}
        return {
            "min": forms.FloatField(required=False, label="Lowest"),
            "max": forms.FloatField(required=False, label="Highest", help_text="Leave both empty if pay is not known."),
            "currency": forms.CharField(required=False, help_text="Its three-letter code, such as USD."),
            "period": forms.ChoiceField(required=False, label="For each", choices=periods),
        }

    def value(self) -> Any:
        given = self.cleaned_data
        if given["min"] is None and given["max"] is None:
            return None
        amounts = {"min": given["min"], "max": given["max"]}
        return amounts | {"currency": given["currency"] or None, "period": given["period"] or None}


class LocationsForm(CorrectionForm):
    def inputs(self, present: Any) -> dict[str, forms.Field]:
        places = [*present, *[{}] * SPARE_PLACES]
        self.numbers = range(len(places))
        return {
            f"{part}_{number}": forms.CharField(
                required=False, initial=place.get(part), widget=forms.TextInput({"aria-label": f"{label} {number + 1}"})
            )
            for number, place in enumerate(places)
            for part, label in PLACE_PARTS.items()
        }

    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"{part}_{number}"] for part in PLACE_PARTS] for number in self.numbers]

    def value(self) -> Any:
        places = [{part: self.cleaned_data[f"{part}_{number}"] for part in PLACE_PARTS} for number in self.numbers]
        return [place for place in places if any(place.values())]


FORMS: dict[str, type[CorrectionForm]] = {
    **dict.fromkeys(CHOICES, ChoiceForm),
    "degrees": DegreesForm,
    "terms": TermsForm,
    "categories": CategoriesForm,
    "graduation_years": GraduationYearsForm,
    "experience_years": ExperienceForm,
    "vacancy": VacancyForm,
    "deadline": DeadlineForm,
    "posted_at": PostedAtForm,
    "pay": PayForm,
    "locations": LocationsForm,
}


def correct(pages: ReadOnlyAdmin, request: HttpRequest, job: Job, field: str) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    present = job.facts.get(field, read_value(field, "null"))  # An older version may have stored the job without it.
    form = FORMS.get(field, CorrectionForm)(data, field, present)
    name = LABELS[field].lower()
    if not form.is_valid():
        context = {"form": form, "job": job, "columns": PLACE_PARTS.values(), "back": page_of(job)}
        return pages.page(request, "admin/job/correct.html", f"Correct the {name}", **context)

    def change() -> str:
        by = request.user.get_username()
        also = on_jobs.override(str(job.pk), field, form.value(), by, form.cleaned_data["note"])
        return f"Corrected the {name}. {also}".strip()

    attempt(request, change, about_a_job=True)
    return back_to(job)
