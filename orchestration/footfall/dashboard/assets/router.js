// Tells the server where links and the Back button lead, and puts the server's filter changes into the URL.
const OWN = "footfall"; // Marks an address that the pages have made, and no person has typed.
const router = (window.footfallRouter ??= listen({ moves: [], made: 0 }));

function listen(state) {
  // Streamlit drops a trigger that comes while a page is drawn. So every move is sent until the server has followed it.
  state.report = (isOwn, keepsVisits = false) => {
    const move = { number: ++state.made, address: location.search || "?", is_own: isOwn, keeps_visits: keepsVisits };
    state.send("moves", (state.moves = [...state.moves, move]));
  };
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
    state.report(true, Boolean(link.closest("nav")));
  });
  return state;
}

export default function ({ data, setStateValue }) {
  router.send = setStateValue;
  router.moves = router.moves.filter((move) => move.number > data.followed);
  if (router.session && router.session !== data.session) {
    // The server was restarted, and knows only the first URL.
    router.report(history.state === OWN);
  } else if (router.session && router.changes !== data.changes && !router.moves.length) {
    if (data.address !== location.search) history.pushState(OWN, "", data.address);
  }
  Object.assign(router, { session: data.session, changes: data.changes });
}
