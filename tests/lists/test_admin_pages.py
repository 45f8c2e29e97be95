from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from sources.models import JobList, ListChange, ListedJob, Source
from tests.admin.conftest import MARKUP, logged_in
from tests.lists.conftest import LIST_URL, listing, serve

JOBS = "/admin/sources/listedjob/"
LISTS = "/admin/sources/joblist/"
DETAILS = {"company": "Acme", "title": f"Intern {MARKUP}", "url": "https://acme.example/1", "approval": "Asked."}


def test_a_reviewer_adds_and_edits_but_only_an_operator_approves(rig):
    reviewer = logged_in("reviewer")
    assert logged_in("viewer").post(f"{JOBS}add/", DETAILS).status_code == 403
    assert reviewer.get(f"{LISTS}add/").status_code == 403
    assert reviewer.get(f"{LISTS}import/").status_code == 403

    page = reviewer.post(f"{JOBS}add/", DETAILS, follow=True).text
    assert "not published until an operator approves" in page
    assert MARKUP not in page
    assert rig.titles() == []

    job = ListedJob.objects.get()
    logged_in("operator").post(f"{JOBS}{job.pk}/edit/", DETAILS | {"title": "Data Intern"})
    assert rig.titles() == ["Data Intern"]

    assert "will leave the public site" in reviewer.post(f"{JOBS}{job.pk}/decide/", {"action": "remove"}).text
    reviewer.post(f"{JOBS}{job.pk}/decide/", {"action": "remove", "confirmed": 1})
    assert rig.titles() == []
    reviewer.post(f"{JOBS}{job.pk}/decide/", {"change": ListChange.objects.latest("pk").pk, "confirmed": 1})
    assert rig.titles() == ["Data Intern"]
    for page in ("scans/scan", "jobs/job", f"jobs/job/{rig.jobs()[0]['id']}/change", "sources/joblist"):
        assert reviewer.get(f"/admin/{page}/").status_code == 200
    assert reviewer.get(reverse("admin:vendors")).status_code == 200
    source_page = reviewer.get(f"/admin/sources/source/{job.source_id}/change/")
    assert reviewer.get(source_page.context["step"].url).context["cl"].result_count == 1
    assert reviewer.get(f"/admin/scans/scan/{job.source.scans.first().pk}/change/").status_code == 200


def test_an_upload_is_previewed_and_then_imported(rig):
    operator = logged_in("operator")
    file = SimpleUploadedFile(
        "Fair.csv", b"Company,Role,Link,Deadline\nA,Intern,a.example/1,2027-02-01\nB,,b.example,\n"
    )

    preview = operator.post(f"{LISTS}import/", {"file": file, "url_column": "url", "approval": "Ours."})
    assert "It needs a title." in preview.text
    assert not Source.objects.exists()

    done = operator.post(f"{LISTS}import/", {"previewed": preview.context["previewed"]}, follow=True)
    assert "1 added, 1 unreadable" in done.text
    assert [job["deadline"] for job in rig.jobs()] == ["2027-02-01"]


def test_the_empty_desk_leads_to_following_a_list(rig):
    operator = logged_in("operator")
    desk = operator.get("/admin/").text
    assert "SimplifyJobs" in desk
    assert "Read a list’s terms" in desk
    serve(rig, [listing(1)])

    page = operator.post(f"{LISTS}add/", {"url": LIST_URL, "rows": "Its licence allows it."}, follow=True)
    assert "1 early-career job appeared" in page.text

    serve(rig, "", status=404)
    decide = f"{LISTS}{JobList.objects.get().pk}/decide/"
    assert "HTTP 404" in operator.post(decide, {"action": "read"}, follow=True).text
    rig.wait(days=4)
    assert "cannot be read" in operator.get("/admin/").text
    operator.post(decide, {"action": "remove", "confirmed": 1})
    assert rig.titles() == []
