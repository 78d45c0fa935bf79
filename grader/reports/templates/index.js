const table = document.getElementById("students");
const body = table.tBodies[0];
const rows = [...body.rows];
const finder = document.getElementById("finder");
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = rows.map((row) => folded(`${row.cells[0].textContent} ${row.cells[3].textContent}`));
const collator = new Intl.Collator(undefined, { numeric: true });

function search({ target }) {
  const words = folded(target.value).split(/\s+/);
  rows.forEach((row, index) => (row.hidden = !words.every((word) => texts[index].includes(word))));
  const shown = rows.filter((row) => !row.hidden).length;
  finder.querySelector("output").value = target.value ? `${shown} of ${rows.length}` : "";
}

function compare(a, b) {
  return a.dataset.key ? a.dataset.key - b.dataset.key : collator.compare(a.textContent, b.textContent);
}

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  const column = heading.cellIndex;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  body.replaceChildren();
  body.append(...[...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
}

finder.hidden = false;
finder.addEventListener("input", search);
for (const heading of table.querySelectorAll("th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}
