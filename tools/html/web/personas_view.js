// The list of personas, and its filters.

const LISTED_LIMITS = [
  ["Memory", "CL_DEVICE_GLOBAL_MEM_SIZE"], ["Local memory", "CL_DEVICE_LOCAL_MEM_SIZE"],
  ["Work-group", "CL_DEVICE_MAX_WORK_GROUP_SIZE"],
];

function fitsOrigin(persona, origin) {
  return !origin || persona.origin === origin || origin === "probed" && persona.isProbed;
}

function fitsFields(device, state) {
  const {persona, platform, vendor, type, version} = device;
  const fits = (field, test) => !state.get(field) || test(state.get(field));
  return fits("vendor", (wanted) => vendor === wanted) &&
    fits("type", (wanted) => type.split(", ").includes(wanted)) &&
    fits("version", (least) => Number(version) >= Number(least)) &&
    fits("q", (search) => matchesSearch(search, persona.name, persona.description, device.title,
      vendor, device.driver, platform.name));
}

function answerOf(device, queryName) {
  return factsByKind.get("query").get(queryName)?.on(device);
}

function limitCell(label, name, device) {
  const value = answerOf(device, name);
  const text = value?.number === undefined ? NOT_KNOWN : value.text.replace(/^\d+ \((.*)\)$/, "$1");
  return el("td.figure", {"data-label": label}, text, inferredTag(value));
}

/** In this list, the persona's origin says how every other value is known. */
function inferredTag(value) {
  return value?.evidence === "inferred" && [" ", evidenceTag("inferred")];
}

function deviceCells(device, conditions) {
  const marked = (name) => inferredTag(answerOf(device, name));
  const parts = [[device.vendor, "CL_DEVICE_VENDOR"], [device.type, "CL_DEVICE_TYPE"],
    [device.driver, "CL_DRIVER_VERSION"]].filter(([text]) => text);
  return [
    el("td.device", el("a.plain", {href: personaAddress(device), tabindex: -1}, device.title),
      marked("CL_DEVICE_NAME"),
      el("small", parts.map(([text, name], at) => [at > 0 && " · ", text, marked(name)])),
      conditions.map(({fact}) => el("small", fact.name, ": ",
        markedValue(fact.on(device))))),
    el("td.figure", {"data-label": "OpenCL"}, device.version || NOT_KNOWN,
      marked("CL_DEVICE_VERSION")),
    LISTED_LIMITS.map(([label, name]) => limitCell(label, name, device)),
  ];
}

/** One row for each kind of device. */
function personaRows(persona, matching, conditions) {
  const rows = [...groupBy(matching.map((device) => el("tr", deviceCells(device, conditions))),
    (row) => row.textContent).values()].map(([row, ...same]) => {
    if (same.length) row.firstChild.prepend(`${same.length + 1} × `);
    return row;
  });
  if (!rows.length) rows.push(el("tr", el("td.device.muted", {colspan: 5}, "no device")));
  rows[0].prepend(el("th", {scope: "rowgroup", rowspan: rows.length},
    el("a.name", {href: address("persona", {name: persona.name})}, persona.name), " ",
    originTag(persona)));
  return el("tbody", rows);
}

function filteredPersonas(state) {
  const conditions = state.getAll("if").map(parseCondition);
  const broken = conditions.find((condition) => condition.error);
  if (broken) return {status: broken.error};
  // True, false, or undefined if that is not known.
  const verdict = ({fact, holds}, device) => {
    const value = fact.on(device);
    const isKnown = value && !(state.has("certain") && value.evidence === "inferred");
    return isKnown ? holds(value) : undefined;
  };
  const asksOfDevice = ["vendor", "type", "version", "if"].some((field) => state.get(field));
  const groups = [];
  let undecided = 0;
  for (const persona of personas.filter((one) => fitsOrigin(one, state.get("origin")))) {
    const possible = persona.devices.filter((device) => fitsFields(device, state) &&
      conditions.every((condition) => verdict(condition, device) !== false));
    const matching = possible.filter((device) => conditions.every((one) => verdict(one, device)));
    const isEmptyMatch = !persona.devices.length && !asksOfDevice &&
      matchesSearch(state.get("q") ?? "", persona.name, persona.description);
    if (matching.length || isEmptyMatch) groups.push(personaRows(persona, matching, conditions));
    else if (possible.length) ++undecided;
  }
  const headings = ["Persona", "Device", "OpenCL", ...LISTED_LIMITS.map(([label]) => label)];
  return {
    status: `${groups.length} of ${counted(personas.length, "persona")}.` +
      (undecided ? ` For ${undecided} more, the answer is not known.` : ""),
    content: groups.length > 0 && el("table.personas",
      el("thead", el("tr", headings.map((heading) => el("th", {scope: "col"}, heading)))), groups),
  };
}

function personasView(state) {
  const choice = (label, name, values, text = (value) => value) =>
    selectField(label, name, state.get(name), [["", "Any"],
      ...distinct(values).filter(Boolean).sort().map((value) => [value, text(value)])]);
  const {form, status, results, refresh} = liveForm("personas", state, [
    searchField("Search", state, "Name, device or driver"),
    choice("Vendor", "vendor", devices.map((device) => device.vendor)),
    choice("Type", "type", devices.flatMap((device) => device.type.split(", "))),
    choice("OpenCL", "version", devices.map((device) => device.version), (v) => `${v} or later`),
    selectField("Origin", "origin", state.get("origin"), [["", "Any"],
      ["probed", "probed (recorded or simulated)"],
      ...[...EVIDENCE_OF_ORIGIN.keys()].map((origin) => [origin, origin])]),
    checkField("In conditions, count inferred values as not known", "certain", state),
  ], filteredPersonas);
  const editor = conditionEditor(state, () => {
    remember("personas", state);
    refresh();
  });
  return {title: "Personas", content: [
    el("p.lead", "Each persona is a machine whose OpenCL drivers clpersona can replay. A machine " +
      "is listed if one of its devices passes every filter."),
    el("div.card.filters", form, editor), status, results,
  ]};
}
