"""Staff logins, and what each role may do."""

from django.contrib.auth.models import Group, Permission, User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from sources.errors import Refusal

VIEW = "sources.view_source"
REVIEW = "reviews.resolve_reviewtask"
OPERATE = "sources.change_source"
ROLES = {"viewer": [VIEW], "reviewer": [VIEW, REVIEW], "operator": [VIEW, REVIEW, OPERATE]}


def role_group(role: str) -> Group:
    group, _ = Group.objects.get_or_create(name=role)
    group.permissions.set(Permission.objects.filter(codename__in=[name.partition(".")[2] for name in ROLES[role]]))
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
