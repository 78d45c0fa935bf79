// Replaces the table in each `.slider` with controls that step through the training.
{
  const SIDES = { up: [0, -3.4], right: [2.7, 0], down: [0, 3.4], left: [-2.7, 0] };
  const CORNERS = { up: "l-5-5h10z", right: "l5-5v10z", down: "l5 5h-10z", left: "l-5 5v-10z" };
  const SQUARE = "m-5-5h10v10h-10z";
  const CELL_STYLES = { "#": "wall", G: "goal", D: "danger", C: "danger" };

  const add = (parent, tag, attributes = {}, text = "") => {
    const inPicture = tag === "svg" || parent instanceof SVGElement;
    const space = inPicture ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
    const element = parent.appendChild(document.createElementNS(space, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  };
  const rounded = (value, digits) => String(Number(value.toPrecision(digits)));
  const brief = (value) => (Math.abs(value) < 10 ? String(Number(value.toFixed(2))) : rounded(value, 3));
  const margin = (run) => Math.max(3, 0.55 * run.layout[0].length);
  const place = (run, state) => `row ${run.cells[state][0]}, column ${run.cells[state][1]}`;

  // The right table and the student's, after so many of the steps.
  function tablesAfter(run, count) {
    const blank = () => run.cells.map(() => Array(run.columns).fill(run.initial));
    const right = blank(), theirs = blank();
    const apply = (table, changes) => changes.forEach(([s, a, value]) => (table[s][a] = Number(value)));
    for (const step of [[0, 0, 0, 0, 0, run.right, run.theirs], ...run.steps.slice(0, count)]) {
      apply(right, step[5]);
      apply(theirs, step[6] ?? step[5]);
    }
    return { right, theirs };
  }

  // Before the first wrong step, any difference is rounding.
  const differs = (run, number, a, b) =>
    run.wrong !== null && number >= run.wrong && !(Math.abs(a - b) <= 1e-6 * Math.abs(b));

  function drawMaze(svg, run) {
    svg.replaceChildren();
    const tick = (x, y, n) => add(svg, "text", { class: "ticks", x, y, "font-size": margin(run) / 1.6 }, n);
    [...run.layout[0]].forEach((_, column) => tick(10 * column + 5, -margin(run) / 2, column));
    run.layout.forEach((_, row) => tick(-margin(run) / 2, 10 * row + 5, row));
    run.layout.forEach((line, row) =>
      [...line].forEach((symbol, column) => {
        const [x, y] = [10 * column + 5, 10 * row + 5];
        add(svg, "path", { class: CELL_STYLES[symbol] ?? "floor", d: `M${x} ${y}${SQUARE}` });
        add(svg, "path", { class: "lines", d: `M${x} ${y}${SQUARE}` });
        if ("SGDC".includes(symbol)) add(svg, "text", { class: "letters", x: x - 3.6, y: y - 3.5, "font-size": 2.2 }, symbol);
      }),
    );
  }

  function drawValues(svg, run, table, isWrong, largest) {
    const bySide = run.columns > 1 && run.actions.every((name) => name in SIDES);
    const legible = run.layout[0].length <= (bySide ? 4 : 7);
    run.cells.forEach(([row, column], state) => {
      const [x, y] = [10 * column + 5, 10 * row + 5];
      if (row < 0) return; // A state that is in no cell.
      const entries = bySide ? table[state] : [Math.max(...table[state])];
      entries.forEach((value, a) => {
        const wrong = bySide ? isWrong(state, a) : table[state].some((_, one) => isWrong(state, one));
        if (!wrong && "GDC".includes(run.layout[row][column])) return;
        const d = `M${x} ${y}${bySide ? CORNERS[run.actions[a]] : SQUARE}`;
        const opacity = wrong ? 1 : Math.min(0.5, (0.5 * Math.abs(value)) / largest) || 0;
        add(svg, "path", { class: wrong ? "wrong" : "heat", d, opacity });
        add(svg, "path", { class: "lines", d });
        const [right, down] = bySide ? SIDES[run.actions[a]] : [0, 0];
        if (legible) add(svg, "text", { x: x + right, y: y + down, "font-size": bySide ? 1.45 : 2.8 }, brief(value));
      });
    });
  }

  function describe(run, number, step) {
    if (!step) return number ? `After the first ${number} updates.` : "Before the first step.";
    const [[episode, nth, planned], state, action, reward, next] = step;
    return `${planned ? "A planned update after step" : "Step"} ${nth} of episode ${episode}: ${run.actions[action]} from ${place(run, state)}, with reward ${reward}, to ${place(run, next)}.`;
  }

  // The entry that the step updates, or else one that went wrong in it.
  function compare(run, number, step, { right, theirs }) {
    if (!step) return "";
    const own = [step[1], run.columns > 1 ? step[2] : 0];
    const isWrong = ([s, a]) => differs(run, number, theirs[s][a], right[s][a]);
    const [s, a] = [own, ...step[5], ...(step[6] ?? [])].find(isWrong) ?? own;
    const entry = `${run.columns > 1 ? `${run.actions[a]} in ` : ""}${place(run, s)}`;
    const verdict = isWrong([s, a]) ? `but it should be ${rounded(right[s][a], 6)}` : "which is right";
    return `Your value for ${entry} is now ${rounded(theirs[s][a], 6)}, ${verdict}.`;
  }

  function build(box) {
    const run = JSON.parse(box.dataset.training);
    box.replaceChildren();
    const controls = add(box, "div", { class: "controls" });
    const back = add(controls, "button", { "aria-label": "Previous step" }, "←");
    const last = run.skipped + run.steps.length;
    const range = add(controls, "input", { type: "range", min: run.skipped, max: last, "aria-label": "Step" });
    const forward = add(controls, "button", { "aria-label": "Next step" }, "→");
    const jump = run.wrong === null ? null : add(controls, "button", {}, "Go to the first wrong step");
    const told = add(box, "p", { class: "told", "aria-live": "polite" });
    const panels = add(box, "div", { class: "panels" });
    const [width, height, edge] = [run.layout[0].length, run.layout.length, margin(run)];
    const [yours, rights] = ["Your values", "The right values"].map((title) => {
      const panel = add(panels, "div");
      add(panel, "h4", {}, title);
      const size = { viewBox: `${-edge} ${-edge} ${10 * width + edge + 1} ${10 * height + edge + 1}`, style: `max-width:${7.5 * width}rem` };
      return add(panel, "svg", { class: "grid", role: "img", "aria-label": title, ...size });
    });
    const sides = run.columns > 1 ? "Each cell has a triangle for each action, on the side that the action moves to. " : "";
    const wrong = jump ? " Your values that are wrong are orange." : "";
    add(box, "p", { class: "small" }, `${sides}The outlined cell is where the step began. A stronger blue is further from 0.${wrong}`);
    const largest = Math.max(1e-9, ...tablesAfter(run, run.steps.length).right.flat().map(Math.abs));

    function show(wanted) {
      range.value = wanted;
      const number = range.valueAsNumber, step = run.steps[number - run.skipped - 1];
      const tables = tablesAfter(run, number - run.skipped);
      const isWrong = (s, a) => differs(run, number, tables.theirs[s][a], tables.right[s][a]);
      told.textContent = `${describe(run, number, step)} ${compare(run, number, step, tables)}`;
      for (const [svg, table, marks] of [[yours, tables.theirs, isWrong], [rights, tables.right, () => false]]) {
        drawMaze(svg, run);
        drawValues(svg, run, table, marks, largest);
        const [row, column] = run.cells[step?.[1]] ?? [];
        if (step) add(svg, "path", { class: "outline", d: `M${10 * column + 5} ${10 * row + 5}${SQUARE}` });
      }
    }
    range.addEventListener("input", () => show(range.value));
    back.addEventListener("click", () => show(range.valueAsNumber - 1));
    forward.addEventListener("click", () => show(range.valueAsNumber + 1));
    jump?.addEventListener("click", () => show(run.wrong));
    show(run.skipped + 1);
  }

  document.querySelectorAll(".slider").forEach(build);
}
