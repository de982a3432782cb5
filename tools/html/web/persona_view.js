// One persona: where it came from, its platforms, and all that is known of one device.

const ORIGIN_MEANINGS = new Map([
  ["recorded", "It was recorded from the real driver on its hardware."],
  ["simulated", "It was recorded from the real driver over simulated hardware. Memory sizes and " +
    "the clock are the simulator's, and no kernel ran."],
  ["imported", "It was read from a user's report. Whatever the report lacks is inferred."],
  ["authored", "It was written by hand."],
]);

function chosenDevice(persona, number) {
  return number ? persona.devices.find((device) => String(device.number) === number) :
    persona.devices[0];
}

function originCard(persona) {
  const rows = [
    ["Origin", [originTag(persona), " ", ORIGIN_MEANINGS.get(persona.origin)]],
    ["Date", persona.date], ["System", persona.os],
    ["Source", persona.source && linkified(persona.source)], ["Credit", persona.credit],
    ["Notes", persona.notes.length > 0 && el("details.quiet",
      el("summary", counted(persona.notes.length, "note")),
      el("ul.notes", persona.notes.map((note) => el("li", linkified(note)))))],
    ["Use it", el("code.command", `clpersona run -p ${shellWord(persona.name)} -- ./app`)],
  ];
  return el("dl.pairs.card",
    rows.map(([term, value]) => value && [el("dt", term), el("dd", value)]));
}

function platformCard(platform, current) {
  const item = (device) => el("li",
    el("a", {href: personaAddress(device), "aria-current": device === current && "true"},
      `Device ${device.number}: ${device.title}`),
    device.programs > 0 && el("small", ` with ${counted(device.programs, "recorded program")}`));
  return el("section.card.platform", el("h3", platform.name || "A platform without a name"),
    el("p.muted", platform.version, platform.isInferred && [" ", evidenceTag("inferred")]),
    el("ul.chips", platform.devices.map(item)),
    platform.leftOut > 0 ? el("p", `--where left out ${counted(platform.leftOut, "device")}.`) :
      !platform.devices.length && el("p", "This platform has no device."));
}

function deviceFactRow(fact, device) {
  const value = fact.on(device);
  const reaction = fact.kind === "rule" && reactionOf(fact, value);
  return el("tr", el("th", {scope: "row"}, factLink(fact), el("small", prose(fact.meaning))),
    el("td", markedValue(value), reaction && reaction !== "specified" &&
      el("small", reactionTag(reaction), fact.general.expected !== "accepted" &&
        ` (specified: ${fact.general.expected})`)));
}

function deviceFactSections(device, state) {
  const search = state.get("q") ?? "";
  let total = 0;
  const content = [...KINDS].map(([kind, {title}]) => {
    const facts = factsWithExceptions(kind).filter((fact) => {
      const value = fact.statedOn(device);
      return value && matchesSearch(search, fact.name, fact.meaning, value.text, value.evidence);
    });
    total += facts.length;
    const inferred = facts.filter((fact) => fact.on(device).evidence === "inferred").length;
    return facts.length > 0 && lazySection(
      [title, el("small", ` ${facts.length}${inferred ? `, of which ${inferred} inferred` : ""}`)],
      Boolean(search),
      () => table("facts", ["Name", "Value"], facts.map((fact) => deviceFactRow(fact, device))));
  });
  return {status: `${counted(total, "fact")}.`, content};
}

function personaView(state) {
  const persona = findPersona(state.get("name"));
  if (!persona) return missingView(`persona named “${state.get("name") ?? ""}”`);
  const device = chosenDevice(persona, state.get("device"));
  if (!device && state.get("device")) return missingView(`such device of ${persona.name}`);
  return {title: persona.name, section: "personas", content: [
    el("p.lead", persona.description), originCard(persona),
    el("h2", counted(persona.platforms.length, "platform")),
    persona.platforms.length ?
      el("div.columns", persona.platforms.map((platform) => platformCard(platform, device))) :
      el("p", "This machine has no OpenCL platform."),
    device && [
      el("h2", device.title || `Device ${device.number}`),
      el("p", el("a", {href: address("compare", {a: deviceKey(device)})},
        "Compare this device with another")),
      liveForm("persona", state, searchField("Search its facts", state, "Name, value or “inferred”"),
        () => deviceFactSections(device, state)).all,
      evidenceLegend(),
    ],
  ]};
}
