from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.utils import timezone

from ladder.actions.on_sources import decide_policy
from ladder.impact.measuring import measure
from ladder.impact.wording import in_words
from ladder.management.base import LadderCommand, add_signer, how_to_approve, long_text
from sources import policy
from sources.adapters import SOURCE_ADAPTERS
from sources.errors import Refusal
from sources.models import Source
from sources.plurals import counted
from sources.private_boards import waiting_for_own_decision
from sources.registry import find_sources


class Command(LadderCommand):
    help = "Record who allowed fetching and publishing a source, why, and until when."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=["approve", *policy.RULES], help="`exempt` is from robots.txt")
        parser.add_argument("sources", nargs="*", metavar="SOURCE")
        parser.add_argument("--vendor", choices=list(SOURCE_ADAPTERS), help="every source of this vendor")
        parser.add_argument("--all", action="store_true", help="every source")
        parser.add_argument("--reason", required=True, type=long_text, metavar="TEXT", help="the evidence")
        parser.add_argument("--days", type=int, default=policy.TERM.days, help="until it lapses (default: 365)")
        parser.add_argument("--no-publish", action="store_true", help="approve fetching alone")
        parser.add_argument("--no-descriptions", action="store_true", help="approve without descriptions")
        parser.add_argument("--no-apply", action="store_true", help="approve without the apply hand-off")
        add_signer(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["days"] <= policy.LONGEST_TERM.days:
            raise Refusal(f"--days takes 1 to {policy.LONGEST_TERM.days}.")
        rule = choose_rule(options)
        chosen = choose_sources(options)
        approves_in_bulk = options["verb"] == "approve" and not options["sources"]
        waiting = waiting_for_own_decision(chosen) if approves_in_bulk else {}
        sources = {source.pk: source.name for source in chosen if source.pk not in waiting}
        signing = policy.Signing(options["by"], options["reason"], timezone.now(), timedelta(options["days"]))
        recorded, impact = measure(lambda: decide_policy(list(sources), rule, signing))
        decisions = [
            {
                "source": sources[one.source_id],
                "kind": one.kind,
                "allowed": one.allowed,
                "expires_at": one.expires_at,
            }
            for one in recorded
        ]
        decided = len({one.source_id for one in recorded})
        lines = [f"Recorded {counted(len(recorded), 'decision')} for {counted(decided, 'source')}."]
        if decided < len(sources):
            lines.append(f"{counted(len(sources) - decided, 'source')} had no permission to {options['verb']}.")
        lines.append(in_words(impact))
        left_out = [source.name for source in chosen if source.pk in waiting]
        lines += [how_to_approve(source, waiting[source.pk]) for source in chosen if source.pk in waiting]
        self.report({"decisions": decisions, "awaiting_decision": left_out}, lines)


def choose_rule(options: dict[str, Any]) -> policy.Rule:
    if options["verb"] == "approve":
        return policy.approve(
            policy.grant(*(not options[f"no_{part}"] for part in ("publish", "descriptions", "apply")))
        )
    if options["no_publish"] or options["no_descriptions"] or options["no_apply"]:
        raise Refusal("--no-publish, --no-descriptions and --no-apply go with `policy approve`.")
    return policy.RULES[options["verb"]]


def choose_sources(options: dict[str, Any]) -> list[Source]:
    if [bool(options["sources"]), bool(options["vendor"]), options["all"]].count(True) != 1:
        raise Refusal("Name the sources, or give --vendor, or give --all.")
    everything = Source.objects.filter(vendor=options["vendor"]) if options["vendor"] else Source.objects.all()
    sources = (
        find_sources(options["sources"]) if options["sources"] else list(everything.only("vendor", "token", "host"))
    )
    if not sources:
        raise Refusal("There is no such source yet. Add one with `ladder add_source URL`.")
    return sources
