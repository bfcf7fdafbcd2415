// Sliders under a verdict, beside a picture. `respond(values)` redraws the picture and returns the lines to show.

const PYTHON_ANSWERS_WITHIN = 2000; // milliseconds

class ControlPanel {
  constructor(host, data, figure, respond) {
    Object.assign(this, { data, respond, link: host.dataset.link });
    const root = themedRoot(host);
    const opening = data.controls.map(({ value }) => value);
    const largeButton = fullScreenButton(root);
    this.rows = data.controls.map((control, index) => this.makeRow(control, index));
    this.verdict = make("div", { class: "tl-verdict", role: "status" });
    this.findings = make("div", { class: "tl-findings" });
    this.unlinked = make("p", { class: "tl-unlinked", "aria-live": "polite" });
    const card = make("div", { class: "tl-card tl-sliders", tabindex: -1, role: "group", "aria-label": data.title },
      make("div", { class: "tl-row tl-head" }, make("b", { class: "tl-grow" }, data.title),
        button("Reset", "Reset", () => this.change(opening)), largeButton),
      make("div", { class: "tl-report" }, this.verdict,
        make("div", { class: "tl-bench" },
          make("div", { class: "tl-controls" }, this.rows.map((row) => row.element)),
          make("div", { class: "tl-figure" }, figure)),
        this.findings),
      this.unlinked);
    root.append(make("div", { class: "tl-films" }, card));
    captureKeys(card, (event) => {
      if (event.key.toLowerCase() === "l") largeButton?.click?.();
      return false;
    });
    this.show(opening);
    if (this.link) this.listenToPython();
  }

  makeRow({ label, input: attributes }, index) {
    const isBox = attributes.type === "checkbox";
    const oninput = () => {
      const values = [...this.values];
      values[index] = isBox ? input.checked : Number(input.value);
      this.change(values);
    };
    const input = make("input", { ...attributes, "aria-label": label, oninput });
    const readout = make("span", { class: "tl-readout", "aria-hidden": "true" });
    const show = (value) => {
      if (isBox) input.checked = value;
      else input.value = readout.textContent = Number(value.toPrecision(4));
    };
    const name = make("span", { class: "tl-name" }, label);
    return { show, element: make("label", {}, isBox ? [input, name] : [name, input, readout]) };
  }

  show(values) {
    this.values = values;
    values.forEach((value, index) => this.rows[index].show(value));
    const { verdict, findings = [] } = this.respond(values);
    const paragraphs = (lines) => lines.map(([tone, text]) => make("p", { class: `tl-${tone}` }, text));
    this.verdict.replaceChildren(...paragraphs(verdict));
    this.findings.replaceChildren(...paragraphs(findings));
  }

  change(values) {
    const isNew = String(values) !== String(this.values);
    this.show(values);
    if (!this.link || !isNew) return;
    this.silence ??= setTimeout(() => this.sayPythonIsGone(), PYTHON_ANSWERS_WITHIN);
    this.tellPython();
  }

  // link.js is at the other end of these events, for as long as the kernel lives.
  tellPython() {
    dispatchEvent(new CustomEvent(`tl-moved-${this.link}`, { detail: this.values }));
  }

  listenToPython() {
    addEventListener(`tl-linked-${this.link}`, () => this.tellPython());
    addEventListener(`tl-followed-${this.link}`, () => {
      clearTimeout(this.silence);
      this.silence = null;
      this.unlinked.replaceChildren();
    });
    this.tellPython();
  }

  sayPythonIsGone() {
    if (!this.data.needsPython) return;
    this.unlinked.textContent = "The kernel is gone, or busy. What you see here is still right, "
      + `but in Python ${this.data.needsPython}. Run this cell again to reconnect.`;
  }
}
