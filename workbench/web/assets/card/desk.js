// What is on the desk, and moving from one question or item to another.
//
// An answer moves on to the item's next question at once, and is saved behind it. Only when every
// answer is on disk does the next item take its place, and until then the desk waits. What it
// shows meanwhile is up to `Ahead`.

// A question as its user last left it, saved or not.
const latest = (question) => ({ ...question, ...question.pending });
const firstOpen = (card) => Math.max(card?.questions.findIndex(({ status }) => !status) ?? 0, 0);

const ACTIONS = {
  answer: (desk, value) => desk.answers.give("answered", value),
  answerFreely: (desk) => desk.answers.giveFreely(),
  undo: (desk) => desk.answers.undo(),
  skip: (desk) => desk.notes.askReason(),
  confirmSkip: (desk) => desk.notes.confirmSkip(),
  writeNote: (desk) => desk.notes.write(),
  flag: (desk) => desk.flags.toggle(),
  select: (desk, index) => desk.select(index),
  back: (desk) => desk.back(),
  forward: (desk) => desk.forward(),
  resume: (desk) => desk.resume(),
  reopen: (desk) => desk.reopen(),
};

class Desk {
  card = null;
  // The card that came with the reply to the last answer.
  following = undefined;
  active = 0;
  stepsBack = 0;
  waiting = 0;
  pace = new Pace();

  constructor(settings) {
    this.settings = settings;
    this.memory = new Memory(settings);
    this.view = new View(this, settings);
    this.outbox = new Outbox(this);
    this.answers = new Answers(this);
    this.notes = new Notes(this);
    this.flags = new Flags(this);
    this.tally = new Tally(this);
    this.ahead = new Ahead(this);
    this.showTools();
  }

  get question() {
    return this.card?.questions[this.active];
  }

  get place() {
    return { item: this.card.item, criterion: this.question.criterion };
  }

  // Every press comes through here, and one that is not acted on is said to be ignored.
  press(action, key = "click", value = undefined) {
    const isAnswer = ["answer", "answerFreely", "confirmSkip"].includes(action);
    const option = this.question?.options.find((each) => each.value === value || each.keys.includes(key));
    const isOffered = action !== "answer" || option;
    const isEarly = (this.waiting && action !== "undo") || (isAnswer && this.pace.isHasty(key));
    if (this.pace.admits(key, isOffered && !isEarly)) {
      this.view.sayIgnored("");
      return ACTIONS[action](this, action === "answer" ? option.value : value);
    }
    const pressed = key.toUpperCase().replace(/^ARROW(.).*/, (_, side) => (side === "L" ? "←" : "→"));
    if (this.card && !this.waiting && !isOffered) this.view.sayIgnored(WORDS.keyNotOffered(pressed));
    else if (this.card) this.view.sayIgnored(key === "click" ? WORDS.clickTooSoon : WORDS.keyTooSoon(pressed));
  }

  // For work that ends by showing something else, at which no press can yet be aimed.
  async waitFor(work) {
    this.view.showWaiting(++this.waiting);
    await this.outbox.inTurn(work);
    this.view.showWaiting(--this.waiting);
    this.notes.offer();
  }

  async fetchCard(path) {
    const onOutage = () => this.view.say(WORDS.unreachable, "trouble");
    const card = await request(this.settings, path, undefined, onOutage);
    this.view.say("");
    return card;
  }

  show(card, stepsBack, active) {
    const isDrawn = this.ahead.isShown ? this.ahead.looksLike(card) : card?.item === this.card?.item;
    if (!isDrawn || !this.pace.itemAt) {
      this.view.showItem(card);
      this.pace.showItem();
    }
    Object.assign(this, { card, stepsBack, following: undefined });
    this.select(active ?? firstOpen(card));
    this.ahead.fetch();
  }

  select(index) {
    this.active = index;
    this.pace.showQuestion();
    this.view.showQuestions(this.card?.questions.map(latest) ?? [], index);
    this.notes.leave();
    this.showTools();
  }

  showTools() {
    const { card, stepsBack, active } = this;
    const forward = stepsBack > 0 || active + 1 < card?.questions.length;
    const enabled = { skip: card, writeNote: card, flag: card, undo: this.answers.canUndo, back: true, forward };
    this.view.showTools(enabled, stepsBack, this.outbox.unsaved);
    this.view.showFlag(card?.flag ?? null);
  }

  moveOn() {
    const { card, stepsBack, active } = this;
    const places = [...card.questions.keys()];
    const isOpen = (index) => !latest(card.questions[index]).status && !card.questions[index].refusal;
    const next = places.find((index) => index > active && (stepsBack || isOpen(index))) ?? places.find(isOpen);
    if (next !== undefined) return this.select(next);
    this.notes.leave();
    if (!this.ahead.show()) this.view.markAnswer(latest(this.question));
    this.waitFor(() => this.finishItem());
  }

  // A refused answer comes up last, so that it never takes a key meant for the question after it.
  async finishItem() {
    const { card, stepsBack, following } = this;
    if (!this.showRefusal()) this.show(following === undefined ? await this.fetchCard("next") : following, 0);
    this.pace.showItem();
    this.tally.count(card, stepsBack);
  }

  showRefusal(among = this.card?.questions ?? []) {
    const refused = among.find((question) => question.refusal);
    if (refused) this.select(this.card.questions.indexOf(refused));
    return refused;
  }

  keepStored() {
    this.question.refusal = null;
    this.following = undefined;
    this.moveOn();
  }

  back() {
    if (this.active > 0) return this.select(this.active - 1);
    this.goTo(this.stepsBack + 1, -1);
  }

  forward() {
    if (this.active + 1 < this.card?.questions.length) this.select(this.active + 1);
    else if (this.stepsBack) this.goTo(this.stepsBack - 1, 0);
  }

  resume() {
    if (this.notes.asking) this.notes.leave();
    else if (this.question?.refusal?.isClash) this.keepStored();
    else if (this.stepsBack) this.goTo(0);
  }

  // `end` is 0 for an earlier item's first question, and -1 for its last.
  goTo(stepsBack, end) {
    const unseen = this.card?.questions.filter((question) => question.pending) ?? [];
    this.waitFor(async () => {
      if (this.showRefusal(unseen)) return;
      const card = await this.fetchCard(stepsBack ? `earlier/${stepsBack}` : "next");
      if (stepsBack && !card) return this.view.say(WORDS.nothingEarlier);
      this.show(card, stepsBack, stepsBack ? [...card.questions.keys()].at(end) : undefined);
      if (!stepsBack) this.tally.refresh();
    });
  }

  reopen() {
    this.outbox.inTurn(() => request(this.settings, "reopen", {})).then(() => this.refresh());
  }

  // An empty queue refills when the lead adds items, when someone leaves one open and goes, and
  // when annotators differ.
  async refresh() {
    const { requests, unsaved } = this.outbox;
    if (this.waiting || unsaved) return;
    const card = this.card ? null : await request(this.settings, "next").catch(() => null);
    if (card && !this.card && requests === this.outbox.requests) {
      this.show(card, 0);
      this.notes.offer();
    }
    await this.tally.refresh();
  }
}
