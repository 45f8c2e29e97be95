"""Targets as people paste them. Nothing is sent."""

import pytest
from django.core.management import CommandError, call_command

from ladder.alerts import chat


@pytest.mark.parametrize("start", ["discord.com/api", "ptb.discord.com/api", "canary.discordapp.com/api/v10"])
def test_each_form_of_a_discord_webhook_leads_to_its_thread(start):
    service = chat.service_at(f"https://{start}/webhooks/1234567890/zqsecret?thread_id=55")

    assert service.webhook_token == "zqsecret"
    assert service.thread_id == "55"


@pytest.mark.parametrize(
    "words", [["mail", "smtp://me:zq'zq@localhost"], ["alert", "add", "a", "--url=https://localhost/zq"]]
)
def test_a_misplaced_address_is_not_quoted(words):
    with pytest.raises(CommandError, match="://…") as error:
        call_command(*words)

    assert "zq" not in str(error.value)
