import factory
from django.contrib.auth.models import User

from ladder.accounts import role_group


class StaffFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User
        skip_postgeneration_save = True

    username = factory.Sequence(lambda number: f"staff{number}")
    is_staff = True

    @factory.post_generation
    def role(self, create, role):
        self.groups.add(role_group(role or "viewer"))
