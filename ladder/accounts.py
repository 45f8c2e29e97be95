"""Staff logins, and what each role may do."""

from django.contrib.auth.models import Group, Permission, User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from sources.errors import Refusal

VIEW = Q(content_type__app_label__in=["sources", "scans", "jobs", "reviews"], codename__startswith="view_")
REVIEW = VIEW | Q(codename="resolve_reviewtask")
ROLES = {"viewer": VIEW, "reviewer": REVIEW, "operator": REVIEW | Q(codename="change_source")}


def role_group(role: str) -> Group:
    group, _ = Group.objects.get_or_create(name=role)
    group.permissions.set(Permission.objects.filter(ROLES[role]))
    return group


@transaction.atomic
def add_user(name: str, role: str, password: str) -> User:
    user = User(username=name, is_staff=True)
    user.set_password(password)
    try:
        user.full_clean()
        validate_password(password, user)
    except ValidationError as error:
        raise Refusal(f"Cannot add {name!r}. {' '.join(error.messages)}") from None
    user.save()
    user.groups.add(role_group(role))
    return user
