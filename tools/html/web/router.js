// Shows the view that the URL's fragment names: "#VIEW?FIELD=VALUE&…".

const VIEWS = new Map([
  ["personas", personasView], ["persona", personaView], ["compare", compareView],
  ["facts", factsView], ["fact", factView], ["conduct", conductView],
]);
const main = document.querySelector("main");

function showView() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const view = name || "personas";
  const {title, isName, kicker, section = view, content} =
    VIEWS.get(view)?.(new URLSearchParams(query)) ?? missingView("such page");
  fill(main, kicker && el("p.kicker", kicker),
    el(isName ? "h1.name" : "h1", {tabindex: -1}, breakable(title)), content);
  document.title = `${title} · clpersona`;
  for (const link of document.querySelectorAll(".masthead a")) {
    link.setAttribute("aria-current", link.hash === `#${section}` ? "page" : "false");
  }
}

/** Notes where the reader is, so that Back can return there. */
function rememberPlace({target}) {
  const link = target.closest("a");
  if (!link) return;
  const sections = [...main.querySelectorAll("details")].map((section) => section.open);
  history.replaceState({scroll: scrollY, link: link.getAttribute("href"), sections}, "");
}

function changeView() {
  showView();
  const {scroll = 0, link, sections = []} = history.state ?? {};
  // Opening a section may add others after it, and this collection is live.
  const details = main.getElementsByTagName("details");
  sections.forEach((isOpen, position) => {
    if (!isOpen || !details[position]) return;
    details[position].open = true;
    details[position].dispatchEvent(new Event("toggle"));
  });
  const followed = [...main.querySelectorAll("a")].find((one) => one.getAttribute("href") === link);
  (followed ?? main.querySelector("h1")).focus({preventScroll: true});
  scrollTo(0, scroll);
}

history.scrollRestoration = "manual";
addEventListener("click", rememberPlace);
addEventListener("hashchange", changeView);
showView();
