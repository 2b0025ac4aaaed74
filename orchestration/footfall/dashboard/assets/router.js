// Tells the server where links and the Back button lead, and puts the server's filter changes into the URL.
const router = (window.footfallRouter ??= listen({}));

function listen(state) {
  state.report = () => state.send("went", location.search || "?");
  window.addEventListener(
    "popstate",
    (event) => {
      // Streamlit would answer with the filters that the page was first opened with.
      event.stopImmediatePropagation();
      state.report();
    },
    true,
  );
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.('a[href^="?"]');
    if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (!link.hasAttribute("data-stays")) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
    history.pushState(null, "", link.href);
    state.report();
  });
  return state;
}

export default function ({ data, setTriggerValue }) {
  router.send = setTriggerValue;
  if (router.session === data.session && router.changes !== data.changes) {
    history.pushState(null, "", data.address);
  } else if (router.session && router.session !== data.session) {
    // The server was restarted, and knows only the first URL.
    router.report();
  }
  Object.assign(router, { session: data.session, changes: data.changes });
}
