from django.urls import path

from api.guard import public
from ladder.alerts import views

urlpatterns = [
    path("", public(views.subscribe, takes_posts=True), name="subscribe"),
    path("confirm/<slug:key>/", public(views.confirm, takes_posts=True), name="confirm"),
    path("unsubscribe/<slug:key>/", public(views.unsubscribe, takes_posts=True), name="unsubscribe"),
]
