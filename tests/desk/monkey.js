// A function of the seed, run in each window before the page.
// It delays and loses requests, and notes what was in view at each input.

(seed) => {
  let state = seed;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const pause = () => new Promise((resolve) => setTimeout(resolve, window.isCalm ? 0 : random() ** 3 * 500));
  const realFetch = fetch;
  window.fetch = async (...request) => {
    await pause();
    const response = await realFetch(...request);
    await pause();
    if (!window.isCalm && random() < 0.03) throw new TypeError("The answer was lost.");
    return response;
  };

  const isInView = (node) =>
    [...node.getClientRects()].some(({ x, y, width, height }) =>
      node.contains(document.elementFromPoint(x + width / 2, y + height / 2)),
    );
  let input = null;
  for (const type of ["keydown", "click"]) {
    addEventListener(
      type,
      ({ key, target }) => {
        const row = (type === "click" ? target : document.activeElement).closest(".passages > li");
        const marked = row?.querySelector(".found") ?? document.querySelector(":is(.text, .around) [aria-current]");
        const name = key ?? target.closest("button")?.firstChild.textContent;
        input = { name, marked: marked?.textContent, isInView: Boolean(marked) && isInView(marked) };
        setTimeout(() => (input = null));
      },
      { capture: true },
    );
  }

  window.stored = [];
  const { setItem } = Storage.prototype;
  Storage.prototype.setItem = function (key, value) {
    if (key.includes(":outbox:")) window.stored.push({ ...JSON.parse(value), input, isNew: !this.getItem(key) });
    setItem.call(this, key, value);
  };
};
