// Tells the server where links and the Back button lead, and puts the server's filter changes into the URL.
const OWN = "footfall"; // Marks an address that the pages have made, and no person has typed.
const router = (window.footfallRouter ??= listen({}));

function listen(state) {
  state.report = (isOwn) => state.send("went", { address: location.search || "?", is_own: isOwn });
  window.addEventListener(
    "popstate",
    (event) => {
      // Streamlit would answer with the filters that the page was first opened with.
      event.stopImmediatePropagation();
      state.report(event.state === OWN);
    },
    true,
  );
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.('a[href^="?"]');
    if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (!link.hasAttribute("data-stays")) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
    history.pushState(OWN, "", link.href);
    state.report(true);
  });
  return state;
}

export default function ({ data, setTriggerValue }) {
  router.send = setTriggerValue;
  if (router.session === data.session && router.changes !== data.changes) {
    history.pushState(OWN, "", data.address);
  } else if (router.session && router.session !== data.session) {
    // The server was restarted, and knows only the first URL.
    router.report(history.state === OWN);
  }
  Object.assign(router, { session: data.session, changes: data.changes });
}
