"""Staff logins, and what each role may do.

`by` is the login that asks for a change in the admin. It is None at the command line, whose user owns the database.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from axes.utils import reset as forget_failed_logins
from django.contrib.auth.models import Group, Permission, User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from sources.errors import Refusal
from sources.locks import lock_name

VIEW = "sources.view_source"
REVIEW = "reviews.resolve_reviewtask"
OPERATE = "sources.change_source"
ROLES = {"viewer": [VIEW], "reviewer": [VIEW, REVIEW], "operator": [VIEW, REVIEW, OPERATE]}
SUPERUSER = "superuser"


def role_group(role: str) -> Group:
    group, _ = Group.objects.get_or_create(name=role)
    group.permissions.set(Permission.objects.filter(codename__in=[name.partition(".")[2] for name in ROLES[role]]))
    return group


def role_of(user: User) -> str | None:
    """The widest role that it has. Django lets only staff log in, so any other login has none."""
    if not user.is_staff:
        return None
    if user.is_superuser:
        return SUPERUSER
    groups = {group.name for group in user.groups.all()}
    return next((role for role in reversed(ROLES) if role in groups), None)


def everyone() -> QuerySet[User]:
    return User.objects.prefetch_related("groups").order_by("-is_active", "username")


def operators() -> QuerySet[User]:
    """The logins that can manage the others."""
    return User.objects.filter(Q(is_superuser=True) | Q(groups__name="operator"), is_active=True, is_staff=True)


def new_password() -> str:
    return secrets.token_urlsafe(15)


@contextmanager
def lock_accounts(by: User | None) -> Iterator[None]:
    """Otherwise two operators could disable each other at once, each seeing the other as still there."""
    with transaction.atomic():
        lock_name("accounts")
        if by and not operators().filter(pk=by.pk).exists():
            raise Refusal("You are no longer an operator, so nothing was changed.")
        yield


@contextmanager
def changing(name: str, by: User | None) -> Iterator[User]:
    """Gives the login to change, and saves it. A change that would leave no operator is rolled back."""
    with lock_accounts(by):
        user = User.objects.filter(username=name).first()
        if user is None:
            raise Refusal(f"There is no login named {name!r}.", command="user list")
        if user.is_superuser and by and not operators().filter(pk=by.pk, is_superuser=True).exists():
            raise Refusal(f"{name} is a superuser, whose login only a superuser can change.")
        was_operator = operators().filter(pk=user.pk).exists()
        yield user
        user.save()
        if was_operator and not operators().exists():
            raise Refusal(f"{name} is the last operator. Make someone else an operator first.")


def add_user(name: str, role: str, password: str, by: User | None = None) -> User:
    user = User(username=name, is_staff=True)
    give_password(user, password)
    with lock_accounts(by):
        try:
            user.full_clean()
        except ValidationError as error:
            raise Refusal(f"Cannot add {name!r}. {' '.join(error.messages)}") from None
        user.save()
        user.groups.add(role_group(role))
    return user


def set_role(name: str, role: str, by: User | None = None) -> User:
    """The login gets this role's permissions, and loses any others."""
    with changing(name, by) as user:
        user.is_staff = True
        user.is_superuser = False
        user.groups.set([role_group(role)])
        user.user_permissions.clear()
    return user


def reset_password(name: str, password: str, by: User | None = None) -> User:
    """Its sessions end, because Django ties each to the password's hash."""
    with changing(name, by) as user:
        if user == by:  # If the page with the new password never arrived, the last operator would be locked out.
            raise Refusal("To replace your own password, use “Change password” at the top of the page.")
        if not user.is_active:
            raise Refusal(f"{name} is disabled. Enabling the login gives it a new password.")
        let_in(user, password)
    return user


def disable(name: str, by: User | None = None) -> User:
    """Its password goes too. Otherwise enabling it later would bring its old sessions back."""
    with changing(name, by) as user:
        if not user.is_active:
            raise Refusal(f"{name} is disabled already.")
        user.is_active = False
        user.set_unusable_password()
    return user


def enable(name: str, password: str, by: User | None = None) -> User:
    with changing(name, by) as user:
        if user.is_active:
            raise Refusal(f"{name} is not disabled.")
        user.is_active = True
        let_in(user, password)
    return user


def let_in(user: User, password: str) -> None:
    if role_of(user) is None:
        raise Refusal(f"{user.username} has no role, and could do nothing with a password. Give it a role first.")
    give_password(user, password)
    forget_failed_logins(username=user.username)


def give_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refusal(f"{user.username!r} cannot have that password. {' '.join(error.messages)}") from None
    user.set_password(password)
