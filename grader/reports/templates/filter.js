// The view of a class is kept in the address, as in #show=late&mistake=no-discount&sort=-score.
// So it survives Back, can be linked to, and goes along to each student's page.
const FILTERS = ["show", "part", "mistake", "flag", "regrade"];
// Letters that Unicode does not write as a plain letter with an accent.
const PLAIN = JSON.parse(document.querySelector("main").dataset.letters);
const collator = new Intl.Collator(undefined, { numeric: true });

const currentView = () => new URLSearchParams(location.hash.slice(1));

function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  return bare.replace(/[^\0-~]/g, (letter) => PLAIN[letter] ?? letter);
}

const PUNCTUATION = /[^\p{L}\p{N}\s]|\p{Lm}(?<=[ʹ-˿])/gu;

// "O'Brien" is looked for as "obrien", and only if nobody has that, as "o" and "brien".
function found(rows, query) {
  const search = (glue) => {
    const words = folded(query).replaceAll(",", " ").replace(PUNCTUATION, glue).split(/\s+/);
    return rows.filter((row) => {
      row.folded ??= folded(row.text).replace(PUNCTUATION, "");
      return words.every((word) => row.folded.includes(word));
    });
  };
  if (!query.trim()) return rows;
  const whole = search("");
  return whole.length ? whole : search(" ");
}

function matching(rows, view) {
  const tags = FILTERS.flatMap((name) => view.getAll(name).map((value) => `${name}=${value}`));
  const searched = found(rows, view.get("q") ?? "");
  return new Set(searched.filter((row) => tags.every((tag) => row.tags.includes(tag))));
}

// Rows come sorted by name. Those with nothing to sort by stay last, either way.
function sorted(rows, view) {
  const [, minus, key] = /^(-?)(name|id|score|time)$/.exec(view.get("sort")) ?? [];
  if (!key || key === "name") return minus ? [...rows].reverse() : rows;
  const known = (row) => row[key] !== null && row[key] !== "";
  const compare = key === "id" ? (a, b) => collator.compare(a.id, b.id) : (a, b) => a[key] - b[key];
  const ordered = rows.filter(known).sort((a, b) => (minus ? -1 : 1) * compare(a, b));
  return [...ordered, ...rows.filter((row) => !known(row))];
}

function goTo(section) {
  section.scrollIntoView();
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

// A link marked `data-view` takes the view along. One to a place on this page leaves it alone.
for (const type of ["pointerover", "focusin", "click"]) {
  addEventListener(type, (event) => {
    const link = event.target.closest?.("a");
    if (link && "view" in link.dataset) link.href = link.href.split("#")[0] + location.hash;
    if (link && "jump" in link.dataset && type === "click") {
      event.preventDefault();
      goTo(document.getElementById(link.hash.slice(1)));
    }
  });
}

function onKey(key, act) {
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input[type=search], select");
    if (event.key !== key || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}
