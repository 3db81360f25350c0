// Giving an answer, saving it, and taking it back.

class Answers {
  constructor(desk) {
    this.desk = desk;
  }

  give(status, value) {
    const { desk } = this;
    const { question } = desk;
    const response = { status, value, note: desk.notes.text(noteKind(status)), revision: newSubmission() };
    const sent = { ...desk.place, replaces: latest(question).revision, opinions_seen: question.opinions_revision, expected_next: desk.ahead.card?.item };
    Object.assign(question, { pending: response, refusal: null });
    desk.view.saySaving();
    desk.outbox.save(() => this.save(question, sent, response));
    desk.moveOn();
  }

  // No words say that nothing is wrong.
  giveFreely() {
    const { question, notes } = this.desk;
    if (!isFree(question) || notes.asking) return;
    const { status, note, refusal } = latest(question);
    if (status && !refusal && note === notes.text("note")) this.desk.moveOn();
    else this.give("answered", null);
  }

  async save(question, sent, response) {
    const { memory, outbox, view } = this.desk;
    const { item, criterion } = sent;
    const { status, value, note, revision } = response;
    const kind = noteKind(status);
    try {
      this.desk.following = await outbox.post("answer", { ...sent, status, value, note, id: revision });
      memory.pushUndo({ item, criterion, replaces: revision, restores: question.revision, kind, note });
      if (memory.draft(sent, kind) === note) memory.keepDraft(sent, kind, undefined);
      Object.assign(question, response);
      view.say(WORDS.saved(answerTitle(question)));
    } catch (error) {
      const refusal = { message: error.message, meant: answerTitle({ ...question, ...response }), isClash: !!error.stored };
      if (note) memory.keepDraft(sent, kind, note);
      Object.assign(question, error.stored, { refusal });
      this.desk.ahead.takeBack();
      view.say(WORDS.savingFailed, "trouble");
    }
    if (question.pending === response) question.pending = null;
  }

  get canUndo() {
    return this.desk.outbox.unsaved + this.desk.memory.undoable.length > 0;
  }

  undo() {
    const { desk } = this;
    if (!this.canUndo) return;
    desk.outbox.save(() => this.takeBack());
    desk.waitFor(() => void desk.tally.refresh());
  }

  async takeBack() {
    const { flags, memory, outbox, view } = this.desk;
    // The last answer may be one that was refused, and the one before it is not what is meant.
    if (this.desk.showRefusal() || !memory.undoable.length) return;
    const { kind, note, ...entry } = memory.undoable.at(-1);
    if (kind === "flag") return flags.save(entry.item, note).then(() => memory.popUndo());
    const id = newSubmission();
    try {
      const next = await outbox.post("answer", { ...entry, id, status: "withdrawn", note: kind === "note" ? note : "" });
      memory.popUndo(id);
      if (note && !entry.restores) memory.keepDraft(entry, kind, note);
      view.say(entry.restores ? WORDS.restored : WORDS.undone);
      this.desk.show(next, 0);
    } catch (error) {
      memory.popUndo();
      view.say(WORDS.undoFailed(error.message), "trouble");
    }
  }
}
