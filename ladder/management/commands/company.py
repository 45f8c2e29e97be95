from argparse import ArgumentParser
from typing import Any

from django.db.models import Count

from ladder.actions import on_companies
from ladder.impact.measuring import measure
from ladder.impact.wording import in_words
from ladder.management.base import LadderCommand, add_signer, short_text, table
from sources.errors import Refusal
from sources.models import Company
from sources.plurals import counted
from sources.registry import find_sources

USAGE = {"list": "", "rename": "SLUG NAME", "merge": "SLUG... --into SLUG", "assign": "SLUG SOURCE..."}


class Command(LadderCommand):
    help = "Manage companies: " + "; ".join(f"{verb} {words}".strip() for verb, words in USAGE.items()) + "."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=list(USAGE))
        parser.add_argument("words", nargs="*", type=short_text, metavar="ARGUMENT")
        parser.add_argument("--into", type=short_text, metavar="SLUG", help="the company that remains after a merge")
        add_signer(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        match options["verb"], options["words"], options["into"]:
            case "list", [], None:
                found = Company.objects.filter(merged_into=None).annotate(boards=Count("sources")).order_by("slug")
                rows = list(found.values("slug", "name", "boards"))
                self.report({"companies": rows}, table(["slug", "name", "sources"], (list(r.values()) for r in rows)))
                return
            case "rename", [slug, name], None:
                company, impact = measure(lambda: on_companies.rename(slug, name))
            case "merge", [_, *_] as slugs, str(into):
                company, impact = measure(lambda: on_companies.merge(slugs, into, options["by"]))
            case "assign", [slug, *names], None if names:
                company, impact = measure(lambda: on_companies.assign(slug, find_sources(names), options["by"]))
            case verb, _, _:
                raise Refusal(f"Write `ladder company {verb} {USAGE[verb]}`.")
        line = f"{company.name} ({company.slug}) has {counted(company.sources.count(), 'source')}."
        self.report({"slug": company.slug, "name": company.name}, [line, in_words(impact)])
