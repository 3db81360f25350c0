// What a lead's pages need of the browser. It may be run again, so it replaces its own handlers.

// Streamlit's links lose the study when they are copied, or opened in a new tab.
document.onpointerdown = ({ target }) => {
  const link = target.closest('[data-testid="stPageLink"] a');
  if (link) link.search = location.search;
};

// On a phone they leave the sidebar over the page that they open.
document.onclick = ({ target }) => {
  if (matchMedia("(max-width: 767px)").matches && target.closest('[data-testid="stSidebar"] a'))
    document.querySelector('[data-testid="stSidebarCollapseButton"] button').click();
};

// A second click on an action would stop the run that the first began, and start it over.
window.clickGuard?.abort();
window.clickGuard = new AbortController();
document.addEventListener(
  "click",
  (click) => {
    if (click.detail > 1 && click.target.closest('button[kind^="primary"], button[kind$="FormSubmit"]')) {
      click.stopPropagation();
      click.preventDefault();
    }
  },
  { capture: true, signal: window.clickGuard.signal },
);

// Pages are drawn out of order, and in parts, so only the browser knows where a term is first.
window.termWatcher?.disconnect();
window.termWatcher = new MutationObserver(() => {
  const seen = new Set();
  for (const term of document.querySelectorAll("[data-meaning]")) {
    const { meaning } = term.dataset;
    const isFirst = !seen.has(meaning) && !term.closest("details:not([open])");
    if (isFirst) seen.add(meaning);
    term.classList.toggle("wb-term", isFirst);
    if (isFirst) term.tabIndex = 0;
    else term.removeAttribute("tabindex");
    term.onpointerenter = term.onfocus = () => term.style.setProperty("--left", `${term.offsetLeft}px`);
  }
});
window.termWatcher.observe(document.body, { childList: true, subtree: true });
