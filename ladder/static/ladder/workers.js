// The box that selects every row on django-rq's pages.
document.getElementById("action-toggle")?.addEventListener("change", (event) => {
  for (const box of document.querySelectorAll("input.action-select")) box.checked = event.target.checked;
});
