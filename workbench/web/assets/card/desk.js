// What is on the desk, and what each action does to it.

// Nobody reads an item this fast, so an answer that comes sooner is a double press.
const UNSEEN_MS = 300;
const PROGRESS_EVERY_MS = 15000;
const MAX_UNDO = 200;

class Desk {
  constructor(settings) {
    this.settings = settings;
    this.card = null;
    this.active = 0;
    this.stepsBack = 0;
    this.busy = false;
    this.saving = false;
    this.skipping = false;
    this.undoKey = `undo ${settings.url} ${settings.holder}`;
    this.undoable = JSON.parse(sessionStorage.getItem(this.undoKey) ?? "[]");
    const names = ["answer", "select", "skip", "writeNote", "undo", "back", "forward", "resume"];
    const actions = names.map((name) => [name, (argument) => this[name](argument)]);
    this.view = new View(Object.fromEntries(actions), settings);
    this.view.showTools({}, 0);
  }

  get question() {
    return this.card?.questions[this.active];
  }

  // One request at a time: a press that comes meanwhile was not aimed at what will be shown next.
  async exclusively(work) {
    if (this.busy) return;
    this.busy = true;
    try {
      await work();
    } catch (error) {
      this.view.say(`${this.saving ? "Not saved. " : ""}${error.message}`, "trouble");
    } finally {
      this.busy = this.saving = false;
    }
  }

  async fetchCard(path) {
    const waiting = () => this.view.say("Cannot reach the server. Trying again…", "trouble");
    const card = await request(this.settings, path, undefined, waiting);
    this.view.say("");
    return card;
  }

  show(card, stepsBack, active) {
    const isNew = card?.item !== this.card?.item || !this.shownAt;
    if (isNew) this.view.showItem(card);
    const unanswered = card?.questions.findIndex((question) => !question.status);
    Object.assign(this, { card, stepsBack, skipping: false, shownAt: performance.now() });
    this.active = active ?? Math.max(unanswered ?? 0, 0);
    if (isNew) this.itemShownAt = this.shownAt;
    this.view.showQuestions(card, this.active);
    const forward = stepsBack > 0 || this.active + 1 < card?.questions.length;
    const undo = this.undoable.length > 0;
    this.view.showTools({ skip: card, note: card, undo, back: true, forward }, stepsBack);
  }

  // A different key on the same item is someone typing their answers in a row.
  isDoublePress(key) {
    const since = key === this.lastKey ? this.shownAt : this.itemShownAt;
    return performance.now() - since < UNSEEN_MS;
  }

  answer(value, key = "click") {
    if (!this.question || this.busy || this.isDoublePress(key)) return;
    this.lastKey = key;
    this.respond("answered", value);
  }

  async save(response) {
    this.saving = true;
    const waiting = () => this.view.say("Not saved yet. Trying again…", "trouble");
    return request(this.settings, "answer", { ...response, id: newSubmission() }, waiting);
  }

  respond(status, value) {
    return this.exclusively(async () => {
      const { card, question, stepsBack, active } = this;
      const where = { item: card.item, criterion: question.criterion };
      const response = { status, value, note: this.view.note.value };
      const next = await this.save({ ...where, ...response });
      const before = question.status
        ? { status: question.status, value: question.value, note: question.note }
        : { status: "withdrawn", note: response.note };
      this.keepUndoable([...this.undoable, { ...where, ...before }]);
      Object.assign(question, response);
      this.view.say(`✓ Saved your answer (${answerTitle(question)})`);
      if (stepsBack && active + 1 < card.questions.length) this.show(card, stepsBack, active + 1);
      else this.show(next, 0);
      this.countItems(!stepsBack && next?.item !== card.item ? 1 : 0);
    });
  }

  undo() {
    if (!this.undoable.length) return;
    this.exclusively(async () => {
      const before = this.undoable.at(-1);
      const next = await this.save(before);
      this.keepUndoable(this.undoable.slice(0, -1));
      this.view.say(before.status === "withdrawn" ? "Undone" : "Your earlier answer is back");
      this.show(next, 0);
      this.refreshProgress();
    });
  }

  keepUndoable(responses) {
    this.undoable = responses.slice(-MAX_UNDO);
    sessionStorage.setItem(this.undoKey, JSON.stringify(this.undoable));
  }

  skip() {
    if (!this.question) return;
    if (this.skipping) return this.finishNote();
    this.skipping = true;
    this.view.openNote("Say what is unclear, if you like. Enter confirms; Esc cancels.");
  }

  writeNote() {
    if (!this.question) return;
    this.skipping = false;
    this.view.openNote("Enter returns to the answers. The note is saved with yours.");
  }

  finishNote() {
    const { status, value, note } = this.question;
    if (this.skipping) this.respond("skipped", null);
    else if (status && note !== this.view.note.value) this.respond(status, value);
    else this.leaveNote();
  }

  leaveNote() {
    this.skipping = false;
    this.view.closeNote();
  }

  select(index) {
    if (!this.busy) this.show(this.card, this.stepsBack, index);
  }

  back() {
    if (this.active > 0) return this.select(this.active - 1);
    this.exclusively(async () => {
      const card = await this.fetchCard(`earlier/${this.stepsBack + 1}`);
      if (card) this.show(card, this.stepsBack + 1, card.questions.length - 1);
      else this.view.say("There is nothing earlier");
    });
  }

  forward() {
    if (this.active + 1 < this.card?.questions.length) return this.select(this.active + 1);
    if (this.stepsBack <= 1) return this.resume();
    const steps = this.stepsBack - 1;
    this.exclusively(async () => this.show(await this.fetchCard(`earlier/${steps}`), steps, 0));
  }

  resume() {
    if (this.stepsBack) this.load();
  }

  load() {
    return this.exclusively(async () => {
      this.show(await this.fetchCard("next"), 0);
      this.refreshProgress();
    });
  }

  // Counting is the one cost that grows with the study, so it is kept off the path of a press.
  countItems(finished) {
    if (!this.progress) return;
    this.progress.done += finished;
    this.progress.left = this.card ? Math.max(this.progress.left - finished, 1) : 0;
    this.view.showProgress(this.progress);
    const paceIsDue = finished && this.progress.done === 5;
    if (paceIsDue || performance.now() - this.countedAt > PROGRESS_EVERY_MS) this.refreshProgress();
  }

  async refreshProgress() {
    const asked = (this.countedAt = performance.now());
    const doneBefore = this.progress?.done;
    const counted = await request(this.settings, "progress").catch(() => null);
    if (!counted || asked !== this.countedAt) return;
    const finishedMeanwhile = this.progress ? this.progress.done - doneBefore : 0;
    this.progress = finishedMeanwhile ? { ...this.progress, seconds_an_item: counted.seconds_an_item } : counted;
    this.view.showProgress(this.progress);
  }
}

export default function mount({ data: settings, parentElement }) {
  // Streamlit mounts again after a reconnection, which must not clear the desk.
  if (!parentElement.desk) {
    parentElement.desk = new Desk(settings);
    parentElement.append(parentElement.desk.view.root);
    parentElement.desk.load();
  }
  const { desk } = parentElement;
  desk.listeners?.abort();
  desk.listeners = new AbortController();
  const { signal } = desk.listeners;
  addEventListener("keydown", (event) => onKey(desk, event), { capture: true, signal });
  addEventListener("beforeunload", (event) => desk.saving && event.preventDefault(), { signal });
  const refit = setInterval(() => desk.view.fit(), 500);
  // An empty queue refills when the lead adds items, or when someone leaves one open and goes.
  const lookAgain = setInterval(() => desk.card || document.hidden || desk.load(), PROGRESS_EVERY_MS);
  signal.onabort = () => [refit, lookAgain].forEach(clearInterval);
  desk.view.fit();
  return () => desk.listeners.abort();
}
