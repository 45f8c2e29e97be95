"""Tasks and decisions are stored as JSON, which older installations hold too. These pin its shape."""

import json

from identity.models import Move
from ladder.answers import decide


def shape_of(value):
    """The JSON with each number, string and list replaced by the name of its type."""
    value = json.loads(json.dumps(value))
    return {key: shape_of(item) for key, item in value.items()} if isinstance(value, dict) else type(value).__name__


def test_evidence_and_effects_keep_their_stored_shape(tasks):
    def effect_of(kind, action, **options):
        effect = decide.resolve(tasks[kind].pk, action, by="tester", **options).decision.effect
        assert decide.undo(tasks[kind].pk, by="tester").decision.effect == {}
        return shape_of(effect)

    assert {kind: shape_of(task.evidence) for kind, task in tasks.items()} == {
        "mass_expiry_suspected": {"held": "list"},
        "scan_quarantined": {"reason": "str", "postings": "int"},
        "duplicate_suspected": {"occurrences": "list"},
        "source_unreachable": {"sources": "list"},
        "vendor_incident": {"incident": "int"},
    }
    assert effect_of("mass_expiry_suspected", "keep") == {"hold": "int", "kept_before": "list"}
    assert effect_of("mass_expiry_suspected", "confirm") == {"expired": "list"}
    assert effect_of("duplicate_suspected", "merge") == {"act": "str"}
    assert effect_of("source_unreachable", "keep") == {"sources": "list"}
    assert effect_of("source_unreachable", "move", to="https://jobs.lever.co/elsewhere") == {"move": "int"}
    assert Move.objects.get().before == {"held": [], "status": "active", "new_status": "retired", "redirected": []}
    assert effect_of("scan_quarantined", "accept") == {
        "act": "str",
        "scan": {
            "quarantined_scan": "int",
            "scan": "int",
            "employer_before": "str",
            "closed": "list",
            "opened": "list",
            "undescribed": "list",
            "successors": "list",
            "held_before": "list",
            "last_success_before": "str",
        },
    }
