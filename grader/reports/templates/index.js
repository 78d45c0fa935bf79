const table = document.getElementById("class");
const form = document.getElementById("filters");
const rows = JSON.parse(document.getElementById("class-list").textContent);
[...table.tBodies[0].rows].forEach((element, index) => (rows[index].element = element));
let shownOrder = "";

function showControls(view) {
  for (const control of form.elements) {
    const wanted = view.get(control.name) ?? "";
    if (control.type === "checkbox") control.checked = view.has(control.name) && view.getAll(control.name).includes(control.value);
    else if (control.name && control.value !== wanted) control.value = wanted;
  }
  const order = view.get("sort") ?? "name";
  for (const heading of table.querySelectorAll("th[data-sort]")) {
    const directions = { [heading.dataset.sort]: "ascending", [`-${heading.dataset.sort}`]: "descending" };
    heading.setAttribute("aria-sort", directions[order] ?? "none");
  }
}

function show() {
  const view = currentView();
  const kept = matching(rows, view);
  showControls(view);
  for (const row of rows) if (row.element.hidden === kept.has(row)) row.element.hidden = !kept.has(row);
  if (shownOrder !== (view.get("sort") ?? "")) {
    shownOrder = view.get("sort") ?? "";
    table.tBodies[0].replaceChildren();
    table.tBodies[0].append(...sorted(rows, view).map((row) => row.element));
  }
  form.querySelector("output").value = `${kept.size} of ${rows.length}`;
  document.getElementById("nobody").hidden = kept.size > 0;
}

function choose(view) {
  history.replaceState(null, "", `#${view}`);
  show();
}

function chosen(order = currentView().get("sort")) {
  return new URLSearchParams([...new FormData(form), ["sort", order]].filter(([, value]) => value));
}

function follow() {
  show();
  if (location.hash.includes("=")) goTo(document.getElementById("students"));
}

for (const heading of table.querySelectorAll("th[data-sort]")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    choose(chosen((heading.getAttribute("aria-sort") === "ascending" ? "-" : "") + heading.dataset.sort));
  });
}
form.hidden = false;
form.addEventListener("input", () => choose(chosen()));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  choose("");
});
addEventListener("hashchange", follow);
// A browser may refill the form by itself after Back, so the address has the last word.
addEventListener("pageshow", show);
addEventListener("click", ({ target }) => {
  if (location.hash && target.closest("a:not([data-view])")?.hash === location.hash) follow();
});
onKey("/", () => form.elements.q.focus());
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") follow();
else show();
