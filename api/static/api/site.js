// The search page works without this. With it, a change of filter updates the page in place.
document.documentElement.classList.add("has-script");

const form = document.getElementById("search");
const filters = document.getElementById("filters");
const TYPING_PAUSE_MS = 200;
let shown = location.search;
let loading;
let typing;

// Keep the address short: leave out empty fields, and those that only qualify an empty one.
form.addEventListener("formdata", ({ formData }) => {
  const idle = formData.get("min_pay") ? [] : ["currency", "pay_period"];
  for (const name of new Set(formData.keys())) {
    if (idle.includes(name) || !formData.getAll(name).some(Boolean)) formData.delete(name);
  }
});

async function show(address) {
  loading?.abort();
  loading = new AbortController();
  try {
    const response = await fetch(address, { signal: loading.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("results")) throw new Error("This is no search page.");
    history.pushState(null, "", address);
    shown = location.search;
    holdingStill(() => takeOver(page));
  } catch (error) {
    // The browser then shows whatever went wrong.
    if (error.name !== "AbortError") location.assign(address);
  }
}

function takeOver(page) {
  for (const list of document.querySelectorAll("details[id][open]")) {
    page.getElementById(list.id)?.setAttribute("open", "");
  }
  for (const part of document.querySelectorAll("[data-changes]")) {
    part.innerHTML = page.getElementById(part.id).innerHTML;
  }
  document.title = page.title;
  document.getElementById("alternate").href = page.getElementById("alternate").href;
  document.getElementById("news").textContent = document.getElementById("count").textContent;
}

// The control that was last used keeps its focus and its place on the screen, even if the lists above it change.
let lastUsed;
function holdingStill(change) {
  const top = lastUsed.getBoundingClientRect().top;
  change();
  const same = lastUsed.id && document.getElementById(lastUsed.id);
  (same || document.getElementById("results")).focus({ preventScroll: true });
  if (same) {
    const scrolled = filters.matches(":popover-open") ? filters : window;
    scrolled.scrollBy(0, same.getBoundingClientRect().top - top);
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.form !== form || !target.matches("select, [type=checkbox], [type=radio]")) return;
  // These mean nothing until their amount or place has been typed.
  const needed = { currency: "min_pay", pay_period: "min_pay", within_km: "near" }[target.name];
  if (needed && !form.elements[needed].value) return;
  lastUsed = target;
  show(`${form.action}?${new URLSearchParams(new FormData(form))}`);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    lastUsed = link;
    show(link.href);
  }
  const button = event.target.closest("[data-copies]");
  if (button) copy(document.getElementById(button.dataset.copies), button);
});

async function copy(field, button) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // Only a page that is served over https may write to the clipboard.
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.places) return;
  clearTimeout(typing);
  if (target.value.trim().length > 1) typing = setTimeout(suggestPlaces, TYPING_PAUSE_MS, target);
});

async function suggestPlaces(field) {
  const typed = field.value;
  const response = await fetch(`${field.dataset.places}?${new URLSearchParams({ q: typed })}`);
  if (!response.ok) return;
  const { results } = await response.json();
  if (field.value === typed) field.list?.replaceChildren(...results.map((place) => new Option(place.label)));
}

addEventListener("popstate", () => {
  if (location.search !== shown) location.reload();
});

// Back can bring a page from memory, with what was typed to leave it.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  form.reset();
  if (filters.matches(":popover-open")) filters.hidePopover();
});
