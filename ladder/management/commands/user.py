from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from ladder import accounts
from ladder.management.base import LadderCommand, short_text, table
from ladder.management.passwords import add_password_option, choose_password
from sources.errors import Refusal

USAGE = {"list": "", "role": f"NAME {'|'.join(accounts.ROLES)}", "reset": "NAME", "disable": "NAME", "enable": "NAME"}


class Command(LadderCommand):
    help = "Manage staff logins: " + "; ".join(f"{verb} {words}".strip() for verb, words in USAGE.items()) + "."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=list(USAGE), help="`reset` and `enable` give the login a new password")
        parser.add_argument("words", nargs="*", type=short_text, metavar="ARGUMENT")
        add_password_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        match options["verb"], options["words"]:
            case "list", []:
                self.list_users()
            case "role", [name, role] if role in accounts.ROLES:
                self.report(described(accounts.set_role(name, role)), [f"{name} now has the role {role}."])
            case "disable", [name]:
                self.report(described(accounts.disable(name)), [f"{name} is disabled, and is logged out everywhere."])
            case "reset" | "enable" as verb, [name]:
                password = choose_password(options)
                change = accounts.enable if verb == "enable" else accounts.reset_password
                user = change(name, password.value)
                lines = [f"{name} can log in with the new password, and is logged out everywhere.", *password.lines()]
                self.report(described(user) | {"password": password.shown}, lines)
            case verb, _:
                raise Refusal(f"Write `{f'ladder user {verb} {USAGE[verb]}'.strip()}`.")

    def list_users(self) -> None:
        users = [described(user) for user in accounts.everyone()]
        rows = ([one["user"], one["role"] or "none", "enabled" if one["enabled"] else "disabled"] for one in users)
        self.report({"users": users}, table(["name", "role", "state"], rows))


def described(user: User) -> dict[str, Any]:
    return {"user": user.username, "role": accounts.role_of(user), "enabled": user.is_active}
