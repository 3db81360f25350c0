// Drawing the card. Text only ever goes in as text nodes, so it is never read as markup.

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.onclick = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

function keyButton(key, attributes, ...children) {
  return element("button", { type: "button", ...attributes }, element("kbd", {}, key), ...children);
}

function drawSection({ title, passages }) {
  const turns = passages.map(([speaker, text]) =>
    element(
      "div",
      { class: speaker ? "passage turn" : "passage", dir: "auto" },
      speaker && element("b", {}, speaker),
      text.trim() ? text : element("i", {}, "(empty)"),
    ),
  );
  return element("section", {}, element("h3", {}, title), element("div", { class: "text" }, ...turns));
}

function answerTitle(question) {
  if (question.status === "skipped") return "Can't tell";
  return question.options.find((option) => option.value === question.value)?.title;
}

function drawOpinions(opinions) {
  const lines = opinions.map(({ title, note }) =>
    element("li", { dir: "auto" }, element("b", {}, title), note && ` “${note}”`),
  );
  return element("div", { class: "opinions" }, element("h3", {}, "What people said"), element("ul", {}, ...lines));
}

function timeLeft({ left, seconds_an_item: seconds }) {
  if (!seconds || !left) return "";
  const minutes = Math.ceil((left * seconds) / 60);
  return minutes < 90 ? ` · about ${minutes} min` : ` · about ${Math.round(minutes / 60)} h`;
}

class View {
  constructor(actions, settings) {
    this.actions = actions;
    this.settings = settings;
    this.bar = element("progress", { "aria-label": "Progress", value: 0 });
    this.count = element("span", { class: "count" });
    this.status = element("span", { class: "status", role: "status" });
    this.banner = element("div", { class: "banner" });
    this.item = element("div", { class: "item" });
    this.questions = element("div", { class: "questions" });
    this.note = element("textarea", { "aria-label": "Note", rows: 2, dir: "auto", maxlength: settings.maxNoteLength });
    this.noteHint = element("div", { class: "hint" });
    this.noteBox = element("div", { class: "note" }, this.note, this.noteHint);
    this.tools = {
      skip: keyButton("S", { onclick: actions.skip }, "Can't tell"),
      note: keyButton("W", { onclick: actions.writeNote }, "Write a note"),
      undo: keyButton("U", { onclick: actions.undo }, "Undo"),
      back: keyButton("←", { onclick: actions.back }, "Back"),
      forward: keyButton("→", { onclick: actions.forward }, "Forward"),
    };
    const tools = element("div", { class: "tools" }, ...Object.values(this.tools));
    this.root = element(
      "div",
      { class: "desk", tabindex: -1 },
      element("header", {}, this.bar, this.count, this.status),
      this.banner,
      element("div", { class: "body" }, this.item, element("aside", {}, this.questions, this.noteBox, tools)),
    );
    this.item.addEventListener("scroll", () => this.markOverflow(), true);
  }

  showItem(card) {
    this.root.dataset.item = card?.item ?? "";
    const outputs = card && element("div", { class: "outputs" }, ...card.outputs.map(drawSection));
    const finished = element("p", { class: "finished" }, this.settings.finished);
    this.item.replaceChildren(...(card ? [...card.sections.map(drawSection), outputs] : [finished]));
    this.item.scrollTop = 0;
  }

  showQuestions(card, active) {
    const drawn = (card?.questions ?? []).map((question, index) =>
      index === active ? this.drawActive(question) : this.drawFolded(question, index),
    );
    this.questions.replaceChildren(...drawn);
    this.questions.scrollTop = 0;
    if (active > 1) this.questions.scrollTop = drawn[active].offsetTop - drawn[0].offsetTop;
    this.note.value = card?.questions[active].note ?? "";
    this.closeNote();
    this.markOverflow();
  }

  drawActive(question) {
    const buttons = question.options.map(({ value, title, description, keys }) =>
      keyButton(
        keys[0].toUpperCase(),
        { "aria-pressed": value === question.value, onclick: () => this.actions.answer(value) },
        element(
          "span",
          { dir: "auto" },
          // A level that is its own key needs no second mention.
          (title !== keys[0] || !description) && element("b", {}, description ? `${title}: ` : title),
          description,
        ),
      ),
    );
    return element(
      "div",
      { class: "question", role: "group", "aria-label": question.name },
      element("h2", { dir: "auto" }, question.question),
      question.opinions.length && drawOpinions(question.opinions),
      question.status === "skipped" && element("div", { class: "hint" }, "You could not tell."),
      ...buttons,
    );
  }

  drawFolded(question, index) {
    return element(
      "button",
      { type: "button", class: "folded", onclick: () => this.actions.select(index) },
      element("span", { dir: "auto" }, question.question),
      element("b", {}, answerTitle(question)),
    );
  }

  showTools(enabled, stepsBack) {
    for (const [name, button] of Object.entries(this.tools)) button.disabled = !enabled[name];
    this.banner.hidden = !stepsBack;
    this.banner.replaceChildren(
      `You answered this ${stepsBack === 1 ? "one item" : `${stepsBack} items`} ago. Answer again to change it.`,
      keyButton("Esc", { onclick: this.actions.resume }, "Return"),
    );
  }

  showProgress(progress) {
    const { done, left } = progress;
    this.bar.max = done + left || 1;
    this.bar.value = done;
    this.count.textContent = `${done.toLocaleString("en")} done · ${left.toLocaleString("en")} left${timeLeft(progress)}`;
  }

  say(message, tone = "") {
    this.status.textContent = message;
    this.status.className = `status ${tone}`;
  }

  openNote(hint) {
    this.noteBox.hidden = false;
    this.noteHint.textContent = hint;
    this.note.focus();
  }

  closeNote() {
    this.noteBox.hidden = !this.note.value;
    this.noteHint.textContent = "The note is saved with your answer.";
    this.root.focus({ preventScroll: true });
  }

  markOverflow() {
    for (const text of this.item.querySelectorAll(".text")) {
      text.parentElement.classList.toggle("more", roomToScroll(text, 1));
    }
  }

  // Reads on through whichever texts are longer than their boxes; a pair scrolls together.
  scroll(direction) {
    const rows = [...this.item.children].map((row) => [...row.querySelectorAll(".text")]);
    if (direction < 0) rows.reverse();
    const row = rows.find((texts) => texts.some((text) => roomToScroll(text, direction)));
    for (const box of row ?? [this.item]) box.scrollBy(0, (direction * box.clientHeight) / 2);
  }

  // Fills the window below the page's heading, so that the answers never scroll out of view.
  fit() {
    const scrolled = this.root.getRootNode().host?.closest('[data-testid="stMain"]')?.scrollTop ?? 0;
    this.root.style.setProperty("--top", `${this.root.getBoundingClientRect().top + scrolled}px`);
    this.markOverflow();
  }
}

function roomToScroll(box, direction) {
  return direction < 0 ? box.scrollTop > 0 : box.scrollTop + box.clientHeight < box.scrollHeight - 2;
}
