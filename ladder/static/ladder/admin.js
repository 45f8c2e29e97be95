// Keyboard shortcuts, and the preview of a move. Every page works without them, apart from that preview.
document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input[type=text], input[type=password], textarea, select");
  if (typing && event.key === "Escape") typing.blur();
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});

document.querySelector("[data-preview]")?.addEventListener("click", () => {
  location.search = new URLSearchParams({ to: document.querySelector("[name=to]").value });
});

for (const link of document.querySelectorAll("nav.places a, nav.tabs a")) {
  const isDesk = link.pathname === "/admin/";
  if (isDesk ? location.pathname === link.pathname : location.pathname.startsWith(link.pathname)) {
    link.setAttribute("aria-current", "page");
  }
}

// On a phone, a table's rows become blocks, and each cell shows its column's name.
for (const table of document.querySelectorAll("#result_list, .scroll > table:has(thead):not(.sides)")) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
  for (const row of table.tBodies[0].rows) {
    [...row.cells].forEach((cell, index) => (cell.dataset.column = names[index]));
  }
  table.classList.add("stackable");
}
