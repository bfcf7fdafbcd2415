// The Condorcet curve. A property test holds majorityAccuracy to voting.py.

function majorityAccuracy(p, n, rho, byCoin) {
  if (rho === 1 || p === 0 || p === 1) return p; // all vote alike
  // The chance of k right votes, by the beta-binomial's ratios P(k + 1) / P(k).
  const logs = [0];
  for (let k = 0; k < n; k++) {
    const ratio = ((n - k) / (k + 1)) * (p * (1 - rho) + k * rho) / ((1 - p) * (1 - rho) + (n - 1 - k) * rho);
    logs.push(logs[k] + Math.log(ratio));
  }
  const highest = Math.max(...logs);
  let [total, right] = [0, 0];
  logs.forEach((log, k) => {
    const weight = Math.exp(log - highest);
    total += weight;
    if (2 * k > n) right += weight;
    if (2 * k === n && byCoin) right += weight / 2;
  });
  return right / total;
}

const PLOT = { width: 620, height: 300, left: 56, right: 606, top: 30, bottom: 256 };

function drawCurves(svg, [p, n, rho, byCoin], mostVoters) {
  const x = (voters) => PLOT.left + ((PLOT.right - PLOT.left) * voters) / (mostVoters + 1);
  const y = (chance) => PLOT.bottom - (PLOT.bottom - PLOT.top) * chance;
  const text = (words, at, anchor) => makeSvg("text", { transform: at, "text-anchor": anchor }, words);
  const path = (kind, points) => makeSvg("path", { class: `tl-${kind}`, d: `M${points.join("L")}` });
  const parts = [];
  for (const chance of [0, 0.2, 0.4, 0.6, 0.8, 1]) {
    parts.push(path("grid", [[PLOT.left, y(chance)], [PLOT.right, y(chance)]]));
    parts.push(text(chance.toFixed(1), `translate(${PLOT.left - 8} ${y(chance) + 4})`, "end"));
  }
  for (let voters = 0; voters <= mostVoters; voters += 20) {
    parts.push(path("grid", [[x(voters), PLOT.top], [x(voters), PLOT.bottom]]));
    parts.push(text(String(voters), `translate(${x(voters)} ${PLOT.bottom + 18})`, "middle"));
  }
  parts.push(text("number of voters, n", `translate(${x(mostVoters / 2)} ${PLOT.height - 6})`, "middle"));
  parts.push(text("chance the majority is right", `translate(14 ${y(0.5)}) rotate(-90)`, "middle"));

  const sizes = Array.from({ length: mostVoters }, (_, index) => index + 1);
  const odd = sizes.filter((size) => size % 2);
  const curves = [
    ["majority", "the majority", sizes.map((size) => [size, majorityAccuracy(p, size, rho, byCoin)])],
    ["one-voter", "one voter", [[0, p], [mostVoters + 1, p]]],
  ];
  if (rho) curves.push(["independent", "if independent (odd n)", odd.map((size) => [size, majorityAccuracy(p, size, 0, false)])]);
  curves.forEach(([kind, name, points], index) => {
    const left = PLOT.left + 140 * index;
    parts.push(path(kind, points.map(([size, chance]) => [x(size), y(chance)])));
    parts.push(path(kind, [[left, 11], [left + 26, 11]]), text(name, `translate(${left + 32} 15)`, "start"));
  });
  parts.push(makeSvg("circle", { class: "tl-ring", cx: x(n), cy: y(majorityAccuracy(p, n, rho, byCoin)), r: 7 }));
  svg.replaceChildren(...parts);
  const end = majorityAccuracy(p, mostVoters, rho, byCoin);
  svg.setAttribute("aria-label", "Plot. The chance that the majority is right, against the number of voters: "
    + `${p.toFixed(2)} at 1, ending with ${end.toFixed(2)} at ${mostVoters}.`);
}

function mount(host, data) {
  const { width, height } = PLOT;
  const svg = makeSvg("svg", { class: "tl-plot", role: "img", width, height, viewBox: `0 0 ${width} ${height}` });
  return new ControlPanel(host, data, svg, (values) => {
    const [p, n, rho] = values;
    const percent = (100 * majorityAccuracy(...values)).toFixed(1);
    drawCurves(svg, values, data.mostVoters);
    const voters = `With p = ${p.toFixed(2)}, n = ${n} and ρ = ${rho.toFixed(2)}`;
    return { verdict: [["key", `${voters}, the majority is right ${percent}% of the time.`]] };
  });
}
