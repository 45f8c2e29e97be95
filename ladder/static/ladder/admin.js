// Keyboard shortcuts and other comforts. Every page works without them.
document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input[type=text], input[type=password], textarea, select");
  const endsNote = event.key === "Enter" && event.target.matches("#decide [name=note]");
  if (endsNote) event.preventDefault();
  if (endsNote || (typing && event.key === "Escape")) typing.blur();
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (isTooSoon(target)) return;
  if (target.matches("input")) target.focus();
  else target.click();
});

// The page that follows an answer has another where the first one was, which a second click or key would give unseen.
// The stylesheet keeps clicks off it for a moment. This does the same for keys, and each one starts that moment again.
function isTooSoon(button) {
  const [wait] = button.closest(".answers")?.getAnimations() ?? [];
  if (wait) wait.currentTime = 0;
  return Boolean(wait);
}

// A preview holds only for the address or the groups that it was made with.
document.addEventListener("input", (event) => {
  event.target.closest(".answers > div")?.querySelector(".forecast")?.remove();
});

// Nor does an approval's forecast hold once its boxes have changed. The server asks again if the effect differs.
document.addEventListener("change", (event) => {
  const forecast = event.target.matches("[type=checkbox]") && event.target.form?.querySelector(".for-these-boxes");
  if (forecast) forecast.textContent = "The boxes have changed. If their effect differs, it is shown before anything is approved.";
});

// The second half of a double click would replace the first one's outcome with "already closed".
const DOUBLE_CLICK_MS = 1500;
let postedAt = -Infinity;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.timeStamp - postedAt < DOUBLE_CLICK_MS) event.preventDefault();
  else postedAt = event.timeStamp;
});

// On a phone, a table's rows become blocks, and each cell shows its column's name.
for (const table of document.querySelectorAll("#result_list, .scroll > table:has(thead):not(.sides)")) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
  for (const row of table.tBodies[0].rows) {
    [...row.cells].forEach((cell, index) => (cell.dataset.column = names[index]));
  }
  table.classList.add("stackable");
}
