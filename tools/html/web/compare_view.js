// Two devices, side by side.

/** The persona's name, and the device's number unless it is the persona's first. */
function deviceKey(device) {
  const {persona} = device;
  return device === persona.devices[0] ? persona.name : `${persona.name}/${device.number}`;
}

function comparisonOptions() {
  return [["", "Choose a persona"], ...personas.flatMap((persona) => {
    if (!persona.devices.length) return [[persona.name, `${persona.name} (no device)`]];
    return persona.devices.map((device) => [deviceKey(device), persona.devices[1] ?
      `${persona.name}, device ${device.number}: ${device.title}` : persona.name]);
  })];
}

/** A device that lacks an exception follows a wider fact in those calls. */
function holdingFact(fact, device) {
  return fact.general === fact ? fact : fact.coveringOn(device) ?? fact;
}

/** Of two lists, only the items that the other lacks. */
function comparedValue(fact, value, other) {
  if (!value?.items?.length || !other?.items?.length || fact.kind === "order") {
    return markedValue(value);
  }
  const others = new Set(other.items);
  const items = value.items.filter((item) => !others.has(item));
  const shared = el("span.muted", `${counted(value.items.length - items.length, "item")} in common`);
  return markedValue(value,
    [shared, items.length > 0 && [", and ", valueText({items, text: items.join(", ")})]]);
}

function comparisonSection(title, facts, pair, isOpen) {
  const names = pair.map(deviceKey);
  const row = (fact) => el("tr",
    el("th", {scope: "row"}, factLink(fact), el("small", prose(fact.meaning))),
    pair.map((device, side) => {
      const holding = holdingFact(fact, device);
      return el("td", {"data-label": names[side]},
        comparedValue(fact, holding.on(device), fact.on(pair[1 - side])),
        holding !== fact && el("small", "It has no such exception. This is ", holding.name, "."));
    }));
  return facts.length > 0 && lazySection([title, el("small", ` ${facts.length}`)], isOpen,
    () => table("facts.compared", ["Name", ...names], facts.map(row)));
}

function comparison(state) {
  const keys = [state.get("a"), state.get("b")];
  if (!keys.every(Boolean)) return {status: "Choose two personas."};
  const pair = keys.map((key) => devices.find((device) => deviceKey(device) === key));
  const missing = keys.find((key, side) => !pair[side]);
  if (missing) {
    return {status: findPersona(missing) ? `${missing} has no device to compare.` :
      `This site has no persona named “${missing}”.`};
  }
  const search = state.get("q") ?? "";
  const standing = (fact) => {
    if (!pair.some((device) => fact.statedOn(device))) return "neither";
    const [a, b] = pair.map((device) => holdingFact(fact, device).on(device));
    if (!a || !b) return "half";
    return a.text === b.text ? "same" : "different";
  };
  const byKind = [...KINDS].map(([kind, {title}]) => [title, groupBy(factsWithExceptions(kind)
    .filter((fact) => matchesSearch(search, fact.name, fact.meaning)), standing)]);
  const count = (key) => byKind.reduce((sum, [, groups]) => sum + (groups.get(key)?.length ?? 0), 0);
  const sections = (heading, key, isOpen) => count(key) > 0 && [el("h2", heading),
    byKind.map(([title, groups]) => comparisonSection(title, groups.get(key) ?? [], pair, isOpen))];
  return {
    status: `${counted(count("different"), "difference")}, and ${counted(count("half"), "fact")} ` +
      "known for only one of the two.",
    content: [
      el("div.columns", pair.map((device) => el("p.card",
        el("a.name", {href: personaAddress(device)}, device.persona.name), " ",
        originTag(device.persona), el("small", `${device.title} · ${driverTitle(device)}`)))),
      sections("Differences", "different", true),
      sections("Known for only one", "half", Boolean(search)),
      evidenceLegend(),
    ],
  };
}

function compareView(state) {
  const options = comparisonOptions();
  return {title: "Compare two personas", content: liveForm("compare", state, [
    selectField("First", "a", state.get("a"), options),
    selectField("Second", "b", state.get("b"), options),
    searchField("Search the facts", state, "Name or description"),
  ], comparison).all};
}
