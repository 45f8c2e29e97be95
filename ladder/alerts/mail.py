"""The operator's mail server, and the e-mails that go through it."""

import re
import smtplib
import ssl
from contextlib import suppress
from email.headerregistry import Address
from email.utils import make_msgid, parseaddr
from functools import partial
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ValidationError
from django.core.mail import EmailMultiAlternatives, get_connection
from django.core.validators import validate_email
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse

from api.models import SiteSettings
from api.site_settings import site_settings
from ladder.alerts import searches, targets
from ladder.alerts.messages import TIMEOUT_SECONDS, Digest, MailServerDown, Message, Undelivered, cut, marked
from ladder.alerts.models import HEALTHY, UNCONFIRMED_FOR, MailServer, Subscription
from scans.gateway.transport import failed_reply
from sources.errors import Refusal

PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
EXAMPLE = "smtp://USER:PASSWORD@mail.example.edu:587"
# No quotes, comments or routes, with which one mailbox could be written in endless ways.
PLAIN_ADDRESS = re.compile(r"[A-Za-z0-9'+_=&][A-Za-z0-9.'+_=&-]{0,63}@[A-Za-z0-9.-]+")
LONGEST_ADDRESS = 254
LONGEST_LINE = 998


class Letter(EmailMultiAlternatives):
    def message(self) -> Any:
        """Some mail programs do not find a List-Unsubscribe address that has been folded onto a line of its own."""
        message = super().message()
        message.policy = message.policy.clone(max_line_length=LONGEST_LINE)
        return message


def checked_address(typed: str) -> str:
    name, _, domain = typed.strip()[: LONGEST_ADDRESS + 1].rpartition("@")
    try:
        address = f"{name}@{domain.encode('idna').decode().lower()}"
        validate_email(address)
    except (UnicodeError, ValidationError):
        address = ""
    if not PLAIN_ADDRESS.fullmatch(address) or max(len(address), len(typed.strip())) > LONGEST_ADDRESS:
        raise Refusal("That is not an e-mail address. Write one like name@example.edu.")
    return address


def server() -> MailServer | None:
    return MailServer.objects.first()


def required_server() -> MailServer:
    if found := server():
        return found
    raise Refusal("No mail server has been set.", command=f"mail set {EXAMPLE} --from ADDRESS")


@transaction.atomic
def set_server(url: str, sender: str) -> MailServer:
    """Students that the last server refused are tried again, since the fault may have been the server's."""
    parts = targets.parts_of(url.strip())
    if parts is None or parts.scheme not in PORTS or parts.path.strip("/") or parts.query or parts.fragment:
        raise Refusal(
            f"Write the mail server like {EXAMPLE}, or begin with smtps:// for port 465."
            " In a password, write / as %2F, ? as %3F and # as %23."
        )
    stored = MailServer(url=url.strip(), sender=checked_address(parseaddr(sender)[1]))
    stored.save()
    Subscription.objects.of_students().filter(failures__gt=0).update(**HEALTHY, paused_at=None)
    return stored


def switch_off() -> None:
    """Subscriptions stay, and their links still unsubscribe."""
    required_server().delete()


def masked_server(stored: MailServer) -> str:
    parts = urlsplit(stored.url)
    login = "…@" if parts.username else ""
    return f"{parts.scheme}://{login}{parts.hostname}:{parts.port or PORTS[parts.scheme]}"


def message_for(digest: Digest) -> Message:
    subscription = digest.subscription
    unsubscribe_url = digest.origin + reverse("unsubscribe", args=[subscription.key])
    context = {
        "heading": digest.heading,
        "search": searches.in_words(subscription.search),
        "jobs": [digest.describe(job) for job in digest.jobs],
        "more": len(digest.job_ids) - len(digest.jobs),
        "search_url": digest.search_url,
        "unsubscribe_url": unsubscribe_url,
    }
    letter = compose(subscription.target, f"{digest.heading} on {digest.site.name}", "digest", digest.site, context)
    letter.extra_headers["List-Unsubscribe"] = f"<{unsubscribe_url}>"
    letter.extra_headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return Message(str(letter.body), digest.job_ids, partial(send, letter))


def invitation(digest: Digest) -> Message:
    """Anyone can have this sent to anyone, so it holds nothing that they typed. Its link shows the search."""
    context = {
        "confirm_url": digest.origin + reverse("confirm", args=[digest.subscription.key]),
        "days": UNCONFIRMED_FOR.days,
    }
    subject = marked(f"Confirm your job alert on {digest.site.name}")
    letter = compose(digest.subscription.target, subject, "invitation", digest.site, context)
    return Message(str(letter.body), [], partial(send, letter))


def send_test(address: str) -> None:
    site = site_settings()
    try:
        send(compose(checked_address(address), f"Test message from {site.name}", "test", site, {}))
    except Undelivered as failure:
        raise Refusal(f"The test message was not sent. {failure}") from None
    MailServer.objects.update(**HEALTHY)


def compose(
    to: str, subject: str, template: str, site: SiteSettings, context: dict[str, object]
) -> EmailMultiAlternatives:
    stored = required_server()
    context = {"site": site, **context}
    letter = Letter(
        cut(subject, 200),
        render_to_string(f"alerts/mail/{template}.txt", context),
        str(Address(cut(site.name, 60), addr_spec=stored.sender)),
        [to],
        connection=connection_to(urlsplit(stored.url)),
        reply_to=[site.contact_email] if site.contact_email else None,
        headers={"Message-ID": make_msgid(domain=stored.sender.partition("@")[2]), "Auto-Submitted": "auto-generated"},
    )
    letter.attach_alternative(render_to_string(f"alerts/mail/{template}.html", context), "text/html")
    return letter


def connection_to(parts: SplitResult) -> object:
    return get_connection(
        "django.core.mail.backends.smtp.EmailBackend",
        host=parts.hostname,
        port=parts.port or PORTS[parts.scheme],
        username=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        use_tls=parts.scheme == "smtp" and not targets.is_on_this_machine(parts),
        use_ssl=parts.scheme == "smtps",
        timeout=TIMEOUT_SECONDS,
    )


def send(letter: EmailMultiAlternatives) -> None:
    """A server's own words can quote the address or the login, so only its code is kept."""
    connection = letter.get_connection()
    try:
        connection.open()
        letter.send()
    except smtplib.SMTPRecipientsRefused as refusal:
        [(code, _)] = refusal.recipients.values()
        raise Undelivered(f"The mail server refused the address ({code}).") from None
    except smtplib.SMTPDataError as refusal:
        raise Undelivered(f"The mail server refused the message ({refusal.smtp_code}).") from None
    except (OSError, UnicodeError) as error:
        raise MailServerDown(server_trouble(error)) from None
    finally:
        with suppress(OSError):  # A message that the server has taken is sent, however the talk ends.
            connection.close()


def server_trouble(error: Exception) -> str:
    match error:
        case smtplib.SMTPAuthenticationError() | UnicodeError():
            return "The mail server refused the user name or password."
        case smtplib.SMTPSenderRefused(smtp_code=code):
            return f"The mail server refused the sender's address, or wants a login ({code})."
        case smtplib.SMTPResponseException(smtp_code=code):
            return f"The mail server answered {code}."
        case smtplib.SMTPNotSupportedError():
            return "The mail server does not offer encryption, or takes no login."
        case ssl.SSLError():
            return "No secure connection could be made. Check the mail server's port and certificate."
    return f"The mail server could not be reached. {failed_reply(error).error}"
