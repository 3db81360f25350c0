// The item that is expected next, fetched while this one is read and drawn as its last answer leaves.
//
// It is only a picture. The desk keeps the answered item, and takes no answer, until the server has
// saved it and said what follows.

const looks = (card) => JSON.stringify([card?.item, card?.sections, card?.outputs]);

class Ahead {
  card = null;
  isShown = false;

  constructor(desk) {
    this.desk = desk;
  }

  async fetch() {
    const { card, question, settings, stepsBack } = this.desk;
    Object.assign(this, { card: null, isShown: false });
    if (!settings.looksAhead || !card || stepsBack || isFree(question)) return;
    const expected = await request(settings, "ahead").catch(() => null);
    if (card === this.desk.card) this.card = expected;
  }

  // Behind other unsaved work the wait may be long, and after a refusal the item stays.
  show() {
    const { card, outbox, view } = this.desk;
    this.isShown = !!this.card && outbox.unsaved === 1 && !card.questions.some(({ refusal }) => refusal);
    if (!this.isShown) return false;
    view.showItem(this.card);
    view.showQuestions(this.card.questions, firstOpen(this.card));
    view.closeNote("");
    // "Saved" was said of the answer before, and would be taken for this one.
    view.say("");
    view.saySaving();
    return true;
  }

  looksLike(card) {
    return looks(card) === looks(this.card);
  }

  // What is not saved belongs on the screen.
  takeBack() {
    const { desk } = this;
    if (!this.isShown) return;
    this.isShown = false;
    desk.view.showItem(desk.card);
    desk.select(desk.active);
  }
}
