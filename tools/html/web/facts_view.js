// The index of extensions, limits and other capabilities.

function shareBar(count, total) {
  const filled = el("span");
  filled.style.width = `${100 * count / (total || 1)}%`;
  return el("span.bar", {"aria-hidden": "true"}, filled);
}

function factSummary(fact) {
  const known = devices.filter((device) => fact.on(device) && !fact.on(device).isError);
  const isOffer = ["extension", "feature", "format"].includes(fact.kind);
  if (isOffer || fact.kind === "defect") {
    const having = known.filter((device) => !isOffer || isYes(fact.on(device)));
    const count = personaCount(having);
    const guessed = count - personaCount(having.filter((one) => !fact.on(one).source));
    return [shareBar(count, personas.length), counted(count, "persona"),
      guessed > 0 && el("span.muted", `, ${guessed} by inference`)];
  }
  const values = known.map((device) => fact.on(device));
  return `${counted(distinct(values.map((value) => value.text)).length, "value")} on ` +
    counted(personaCount(known), "persona");
}

function factIndex(kind, search) {
  // A search is for a name, whose kind the reader may not know.
  const sections = (search ? [...KINDS.keys()] : [kind]).map((one) => [one, factsOf(one).filter(
    (fact) => matchesSearch(search, fact.name, fact.meaning))]).filter(([, facts]) => facts.length);
  return {
    status: `${counted(sections.flatMap(([, facts]) => facts).length, "name")}.`,
    content: sections.map(([one, facts]) => table("facts", [KINDS.get(one).one, "Who has it"],
      facts.map((fact) => el("tr",
        el("th", {scope: "row"}, factLink(fact), el("small", prose(fact.meaning))),
        el("td", factSummary(fact)))))),
  };
}

function factsView(state) {
  const kinds = [...KINDS.keys()].filter((kind) => !KINDS.get(kind).isConduct && factsOf(kind)[0]);
  const kind = kinds.includes(state.get("kind")) ? state.get("kind") : "extension";
  return {title: "Capabilities", content: [
    el("p.lead", "Choose an extension, a limit or a format, to see which drivers have what and " +
      "how that is known."),
    kindTabs("facts", kinds, kind),
    liveForm("facts", state, searchField("Search facts of every kind", state, "fp16, local_mem…"),
      () => factIndex(kind, state.get("q") ?? "")).all,
  ]};
}
