"""The staff's side of Ladder. Evidence is read-only here: every change goes through a named function."""

from django.contrib.auth.models import User

from api.models import ClickCount, SiteSettings
from identity.models import IdentityDecision
from jobs.models import Job, Override, SearchDocument
from ladder.admin.alerts import AlertAdmin, DeliveryAdmin
from ladder.admin.clicks import ClickCountAdmin
from ladder.admin.companies import CompanyAdmin
from ladder.admin.exports import ExportAdmin
from ladder.admin.jobs import JobAdmin, NewJobAdmin
from ladder.admin.listed_jobs import ListedJobAdmin
from ladder.admin.lists import JobListAdmin
from ladder.admin.log import IdentityDecisionAdmin, OverrideAdmin, PolicyDecisionAdmin, ReviewDecisionAdmin
from ladder.admin.own_site import SiteSettingsAdmin
from ladder.admin.people import PeopleAdmin
from ladder.admin.scans import ScanAdmin
from ladder.admin.silent import SilentSourceAdmin
from ladder.admin.site import LadderSite
from ladder.admin.sources import SourceAdmin
from ladder.admin.tasks import ReviewTaskAdmin
from ladder.alerts.models import Delivery, Subscription
from ladder.models import NewJob, SilentSource
from ladder.reviews.models import ReviewDecision, ReviewTask
from scans.models import Scan
from sources.models import Company, JobList, ListedJob, PolicyDecision, Source

desk = LadderSite()
desk.disable_action("delete_selected")
desk.register(ReviewTask, ReviewTaskAdmin)
desk.register(ReviewDecision, ReviewDecisionAdmin)
desk.register(Source, SourceAdmin)
desk.register(JobList, JobListAdmin)
desk.register(ListedJob, ListedJobAdmin)
desk.register(Company, CompanyAdmin)
desk.register(SilentSource, SilentSourceAdmin)
desk.register(PolicyDecision, PolicyDecisionAdmin)
desk.register(Scan, ScanAdmin)
desk.register(Job, JobAdmin)
desk.register(NewJob, NewJobAdmin)
desk.register(IdentityDecision, IdentityDecisionAdmin)
desk.register(Override, OverrideAdmin)
desk.register(SiteSettings, SiteSettingsAdmin)
desk.register(ClickCount, ClickCountAdmin)
desk.register(SearchDocument, ExportAdmin)
desk.register(Subscription, AlertAdmin)
desk.register(Delivery, DeliveryAdmin)
desk.register(User, PeopleAdmin)
