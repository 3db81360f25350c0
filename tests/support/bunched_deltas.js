// Streamlit draws the page again for every few elements that arrive. This delivers them in bunches,
// as a network may. Any other message, such as the end of a run, is delivered at once and in order.
{
  const HOLD_MS = 250;
  // The first byte of each of these fields of a ForwardMsg: its number, and "has a length".
  const [HASH, METADATA, DELTA, CACHED_DELTA] = [1, 2, 5, 11].map((field) => (field << 3) | 2);

  const isDelta = (bytes) => {
    let at = 0;
    while ([HASH, METADATA].includes(bytes[at]) && bytes[at + 1] < 128) at += 2 + bytes[at + 1];
    return [DELTA, CACHED_DELTA].includes(bytes[at]);
  };

  window.WebSocket = class extends WebSocket {
    #held = [];
    #timer;

    constructor(...given) {
      super(...given);
      this.addEventListener("close", () => this.#deliver());
      this.addEventListener("message", (message) => {
        if (!message.isTrusted) return;
        if (!isDelta(new Uint8Array(message.data))) return this.#deliver();
        message.stopImmediatePropagation();
        if (this.#held.push(message.data) === 1) this.#timer = setTimeout(() => this.#deliver(), HOLD_MS);
      });
    }

    #deliver() {
      clearTimeout(this.#timer);
      for (const data of this.#held.splice(0)) this.dispatchEvent(new MessageEvent("message", { data }));
    }
  };
}
