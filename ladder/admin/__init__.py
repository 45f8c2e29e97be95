"""The staff's side of Ladder. Evidence is read-only here: every change goes through a named function."""

from django.contrib.admin import AdminSite
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User

from jobs.models import Job
from ladder.admin.jobs import JobAdmin
from ladder.admin.scans import ScanAdmin
from ladder.admin.sources import PolicyDecisionAdmin, SourceAdmin
from ladder.admin.tasks import ReviewTaskAdmin
from ladder.reviews.models import ReviewTask
from scans.models import Scan
from sources.models import PolicyDecision, Source


class LadderSite(AdminSite):
    site_header = site_title = "Ladder"
    index_title = "Review desk"


site = LadderSite()
site.disable_action("delete_selected")
site.register(ReviewTask, ReviewTaskAdmin)
site.register(Source, SourceAdmin)
site.register(PolicyDecision, PolicyDecisionAdmin)
site.register(Scan, ScanAdmin)
site.register(Job, JobAdmin)
site.register(User, UserAdmin)
