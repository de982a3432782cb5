// How the probed drivers differ in conduct. Nothing that was inferred appears in this view.

/** The different values that were observed on the driver's devices. */
function observedValues(fact, driver) {
  const values = driver.devices.map((device) => fact.on(device)).filter(isObserved);
  return [...groupBy(values, (value) => value.text).values()].map(([value]) => value);
}

function conductRow(fact, drivers) {
  const cells = drivers.map((driver) => ({
    values: observedValues(fact, driver),
    exceptions: fact.exceptions.flatMap((exception) => observedValues(exception, driver)),
  }));
  const all = cells.flatMap((cell) => [...cell.values, ...cell.exceptions]);
  return {fact, cells, differs: distinct(all.map((value) => value.text)).length > 1,
    reactions: fact.kind === "rule" ? all.map((value) => reactionOf(fact, value)) : []};
}

function conductSelections(kind) {
  const ofRules = ["breaks", "accepts", "refuses"].map((reaction) => [reaction, {
    text: `A driver ${REACTIONS.get(reaction).meaning}`,
    holds: (row) => row.reactions.includes(reaction),
  }]);
  return new Map([
    ["", {text: "Differences", holds: (row) => row.differs}],
    ...kind === "rule" ? ofRules : [],
    ["all", {text: "All", holds: () => true}],
  ]);
}

const VARIES = {look: "varies", glyph: "≠", word: "varies", meaning: "differs between devices"};
const UNOBSERVED = {look: "unobserved", glyph: "·", word: "·", meaning: "not observed"};
const LONGEST_WORD = 10;

/** Facts other than rules have no right answer, so each value of a row gets a letter and a colour. */
function valueSymbols({fact, cells}) {
  const values = cells.flatMap((cell) => cell.values);
  return new Map([...groupBy(values, (value) => value.text)].map(([text, [value]], position) => {
    if (fact.kind === "rule") {
      const look = reactionOf(fact, value);
      return [text, {look, word: text.replace("_", " "), ...REACTIONS.get(look)}];
    }
    if (text === "true" || text === "false") {
      return [text, {look: `choice${Number(text === "false")}`, glyph: text[0].toUpperCase(),
        word: text}];
    }
    const glyph = (10 + position % 26).toString(36);
    const isShort = text.length <= LONGEST_WORD;
    return [text, {look: `choice${position % 5}`, glyph, word: isShort ? text : glyph,
      key: isShort ? "span.key.for-glyphs" : "span.key"}];
  }));
}

function conductCell(fact, {values, exceptions}, symbols) {
  const {look, glyph, word} = values[1] ? VARIES : symbols.get(values[0]?.text) ?? UNOBSERVED;
  const texts = (some) => distinct(some.map((value) => shortened(value.text, 200))).join(" or ");
  const title = (texts(values) || UNOBSERVED.meaning) +
    (exceptions.length ? `; for some calls, ${texts(exceptions)}` : "");
  const mayBreak = fact.kind === "rule" && look !== "breaks" &&
    [...values, ...exceptions].some((value) => reactionOf(fact, value) === "breaks");
  const star = mayBreak ? "!" : exceptions.length ? "*" : "";
  return el("td", el(`span.mark.${look}${mayBreak ? ".sometimes-breaks" : ""}`,
    {title, role: "img", "aria-label": title, "data-glyph": glyph + star, "data-word": word + star}));
}

function conductTableRow(row) {
  const symbols = valueSymbols(row);
  const keys = [...symbols].map(([text, {key, glyph}]) =>
    key && el(key, el("b", glyph), " ", shortened(text, 160)));
  return el("tr", el("th", {scope: "row"}, factLink(row.fact),
    el("small", prose(row.fact.meaning)), keys),
  row.cells.map((cell) => conductCell(row.fact, cell, symbols)));
}

function conductTable(rows, drivers) {
  const heading = (driver) => el("th", {scope: "col", title: driver.title},
    el("span", shortened(driver.name, 14), " ", el("small", shortened(driver.version, 8))));
  const grid = el("table.conduct",
    el("thead", el("tr", el("th", {scope: "col"}, "Situation"), drivers.map(heading))),
    [...groupBy(rows, (row) => row.fact.topic)].map(([topic, own]) => el("tbody",
      topic && el("tr.topic", el("th", {scope: "rowgroup", colspan: drivers.length + 1}, topic)),
      own.map(conductTableRow))));
  grid.style.setProperty("--drivers", drivers.length);
  // A scrolling frame would stop the heading from sticking, so it is only for many columns.
  return drivers.length <= 12 ? grid :
    el("div.scrolls", {tabindex: 0, role: "region", "aria-label": "Conduct of each driver"}, grid);
}

function conductLegend(kind) {
  const item = ({look, glyph, meaning}) =>
    el("li.reaction", el(`span.mark.${look}`, {"aria-hidden": "true"}, glyph), meaning);
  const reactions = kind !== "rule" ? [] : [...[...REACTIONS].map(([look, own]) => ({look, ...own})),
    {look: "sometimes-breaks", glyph: "!", meaning: "does so only in some cases"}];
  return el("ul.legend", [...reactions, VARIES, UNOBSERVED,
    {look: "unobserved", glyph: "*", meaning: "with exceptions for some calls"}].map(item));
}

/** For each driver, its personas and how many rules have each reaction on one of its devices. */
function driverCards(rules, drivers) {
  return el("div.columns", drivers.map((driver, column) => {
    const probed = rules.filter((row) => row.cells[column].values.length);
    const counts = groupBy(probed.flatMap(({fact, cells}) =>
      distinct(cells[column].values.map((value) => reactionOf(fact, value)))), (look) => look);
    const origins = distinct(driver.devices.map((device) => device.persona.origin));
    return el("section.card.driver", el("h3", `${driver.name} ${driver.version} `,
      origins.map((origin) => originTag({origin}))), el("p.muted", driver.title),
    el("p", `Of ${counted(probed.length, "rule")} observed:`),
    el("ul.tally", [...REACTIONS.keys()].map((look) =>
      counts.has(look) && el("li", el("b", counts.get(look).length), reactionTag(look)))),
    personaChips(driver.devices));
  }));
}

function conductView(state) {
  const kinds = [...KINDS.keys()].filter((kind) => KINDS.get(kind).isConduct);
  const kind = kinds.includes(state.get("kind")) ? state.get("kind") : "rule";
  const drivers = probedDrivers();
  const rowsOf = (one) => factsOf(one).map((fact) => conductRow(fact, drivers));
  const rows = rowsOf(kind);
  const selections = conductSelections(kind);
  // With one driver or none, there is little to differ.
  if (drivers.length < 2) selections.delete("");
  const topics = distinct(rows.map((row) => row.fact.topic)).filter(Boolean);
  const show = () => {
    const {holds} = selections.get(state.get("show") ?? "") ?? selections.get("all");
    const found = rows.filter(({fact}) => [null, "", fact.topic].includes(state.get("topic")) &&
      matchesSearch(state.get("q") ?? "", fact.name, fact.meaning));
    const shown = found.filter(holds);
    return {status: `${shown.length} of ${rows.length}.` + (found.length > shown.length ?
      ` Choose “All” to see ${found.length - shown.length} more.` : ""),
    content: shown.length > 0 && [conductLegend(kind), conductTable(shown, drivers)]};
  };
  const chosen = selections.has(state.get("show") ?? "") ? state.get("show") : "all";
  return {title: "How drivers differ in conduct", content: [
    el("p.lead", "No query reveals these differences. Each column is a real driver, and each cell " +
      "is what a probe saw it do, for some over simulated hardware. " +
      "Choose a row for the exact outcomes on every persona."),
    kindTabs("conduct", kinds, kind), el("p", KINDS.get(kind).about),
    drivers.length ?
      lazySection(`The ${counted(drivers.length, "probed driver")}`, false,
        () => driverCards(rowsOf("rule"), drivers)) :
      el("p.card", "None of these personas was probed, so all their conduct is inferred or unknown."),
    liveForm("conduct", state, [
      searchField("Search", state, "Name or description"),
      topics.length > 0 && selectField("Topic", "topic", state.get("topic"),
        [["", "Any"], ...topics.map((topic) => [topic, topic])]),
      selectField("Show", "show", chosen, [...selections].map(([value, {text}]) => [value, text])),
    ], show).all,
  ]};
}
