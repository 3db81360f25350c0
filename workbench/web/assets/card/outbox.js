// Sending one request at a time, in the order of the presses, and counting what is not yet saved.

class Outbox {
  unsaved = 0;
  requests = Promise.resolve();

  constructor(desk) {
    this.desk = desk;
  }

  inTurn(work) {
    return (this.requests = this.requests.then(work).catch((error) => this.desk.view.say(error.message, "trouble")));
  }

  async save(work) {
    this.unsaved++;
    this.desk.showTools();
    await this.inTurn(work);
    this.unsaved--;
    this.desk.showTools();
  }

  post(path, body) {
    const { ahead, settings, view } = this.desk;
    return request(settings, path, body, () => {
      ahead.takeBack();
      view.say(WORDS.savingLate, "trouble");
    });
  }
}
