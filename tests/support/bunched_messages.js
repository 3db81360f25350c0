// Streamlit draws the page again for every few messages that arrive. This delivers them in bunches,
// and in order, as a network may. A bunch goes when its run ends, or when it has waited too long.
{
  const HOLD_MS = 400;
  // Long enough for the status that follows the end of a run.
  const TAIL_MS = 10;
  // The numbers of these fields of a ForwardMsg.
  const [HASH, METADATA, SCRIPT_FINISHED, FILE_URLS] = [1, 2, 6, 19];
  const EARLY_FOR_RERUN = 2;

  const isLast = (bytes) => {
    let at = 0;
    while ([HASH, METADATA].includes(bytes[at] >> 3) && bytes[at + 1] < 128) at += 2 + bytes[at + 1];
    const field = bytes[at] >> 3;
    return field === FILE_URLS || (field === SCRIPT_FINISHED && bytes[at + 1] !== EARLY_FOR_RERUN);
  };

  const held = (window.heldMessages = []);

  window.WebSocket = class extends WebSocket {
    #timer;

    constructor(...given) {
      super(...given);
      this.addEventListener("close", () => this.#deliver());
      this.addEventListener("message", (message) => {
        if (!message.isTrusted) return;
        message.stopImmediatePropagation();
        if (held.push(message.data) === 1) this.#deliverIn(HOLD_MS);
        if (isLast(new Uint8Array(message.data))) this.#deliverIn(TAIL_MS);
      });
    }

    #deliverIn(delay) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#deliver(), delay);
    }

    #deliver() {
      clearTimeout(this.#timer);
      for (const data of held.splice(0)) this.dispatchEvent(new MessageEvent("message", { data }));
    }
  };
}
