// Points Previous and Next at the neighbours in the view that the index was left in.
function showNeighbours() {
  const view = currentView();
  const { id } = document.getElementById("steps").dataset;
  const kept = matching(window.classList, view);
  // A team is one stop. A student who has since left the filter keeps their place in its order.
  const isShown = [...kept].some((row) => row.id === id);
  const stops = new Map();
  for (const row of sorted(window.classList, view)) {
    if ((kept.has(row) || (row.id === id && !isShown)) && !stops.has(row.id)) stops.set(row.id, row);
  }
  const order = [...stops.values()];
  const here = order.findIndex((row) => row.id === id);
  for (const [name, row] of [["previous", order[here - 1]], ["next", order[here + 1]]]) {
    const link = document.getElementById(name);
    link.hidden = !row;
    if (row) link.href = `${encodeURIComponent(row.id)}.html${location.hash}`;
    if (row) link.querySelector("bdi").textContent = row.name;
  }
  const scope = kept.size < window.classList.length ? " in your filter" : "";
  document.getElementById("position").textContent = isShown ? `${here + 1} of ${order.length}${scope}` : "Not in your filter";
}

if (window.classList) {
  showNeighbours();
  addEventListener("hashchange", showNeighbours);
}
for (const [key, name] of [["p", "previous"], ["n", "next"]]) {
  onKey(key, () => document.querySelector(`#${name}:not([hidden])`)?.click());
}
